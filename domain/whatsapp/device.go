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
	"sync/atomic"

	signallog "go.mau.fi/libsignal/logger"
	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/proto/waCompanionReg"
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
	client.GetClientPayload = payloadWithVersion(d.version, device)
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
