package computer

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"wamcp/cmd/wamcp/internal/admin/speech"
	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/cmd/wamcp/internal/web/page"
	"wamcp/domain/store/profile"
	"wamcp/domain/text"
	"wamcp/media"
)

//go:embed speech.html
var speechPage page.Template

type model struct {
	Name         string
	Title, About text.Message
}

// Size is the most that its models download.
func (m model) Size() int64 { return speech.DownloadSize(m.Name) }

// models are those on offer. The medium one downloads twice what the large one does, and hears no better.
var models = []model{
	{speech.DefaultModel, "Balanced ## speech", "Recommended. It understands well, and suits an ordinary computer."},
	{"large-v3-turbo", "Most accurate ## speech", "It errs a little less, but is slow unless the computer is a fast one."},
	{"base", "Light ## speech", "For an old computer. It gets more words wrong."},
	{"tiny", "Smallest ## speech", "Only to try it out: it gets many words wrong."},
}

// speechPart sets speech up in two runs: one makes the plan that the owner is shown, and the next carries it out.
type speechPart struct {
	site    *local.Site
	profile profile.Profile
	media   *media.Library
	task    task[speechState]
}

type speechState struct {
	Model string
	// Plan is nil until it is made, and IsAccepted is set once the owner has said to go ahead.
	Plan       *speech.Plan
	IsAccepted bool
	Progress   speech.Progress
	Heard      string
}

type speechView struct {
	run[speechState]
	Models []model
	// Chosen is the model to tick, and InUse the title of the one that transcribes.
	Chosen string
	InUse  text.Message
	// IsLocal and IsEndpoint say what is set. Host is the endpoint's, unless that is this computer.
	IsLocal, IsEndpoint, IsBroken, OnArrival bool
	Host                                     string
	// Download is the plan's total.
	Download    speech.Download
	Hosts       string
	Failure     string
	OtherEngine speech.Source
}

// Percent is how much of the plan has been downloaded.
func (v speechView) Percent() int64 {
	return min(100, 100*v.State.Progress.Overall/max(v.Download.Bytes, 1))
}

func (p *speechPart) view(r *local.Request) (speechView, error) {
	latest := p.task.current() // first, so that a run that has ended is shown with the settings that it left
	rules, err := p.profile.Settings()
	if err != nil {
		return speechView{}, err
	}
	processors, err := p.media.Processors(r.Context())
	if err != nil {
		return speechView{}, err
	}
	processors.Speech.Speech = rules.Speech
	v := speechView{
		run: latest, Models: models, Chosen: speech.DefaultModel, OnArrival: rules.TranscribeOnArrival,
		IsLocal: rules.Speech.WhisperModel != "", IsEndpoint: rules.Speech.URL != "", Host: rules.Speech.RemoteHost(),
	}
	v.IsBroken = v.IsLocal && processors.Speech.Check() != nil
	for _, m := range models {
		if p.profile.SpeechModel(m.Name) == rules.Speech.WhisperModel {
			v.Chosen, v.InUse = m.Name, m.Title
		}
	}
	if v.State.Model != "" {
		v.Chosen = v.State.Model
	}
	if plan := v.State.Plan; plan != nil {
		v.Download = plan.Total()
		v.Hosts = strings.Join(v.Download.Hosts, ", ")
		v.OtherEngine = speech.New(p.profile, nil).OtherEngine(*plan)
	}
	if v.Err != nil {
		v.Failure = causeOf(r, v.Err)
	}
	return v, nil
}

func (p *speechPart) show(r *local.Request) error {
	v, err := p.view(r)
	if err != nil {
		return err
	}
	return r.RenderPart("speech", v, speechPage)
}

func (p *speechPart) plan(r *local.Request) (local.Done, error) {
	choice := speech.Choice{Model: r.PostFormValue("model"), Engine: speech.Source(r.PostFormValue("engine"))}
	if !slices.ContainsFunc(models, func(m model) bool { return m.Name == choice.Model }) {
		return local.Done{}, r.Refusal("Choose one of the options. ## speech")
	}
	hasStarted := p.task.start(p.site, r, speechState{Model: choice.Model}, func(ctx context.Context) error {
		plan, err := speech.New(p.profile, nil).Plan(ctx, choice)
		if err == nil {
			p.task.update(func(s *speechState) { s.Plan = &plan })
		}
		return err
	})
	return outcome(r, hasStarted, "speech")
}

// start carries out the very plan that the form was shown with.
func (p *speechPart) start(r *local.Request) (local.Done, error) {
	planned := p.task.current()
	if !planned.isSeenBy(r) || planned.State.Plan == nil || planned.State.IsAccepted {
		return stale(r), nil
	}
	state := planned.State
	state.IsAccepted = true
	setup := speech.New(p.profile, func(progress speech.Progress) {
		if progress.Stage != "" {
			p.task.update(func(s *speechState) { s.Progress = progress })
		}
	})
	hasStarted := p.task.start(p.site, r, state, func(ctx context.Context) error {
		trial, err := setup.Run(ctx, *state.Plan)
		p.task.update(func(s *speechState) { s.Heard = trial.Heard })
		return err
	})
	return outcome(r, hasStarted, "speech")
}

// cancel stops a set-up, or drops a plan.
func (p *speechPart) cancel(r *local.Request) (local.Done, error) {
	if p.task.stop(r) {
		return outcome(r, true, "speech")
	}
	latest := p.task.current()
	wasDropped := !latest.State.IsAccepted && p.task.replace(r, speechState{Model: latest.State.Model})
	return outcome(r, wasDropped, "speech")
}
