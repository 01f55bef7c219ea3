package whatsapp

import (
	"context"
	"fmt"
	"os"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waWa6"
	"go.mau.fi/whatsmeow/store"

	"wamcp/domain"
)

const (
	versionLife = 24 * time.Hour
	// versionTimeout is short because a login waits for it. A forced fetch has nothing to fall back on.
	versionTimeout       = 5 * time.Second
	forcedVersionTimeout = 30 * time.Second
)

// RefreshVersion keeps the announced version of WhatsApp Web current, since WhatsApp refuses old
// ones. It asks once a day unless forced, and reports whether the version rose. A failure shows
// in [Device.VersionUnknown]: the current one may still be accepted.
func (d *Device) RefreshVersion(ctx context.Context, force bool) (rose bool) {
	before := d.version
	if cached, err := os.ReadFile(d.opts.VersionCache); err == nil {
		if version, err := store.ParseVersion(string(cached)); err == nil {
			d.raiseVersion(version)
		}
	}
	switch info, err := os.Stat(d.opts.VersionCache); {
	case force:
		d.fetchVersion(ctx, forcedVersionTimeout)
	case err != nil, time.Since(info.ModTime()) > versionLife:
		d.fetchVersion(ctx, versionTimeout)
	}
	return d.version != before
}

// VersionUnknown reports whether the last fetch of the current version failed. Any goroutine may ask.
func (d *Device) VersionUnknown() bool { return d.versionUnknown.Load() }

func (d *Device) fetchVersion(ctx context.Context, timeout time.Duration) {
	fetching, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	latest, err := whatsmeow.GetLatestVersion(fetching, d.opts.Web)
	if ctx.Err() != nil {
		return
	}
	d.versionUnknown.Store(err != nil)
	if err == nil {
		d.raiseVersion(*latest)
		err = os.WriteFile(d.opts.VersionCache, []byte(latest.String()), 0o600)
	}
	if err != nil {
		// The error can hold a whole web page.
		d.opts.Log.Debug("the client version was not refreshed", "error", fmt.Sprintf("%.200s", redacted(err)))
	}
}

// versionRefused is the error of a pairing whose version WhatsApp has refused.
func (d *Device) versionRefused() error {
	state := domain.State{Connection: domain.Outdated}
	if d.VersionUnknown() {
		state.Problem = domain.VersionUnknown
	}
	err := state.Explain(domain.Errorf(domain.Offline, "WhatsApp refused version %s of the client", d.version))
	return &domain.LinkError{Cause: domain.LinkVersionRefused, Err: err}
}

func (d *Device) raiseVersion(version store.WAVersionContainer) {
	if d.version.LessThan(version) {
		d.version = version
	}
}

// payloadWithVersion makes one client announce a version. store.SetWAVersion would do so for the whole process, with no lock.
func payloadWithVersion(version store.WAVersionContainer, device *store.Device) func() *waWa6.ClientPayload {
	return func() *waWa6.ClientPayload {
		payload := device.GetClientPayload()
		payload.UserAgent.AppVersion = version.ProtoAppVersion()
		if pairing := payload.DevicePairingData; pairing != nil {
			hash := version.Hash()
			pairing.BuildHash = hash[:]
		}
		return payload
	}
}
