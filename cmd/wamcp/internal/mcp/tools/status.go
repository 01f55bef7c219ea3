package tools

import (
	"context"
	"strings"
	"time"

	"wamcp/cmd/wamcp/internal/remedy"
	"wamcp/domain"
	"wamcp/domain/store/archive"
	"wamcp/domain/whatsapp/connection"
	"wamcp/media/extract"
)

var statusTool = define(spec{
	name: "whatsapp_status", title: "WhatsApp status", annotations: readsArchive, checksSettings: true,
	description: "Whether WhatsApp is linked and connected, whose account it is, what the archive holds and how fresh it is, " +
		"which attachments can be read, and the fix for any problem. Also gives the local time.",
}, status)

type statusResult struct {
	domain.State
	Profile    string                `json:"profile"`
	Account    *domain.Person        `json:"account,omitempty"`
	Timelock   *timelock             `json:"reachout_timelock,omitempty"`
	Archive    domain.Totals         `json:"archive"`
	Sync       domain.Sync           `json:"sync"`
	Indexing   *domain.IndexProgress `json:"indexing,omitempty"`
	Processors []extract.Processor   `json:"processors"`
	Now        time.Time             `json:"now"`
	Timezone   string                `json:"timezone"`
	ReadOnly   bool                  `json:"read_only,omitempty"`
	Sandbox    bool                  `json:"sandbox,omitempty"`
	Hint       string                `json:"hint,omitempty"`

	Settings map[string]string `json:"settings,omitempty"`
}

// timelock is there while WhatsApp refuses messages to people who have not written first.
type timelock struct {
	Until time.Time `json:"until,omitzero"`
}

const timelockHint = "WhatsApp has limited this account for now: it refuses messages to people who have not written first. " +
	"Do not start new chats until that ends. Reading and replying still work."

func status(ctx context.Context, c call, request statusRequest) (result statusResult, err error) {
	report, err := c.Connection.Await(ctx, 2*time.Second)
	if err != nil {
		return result, err
	}
	if c.Archive.CheckInPlace() != nil {
		// The file that is open may be damaged by now, or have lost its settings. The state still tells what happened.
		hint := "The profile or its archive was moved, removed or replaced, so the archive is not shown. " + remedy.Voice{Command: c.Command}.Say(report.Advice())
		return statusResult{State: report.State, Profile: c.Profile.Name(), Processors: []extract.Processor{}, Now: c.Now(), Hint: hint}, nil //nolint:nilerr // the hint says it
	}
	settings, err := c.Settings()
	if err != nil {
		return result, err
	}
	result = statusResult{State: report.State, Profile: c.Profile.Name(), ReadOnly: settings.ReadOnly, Sandbox: c.Sandbox, Hint: remedy.Voice{Command: c.Command}.Say(report.Advice())}
	if request.Settings {
		if result.Settings, err = readSettings(ctx, c, ""); err != nil {
			return result, err
		}
	}
	processors, err := c.Media.Processors(ctx)
	if err != nil {
		return result, err
	}
	result.Processors = processors.List()
	at := c.History.MomentOf(ctx, report.State, connection.Wait{Timeout: time.Second})
	var groupsListed bool
	err = c.Gate.Read(ctx, func(r *archive.Reader) error {
		if me := r.Me(); me.Phone != "" {
			result.Account = &me
		}
		result.Archive, result.Sync, result.Until = r.Totals(), r.Sync(), result.Until.In(r.Zone())
		result.Indexing = r.Indexing()
		result.noteDamagedState(r)
		groupsListed = r.GroupsListed()
		result.Now, result.Timezone = at.Now.Truncate(time.Second).In(r.Zone()), r.Zone().String()
		if lock := r.Timelock(); lock.InForce(at.Now) {
			result.Timelock = &timelock{Until: lock.Until.In(r.Zone())}
		}
		return nil
	})
	if at.SyncedAt.After(result.Archive.SyncedAt) {
		result.Archive.SyncedAt = at.SyncedAt.Truncate(time.Second).In(result.Now.Location())
	}
	switch {
	case result.Connection != domain.Connected || result.Problem != "":
	case result.Sync.Pending > 0:
		result.Hint = "The phone's history is still arriving, so older messages may be missing for now."
	case !groupsListed:
		result.Hint = "WhatsApp has not given the list of groups yet, so some may be missing for now. wamcp keeps asking."
	}
	if result.Indexing != nil {
		result.Hint = strings.TrimSpace(result.Hint + " The search index is being built anew. Searches wait for it; all else works.")
	}
	if result.Timelock != nil {
		result.Hint = strings.TrimSpace(result.Hint + " " + timelockHint)
	}
	return result, err
}
