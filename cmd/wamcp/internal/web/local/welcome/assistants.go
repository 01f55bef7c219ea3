package welcome

import (
	_ "embed"

	"wamcp/cmd/wamcp/internal/admin/hosts"
	"wamcp/cmd/wamcp/internal/admin/launch"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/text"
)

//go:embed assistants.html
var assistantsPage page.Template

type assistantsView struct {
	visit
	Found, Others []assistant
	// Place and Binary say where this wamcp lies.
	Place  launch.Place
	Binary string
	// Name is what the assistants call it.
	Name string
	// HasReady is set if some assistant has wamcp, and HasWanting if one that was found has yet to get it.
	HasReady, HasWanting bool
}

// assistant is a row of the list.
type assistant struct {
	visit
	hosts.Standing
}

// registry is for this profile or, on the invented account's page, for any invented account: this one's profile is a throwaway.
func (s *screens) registry() (hosts.Registry, error) {
	system, target, err := launch.Here(s.profile.DataDir(), s.profile.Name())
	target.Sandbox = s.isSandbox
	return hosts.Registry{System: system, Target: target}, err
}

func (s *screens) showAssistants(r *local.Request) error {
	registry, err := s.registry()
	if err != nil {
		return err
	}
	target := registry.Target
	view := assistantsView{visit: s.visit(r, stepAssistants), Place: target.Place(registry.System), Binary: target.Binary, Name: target.Name()}
	for _, standing := range registry.Standings() {
		row := assistant{view.visit, standing}
		if !standing.IsFound {
			view.Others = append(view.Others, row)
			continue
		}
		view.Found = append(view.Found, row)
		view.HasReady = view.HasReady || standing.IsReady()
		view.HasWanting = view.HasWanting || standing.NeedsEntry()
	}
	return view.render(r, view, assistantsPage)
}

func (s *screens) register(r *local.Request) (local.Done, error) {
	done := local.Done{Next: s.visit(r, stepAssistants).To("assistants")}
	client, err := hosts.Find(r.PostFormValue("client"))
	if err != nil {
		return done, err
	}
	registry, err := s.registry()
	if err != nil {
		return done, err
	}
	outcome, err := registry.Register(client)
	switch {
	case err != nil:
		return done, r.Refusal("wamcp could not be added to %s, and nothing was changed. %s",
			client.Title, local.Sentence(text.OneLine(r.Voice.Error(err).Message)))
	case !outcome.Changed:
		done.Says = r.T("%s has wamcp already. Nothing was changed.", client.Title)
		return done, nil
	}
	done.Says = r.T("wamcp was added to %[1]s. Now quit %[1]s altogether, and open it again.", client.Title)
	if outcome.Backup != "" {
		done.Says += " " + r.T("A copy of its earlier settings was kept.")
	}
	return done, nil
}
