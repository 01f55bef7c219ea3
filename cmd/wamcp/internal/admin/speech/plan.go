package speech

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/media/extract"
)

// Choice is what the owner asked for. Its zero value takes the defaults.
type Choice struct {
	// Model is a name among [Models].
	Model string
	// From is a folder or file that holds the model, which is then not downloaded.
	From string
	// Engine, if set, has that build installed even if there is an engine already.
	Engine Source
}

// Plan is what a set-up will do.
type Plan struct {
	// EnginePath is the whisper.cpp that is installed already, if Builds is empty.
	EnginePath string
	// Builds are tried in turn until one runs.
	Builds []Build
	// ModelPath is where the model is, or will be.
	ModelPath string

	conversions []conversion
}

// Download is some files that come from one place.
type Download struct {
	What  string
	Hosts []string
	Bytes int64
	// Kept, if set, is how many bytes stay on the disk.
	Kept int64
	// IsPartial is true if more is downloaded than can be told beforehand.
	IsPartial bool
	// IsSpare is true if it is downloaded only when the one before it cannot be had, or does not run.
	IsSpare bool
}

// Plan finds what is there already. It changes nothing, and uses no network.
func (s *Setup) Plan(ctx context.Context, choice Choice) (plan Plan, err error) {
	if _, err := s.Profile.Settings(); err != nil { // it would otherwise fail after the downloads
		return plan, err
	}
	if err := s.planEngine(ctx, &plan, choice.Engine); err != nil {
		return plan, err
	}
	if choice.From != "" {
		return plan, s.planFromFolder(&plan, choice.From, choice.Model)
	}
	name := cmp.Or(choice.Model, DefaultModel)
	if !slices.Contains(namesOf(s.Models), name) {
		return plan, domain.Errorf(domain.InvalidRequest, "there is no model %q", name).WithHint("The models are %s.", strings.Join(namesOf(s.Models), ", "))
	}
	plan.ModelPath = s.Profile.SpeechModel(name)
	for _, m := range s.Models {
		if path := s.Profile.SpeechModel(m.Name); m.isNeededFor(name) && !isWhole(path) {
			plan.conversions = append(plan.conversions, conversion{m, filepath.Join(s.work(), m.Name), path})
		}
	}
	return plan, nil
}

func (s *Setup) planEngine(ctx context.Context, plan *Plan, source Source) error {
	if source == "" {
		if path, err := (extract.Speech{EngineFolder: s.Profile.SpeechEngine()}).WorkingEngine(ctx); err == nil {
			plan.EnginePath = path
			return nil
		}
	}
	plan.Builds = slices.DeleteFunc(slices.Clone(s.Builds), func(b Build) bool { return source != "" && b.Source != source })
	if len(plan.Builds) == 0 {
		return domain.Errorf(domain.ProcessorUnavailable, "wamcp knows no such build of whisper.cpp for this system").
			WithHint("Leave the engine unnamed, or install whisper.cpp yourself, with whisper-cli on the PATH.")
	}
	return nil
}

// Downloads lists what the plan will download.
func (p Plan) Downloads() (downloads []Download) {
	for i, build := range p.Builds {
		download := Download{What: "whisper.cpp", IsPartial: build.Solve != "", IsSpare: i > 0}
		for _, archive := range build.Archives {
			download.add(archive.File)
		}
		downloads = append(downloads, download)
	}
	for _, c := range p.conversions {
		download := Download{What: "the model whisper-" + c.Name, Kept: c.Converted}
		if c.path != p.ModelPath {
			download.What += ", which tells a recording's language"
		}
		for _, file := range c.Files {
			download.add(file)
		}
		if download.Bytes > 0 {
			downloads = append(downloads, download)
		}
	}
	return downloads
}

// Total adds up the downloads that are not spare.
func (p Plan) Total() (total Download) {
	for _, download := range p.Downloads() {
		if download.IsSpare {
			continue
		}
		total.Bytes += download.Bytes
		total.Kept += download.Kept
		total.IsPartial = total.IsPartial || download.IsPartial
		total.Hosts = append(total.Hosts, download.Hosts...)
	}
	slices.Sort(total.Hosts)
	total.Hosts = slices.Compact(total.Hosts)
	return total
}

// OtherEngine is the build to try when the engine of a plan has failed on the sample. It is empty if there is none.
func (s *Setup) OtherEngine(failed Plan) Source {
	for _, build := range s.Builds {
		if len(failed.Builds) == 0 || build.Source != failed.Builds[0].Source {
			return build.Source
		}
	}
	return ""
}

func (d *Download) add(file File) {
	d.Bytes += file.Bytes
	if !slices.Contains(d.Hosts, file.host()) {
		d.Hosts = append(d.Hosts, file.host())
	}
}
