// Package whatsapp is the only way to WhatsApp: it links a device, turns what arrives into
// batches, and carries out the few live operations. Nothing outside it imports whatsmeow.
package whatsapp

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	signallog "go.mau.fi/libsignal/logger"
	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waCompanionReg"
	"go.mau.fi/whatsmeow/proto/waWa6"
	"go.mau.fi/whatsmeow/store"
	"go.mau.fi/whatsmeow/store/sqlstore"
	"go.mau.fi/whatsmeow/types"
	waLog "go.mau.fi/whatsmeow/util/log"

	"wamcp/domain"
	"wamcp/domain/store/sqlite"
	"wamcp/domain/whatsapp/inbound"
)

// Options configures a Device.
type Options struct {
	// Keys is the path of the key store.
	Keys string
	// VersionCache is the path of a file that remembers WhatsApp Web's version.
	VersionCache string
	// Web makes every connection. Nil means Go's default proxy and certificate handling.
	Web *http.Client
	Log *slog.Logger
}

// Device is this computer's keys, linked to an account or not.
type Device struct {
	opts    Options
	db      *sql.DB
	keys    *sqlstore.Container
	version store.WAVersionContainer

	versionUnknown atomic.Bool
}

// init sets what whatsmeow and libsignal keep in globals, before anything reads them.
func init() {
	// libsignal's own logger prints to stdout, which carries MCP.
	var silent signallog.Loggable = silentSignal{}
	signallog.Setup(&silent)

	// These are sent once, when pairing. The phone decides how much history it really sends.
	store.DeviceProps.Os = new("wamcp")
	store.DeviceProps.PlatformType = waCompanionReg.DeviceProps_DESKTOP.Enum()
	store.DeviceProps.RequireFullSync = new(true)
	store.DeviceProps.HistorySyncConfig.FullSyncDaysLimit = new(uint32(3650))
	store.DeviceProps.HistorySyncConfig.FullSyncSizeMbLimit = new(uint32(10240))
	// WhatsApp's own client sets these two whenever it asks for a full sync. They say that we may ask for older messages.
	store.DeviceProps.HistorySyncConfig.OnDemandReady = new(true)
	store.DeviceProps.HistorySyncConfig.CompleteOnDemandReady = new(true)
}

// Open opens the key store, creating it if need be. It does not connect.
func Open(ctx context.Context, opts Options) (*Device, error) {
	db, err := sqlite.OpenForWriting(opts.Keys)
	if err != nil {
		return nil, err
	}
	keys := sqlstore.NewWithDB(db, "sqlite", logger{opts.Log})
	if err := keys.Upgrade(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the key store: %w", err), db.Close())
	}
	return &Device{opts: opts, db: db, keys: keys, version: store.GetWAVersion()}, nil
}

// Close releases the key store.
func (d *Device) Close() error { return d.keys.Close() }

// Identity is the account that a device is linked to.
type Identity struct {
	Account domain.AddressPair
	// Device is different for every linking.
	Device string
}

// Identity returns nil if the device is not linked.
func (d *Device) Identity(ctx context.Context) (*Identity, error) {
	device, err := d.keys.GetFirstDevice(ctx)
	if err != nil || device.ID == nil {
		return nil, err
	}
	return &Identity{
		Account: domain.AddressPair{Phone: inbound.Address(*device.ID), Hidden: inbound.Address(device.LID)},
		Device:  fmt.Sprintf("%x", device.IdentityKey.Pub[:8]),
	}, nil
}

// newClient makes a client that is used for one connection and never reconnects. After a quick
// reconnect whatsmeow would write an unanswered message a second time; a client that is used once cannot.
func (d *Device) newClient(ctx context.Context, device *store.Device, log waLog.Logger) *whatsmeow.Client {
	client := whatsmeow.NewClient(device, log)
	client.BackgroundEventCtx = ctx
	client.EnableAutoReconnect, client.DisableLoginAutoReconnect = false, true
	// Together with a handler that reports failure, these have a message delivered again until it is stored.
	client.SynchronousAck, client.EnableDecryptedEventBuffer = true, true
	// Left to itself, whatsmeow deletes history from the server whether or not we stored it.
	client.ManualHistorySyncDownload = true
	// A recipient may ask for a message to be encrypted again after the sending process has ended.
	client.UseRetryMessageStore = true
	// Each such request from a group writes to whatsmeow's one copy of the message, with no lock.
	client.SetMaxParallelRetryReceiptHandling(1)
	client.SendReportingTokens = true
	version := d.version
	// store.SetWAVersion would announce it for the whole process, with no lock.
	client.GetClientPayload = func() *waWa6.ClientPayload {
		payload := device.GetClientPayload()
		payload.UserAgent.AppVersion = version.ProtoAppVersion()
		if pairing := payload.DevicePairingData; pairing != nil {
			hash := version.Hash()
			pairing.BuildHash = hash[:]
		}
		return payload
	}
	if web := d.opts.Web; web != nil {
		client.SetPreLoginHTTPClient(web)
		client.SetWebsocketHTTPClient(web)
		client.SetMediaHTTPClient(web)
	}
	return client
}

func jidOf(address domain.Address) (types.JID, error) {
	jid, err := types.ParseJID(string(address))
	if err != nil || jid.User == "" {
		return jid, errors.New("malformed address")
	}
	return jid, nil
}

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
	cached, _ := os.ReadFile(d.opts.VersionCache) // a missing one does not parse
	if version, err := store.ParseVersion(string(cached)); err == nil {
		d.raiseVersion(version)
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

// logger passes on whatsmeow's warnings without their arguments, which can hold addresses,
// keys and whole stanzas.
type logger struct{ log *slog.Logger }

func (l logger) Errorf(format string, _ ...any) { l.log.Debug("whatsmeow", "error", format) }
func (l logger) Warnf(format string, _ ...any)  { l.log.Debug("whatsmeow", "warning", format) }
func (logger) Infof(string, ...any)             {}
func (logger) Debugf(string, ...any)            {}
func (l logger) Sub(string) waLog.Logger        { return l }

type silentSignal struct{}

func (silentSignal) Debug(_, _ string)   {}
func (silentSignal) Info(_, _ string)    {}
func (silentSignal) Warning(_, _ string) {}
func (silentSignal) Error(_, _ string)   {}
func (silentSignal) Configure(string)    {}
