package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"wamcp/dates"
	"wamcp/domain/profile"
)

// Free space below which a sync may not fit, and below which nothing will.
const (
	lowSpace = 1 << 30
	noSpace  = 20 << 20
)

func folders(p profile.Profile) Check {
	for _, dir := range p.Folders() {
		probe, err := os.CreateTemp(dir, ".doctor-")
		if err != nil {
			return broken("folders", err, fmt.Sprintf("Make %s yours and writable, or choose another --data-dir.", dir))
		}
		probe.Close()
		os.Remove(probe.Name())
	}
	return ok("folders", "%s is writable", p)
}

func permissions(p profile.Profile) Check {
	const name = "permissions"
	if runtime.GOOS == "windows" {
		return Check{name, Warn, "access rights are not checked on Windows", "Keep the data folder inside your user folder, which other users cannot open."}
	}
	check := ok(name, "only you can read the profile")
	err := filepath.WalkDir(string(p), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if filepath.Dir(path) == p.Outbox() { // the owner's own files, behind a private folder
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 && info.Mode()&fs.ModeSymlink == 0 {
			check = Check{name, Warn, fmt.Sprintf("%s has mode %o, which lets other users in", path, info.Mode().Perm()), fmt.Sprintf("Run: chmod -R go= %q", p)}
			if path == string(p) {
				check.Status = Fail
			}
			return fs.SkipAll
		}
		if entry.IsDir() && filepath.Dir(path) == p.Media() {
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return broken(name, err, fmt.Sprintf("Make everything in %s yours.", p))
	}
	return check
}

func freeDisk(ctx context.Context, p profile.Profile) Check {
	const fix = "Free some space. While the disk is full, incoming messages wait at WhatsApp."
	usage, err := disk.UsageWithContext(ctx, string(p))
	if err != nil {
		return Check{"disk", Warn, "free space is unknown: " + err.Error(), "Check that the disk has room."}
	}
	check := ok("disk", "%s free", humanize.IBytes(usage.Free))
	switch {
	case usage.Free < noSpace:
		check.Status, check.Fix = Fail, fix
	case usage.Free < lowSpace:
		check.Status, check.Fix = Warn, fix
	}
	return check
}

func timezone(flag, setting string) Check {
	const fix = "Run `wamcp config set timezone America/Sao_Paulo`, or name your own zone."
	name := cmp.Or(flag, setting)
	zone, err := dates.Zone(name)
	if err != nil {
		return broken("timezone", err, fix)
	}
	now := time.Now().In(zone)
	if _, offset := now.Zone(); name == "" && offset == 0 {
		return Check{"timezone", Warn, fmt.Sprintf(`the system's zone is %s, so "hoje" may not be your day`, zone), fix}
	}
	return ok("timezone", "%s, where it is %s", zone, now.Format("2006-01-02 15:04"))
}
