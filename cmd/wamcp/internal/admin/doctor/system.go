package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"wamcp/dates"
	"wamcp/domain/store/profile"
)

// Free space below which a sync may not fit, and below which nothing will.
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
