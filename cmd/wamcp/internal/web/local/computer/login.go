package computer

import (
	_ "embed"
	"runtime"
	"sync"

	"wamcp/cmd/wamcp/internal/admin/autostart"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
)

//go:embed login.html
var loginPage page.Template

// loginPart keeps wamcp running while the owner is logged in.
type loginPart struct {
	profile profile.Profile
	// changing lets one tab at a time at the service manager.
	changing sync.Mutex
}

type loginView struct {
	// State is empty until it has been asked for, or if Cause says why it cannot be.
	State autostart.State
	Cause string
	// MayMove is set if the program lies where it is often deleted or replaced.
	MayMove, OpensWindow bool
}

func (p *loginPart) service() (service autostart.Service, mayMove bool, err error) {
	system, target, err := launch.Here(p.profile.DataDir(), p.profile.Name())
	if err != nil {
		return nil, false, err
	}
	if err := target.Lasting(); err != nil {
		return nil, false, err
	}
	service, err = autostart.For(system, target)
	return service, target.Place(system) != launch.Settled, err
}

// quickView leaves the state to [loginPart.show] where finding it takes a program.
func (p *loginPart) quickView(r *local.Request) loginView {
	if runtime.GOOS == "windows" {
		return loginView{}
	}
	return p.view(r)
}

func (p *loginPart) view(r *local.Request) loginView {
	service, mayMove, err := p.service()
	var state autostart.State
	if err == nil {
		state, err = service.State(r.Context())
	}
	if err != nil {
		return loginView{Cause: causeOf(r, err)}
	}
	return loginView{State: state, MayMove: mayMove, OpensWindow: runtime.GOOS == "windows"}
}

// causeOf words an error without its hint, which is for a terminal.
func causeOf(r *local.Request, err error) string {
	return local.Sentence(text.OneLine(r.Voice.Translate(domain.AsError(err).Message)))
}

func (p *loginPart) show(r *local.Request) error {
	return r.RenderPart("login", p.view(r), loginPage)
}

func (p *loginPart) set(r *local.Request) (local.Done, error) {
	p.changing.Lock()
	defer p.changing.Unlock()
	service, _, err := p.service()
	if err != nil {
		return local.Done{}, err
	}
	switch state, err := service.State(r.Context()); {
	case err != nil:
		return local.Done{}, err
	case string(state) != r.PostFormValue("seen"):
		return stale(r), nil
	}
	if r.PostFormValue("turn") == "on" {
		err = service.Install(r.Context())
	} else {
		_, err = service.Uninstall(r.Context())
	}
	if err != nil {
		return local.Done{}, r.Refusal("The system did not accept the change. wamcp still works while your assistant or this page is open. For whoever helps you with the computer: %s", causeOf(r, err))
	}
	return outcome(r, true, "login")
}
