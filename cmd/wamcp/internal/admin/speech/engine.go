package speech

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"wamcp/domain"
	"wamcp/domain/store/files"
	"wamcp/domain/text"
	"wamcp/media/extract"
)

// installEngine unpacks the first of some builds that can be had and runs here, in a folder that it returns.
// Only a download that cannot start leads to the next build: one that was interrupted or corrupt is
// worth trying again, since the next build is slower for good.
func (s *Setup) installEngine(ctx context.Context, builds []Build) (dir string, err error) {
	for i, build := range builds {
		var isHopeless bool
		if dir, isHopeless, err = s.installBuild(ctx, build); err == nil || !isHopeless || ctx.Err() != nil {
			break
		}
		if i < len(builds)-1 {
			s.Report(Progress{Step: fmt.Sprintf("%v. Taking the build of %s, which may be slower", err, builds[i+1].Source)})
		}
	}
	return dir, err
}

func (s *Setup) installBuild(ctx context.Context, build Build) (dir string, isHopeless bool, err error) {
	dir = filepath.Join(s.work(), "unpacked")
	if err := errors.Join(os.RemoveAll(dir), files.MakePrivate(dir)); err != nil {
		return "", false, err
	}
	for _, archive := range build.Archives {
		path, err := s.download(ctx, archive.File, s.work())
		if err != nil {
			return "", errors.As(err, new(unreachable)), err
		}
		if err := unpack(archive, path, dir); err != nil {
			return "", false, err
		}
	}
	if build.Solve != "" {
		if dir, err = s.solve(ctx, filepath.Join(dir, "bin", "micromamba"), build.Solve); err != nil {
			return "", false, err
		}
	}
	if err := (extract.Speech{EngineFolder: dir}).CheckOwnEngine(ctx); err != nil {
		return "", true, err
	}
	return dir, false, nil
}

// solve has micromamba install a package from conda-forge alone, in a folder that it returns.
// Its home is inside the work folder, so it neither reads nor leaves anything in the user's.
func (s *Setup) solve(ctx context.Context, micromamba, spec string) (string, error) {
	s.Report(Progress{Stage: Installing, Step: "Installing whisper.cpp from conda-forge"})
	home, dir := filepath.Join(s.work(), "micromamba"), filepath.Join(s.work(), "solved")
	if err := errors.Join(os.RemoveAll(dir), files.MakePrivate(home)); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, micromamba, "create", "--yes", "--quiet", "--no-rc", "--root-prefix", home, "--prefix", dir,
		"--override-channels", "--channel", strings.TrimSuffix(condaChannel, "/"), spec)
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home)
	if said, err := cmd.CombinedOutput(); err != nil {
		return "", domain.Errorf(domain.ProcessorUnavailable, "micromamba did not install whisper.cpp (%v): %s", err, text.Excerpt(text.OneLine(string(said)), 500)).
			WithHint("Check the connection and try again.")
	}
	return dir, nil
}

// replaceEngine moves a new engine to where transcription looks for it. If that fails, the old one stays.
func (s *Setup) replaceEngine(dir string) error {
	place, old := s.Profile.SpeechEngine(), filepath.Join(s.work(), "replaced")
	if err := os.RemoveAll(old); err != nil {
		return err
	}
	if err := files.Rename(place, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("replacing whisper.cpp, which may be in use: %w", err)
	}
	err := files.Rename(dir, place)
	if err != nil {
		_ = files.Rename(old, place) // there may have been none
	}
	return err
}
