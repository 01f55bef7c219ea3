package whatsapp

import (
	"context"
	"os"
	"time"

	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waWa6"
	"go.mau.fi/whatsmeow/store"

	"wamcp/domain"
)

const (
	versionLife    = 24 * time.Hour
	versionTimeout = 5 * time.Second
)

// RefreshVersion keeps the announced version of WhatsApp Web current, since WhatsApp refuses old
// ones. It asks once a day unless forced, and reports whether the version rose. A failure is only
// logged: the version at hand may well do.
func (d *Device) RefreshVersion(ctx context.Context, force bool) (rose bool) {
	before := d.version
	if cached, err := os.ReadFile(d.opts.VersionCache); err == nil {
		if version, err := store.ParseVersion(string(cached)); err == nil {
			d.raiseVersion(version)
		}
	}
	if info, err := os.Stat(d.opts.VersionCache); force || err != nil || time.Since(info.ModTime()) > versionLife {
		if err := d.fetchVersion(ctx); err != nil {
			d.opts.Log.Debug("the client version was not refreshed", "error", domain.Redact(err.Error()))
		}
	}
	return d.version != before
}

func (d *Device) fetchVersion(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	latest, err := whatsmeow.GetLatestVersion(ctx, d.opts.Web)
	if err != nil {
		return err
	}
	d.raiseVersion(*latest)
	return os.WriteFile(d.opts.VersionCache, []byte(latest.String()), 0o600)
}

func (d *Device) raiseVersion(version store.WAVersionContainer) {
	if d.version.LessThan(version) {
		d.version = version
	}
}

// announcing does for one client what store.SetWAVersion does, unsynchronised, for the process.
func announcing(version store.WAVersionContainer, device *store.Device) func() *waWa6.ClientPayload {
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
