package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"wamcp/domain/store/locks"
	"wamcp/domain/store/profile"
)

// With less than lowSpace free a sync may not fit, and with less than noSpace nothing will.
const (
	lowSpace = 1 << 30
	noSpace  = 20 << 20
)

func folders(p profile.Profile) Check {
	for _, dir := range p.Folders() {
		probe, err := os.CreateTemp(dir, ".doctor-")
		switch {
		case errors.Is(err, syscall.ENOSPC):
			return broken("folders", err, "Free some space.")
		case err != nil && p.IsBackup():
			return ok("folders", "%s is a backup that can only be read", p)
		case err != nil:
			return broken("folders", err, fmt.Sprintf("Make %s yours and writable, or choose another --data-dir.", dir))
		}
		probe.Close()
		os.Remove(probe.Name())
	}
	return ok("folders", "%s is writable", p)
}

func freeDisk(ctx context.Context, p profile.Profile) Check {
	const fix = "Free some space. While the disk is full, incoming messages wait at WhatsApp."
	usage, err := disk.UsageWithContext(ctx, string(p))
	if err != nil {
		return Check{"disk", Warn, "free space is unknown: " + err.Error(), "Check that the disk has room."}
	}
	check := ok("disk", "%s free", humanize.IBytes(usage.Free))
	switch {
	case p.IsBackup(): // nothing arrives in it
	case usage.Free < noSpace:
		return check.with(Fail, fix)
	case usage.Free < lowSpace:
		return check.with(Warn, fix)
	}
	return check
}

// location warns of a profile under Windows's AppData.
func location(places profile.Places, p profile.Profile) []Check {
	if _, isInside := places.InAppData(string(p)); !isInside {
		return nil
	}
	detail := "the profile is under AppData, where a terminal may not see what Claude Desktop writes"
	for _, private := range places.PrivateAppData() {
		if rest, err := filepath.Rel(private, string(p)); err == nil && filepath.IsLocal(rest) {
			detail = "the profile is among Claude Desktop's own files, so uninstalling or resetting that app deletes it"
		}
	}
	fix := fmt.Sprintf("Quit every MCP client, and run `wamcp service uninstall` if you use the service. Move %s into %s. "+
		"Then run `wamcp setup CLIENT --write` for each client, and install the service again.", p, filepath.Join(places.NewDataDir(), "profiles"))
	return []Check{{"location", Warn, detail, fix}}
}

// stoppedHolders returns a failed check for each stopped process that holds one of the profile's locks.
func stoppedHolders(p profile.Profile) (checks []Check) {
	named := map[int]bool{}
	for _, holder := range locks.Stopped(string(p)) {
		if named[holder.PID] {
			continue
		}
		named[holder.PID] = true
		fix := fmt.Sprintf("Resume it, with `fg` in its terminal or `kill -CONT %d`, or end it with `kill -KILL %[1]d`. Neither harms the archive.", holder.PID)
		checks = append(checks, Check{"locks", Fail, holder.Refusal(filepath.Base(holder.File)).Message, fix})
	}
	return checks
}

func permissions(p profile.Profile) Check {
	const name = "permissions"
	check := ok(name, "only you can read the profile")
	err := filepath.WalkDir(string(p), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if filepath.Dir(path) == p.Outbox() { // the owner's own files, behind a private folder
			return fs.SkipDir
		}
		fault, fix, err := exposure(p, path, entry)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist): // a running wamcp has temporary files
			return err
		case fault != "" && path == string(p):
			check = Check{name, Fail, path + " " + fault, "Run: " + fix}
			return fs.SkipAll
		case fault != "":
			check = Check{name, Warn, path + " " + fault, "Run: " + fix}
			return fs.SkipAll
		case entry.IsDir() && filepath.Dir(path) == p.Media():
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return broken(name, err, fmt.Sprintf("Make everything in %s yours.", p))
	}
	return check
}
