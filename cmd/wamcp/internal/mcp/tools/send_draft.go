package tools

import (
	"cmp"
	"context"

	"github.com/invopop/jsonschema"

	"wamcp/actions"
	"wamcp/domain"
	"wamcp/media"
)

// draftFields is the fields that say what to prepare.
type draftFields struct {
	Kind actionKind `json:"kind,omitempty"`
	chatRef
	Text      string           `json:"text,omitempty" jsonschema_description:"Also a caption, a poll's question or a reaction's emoji (none withdraws it). Markdown becomes WhatsApp formatting"`
	Verbatim  bool             `json:"verbatim,omitempty" jsonschema_description:"Leave Markdown as it is"`
	ReplyTo   domain.MessageID `json:"reply_to,omitempty"`
	Mentions  []string         `json:"mentions,omitempty" jsonschema:"maxItems=50" jsonschema_description:"Participants, written as @Name in text"`
	MessageID domain.MessageID `json:"message_id,omitempty" jsonschema_description:"For reaction, vote, forward, edit, revoke, delete_for_me"`
	File      string           `json:"file,omitempty" jsonschema_description:"Path in attach_dirs, message, export or upload ID, https or data: URL"`
	As        media.Form       `json:"as,omitempty" jsonschema:"enum=image,enum=video,enum=voice,enum=audio,enum=document"`
	Name      string           `json:"name,omitempty" jsonschema_description:"Of a document, place or contact"`
	Latitude  *float64         `json:"latitude,omitempty"`
	Longitude *float64         `json:"longitude,omitempty"`
	Address   string           `json:"address,omitempty"`
	Contact   string           `json:"contact,omitempty" jsonschema_description:"Name, number or ID to share, or for purge_local to erase"`
	Options   []string         `json:"options,omitempty" jsonschema_description:"A poll's, or those to vote for"`
	Multiple  bool             `json:"multiple,omitempty"`
	Duration  string           `json:"duration,omitempty" jsonschema_description:"Of a mute: 8h, 1w"`
	Period    string           `json:"period,omitempty"`
	Sender    string           `json:"sender,omitempty" jsonschema:"maxLength=300"`
	Query     string           `json:"query,omitempty" jsonschema:"maxLength=500" jsonschema_description:"With period and sender, what purge_local removes"`
	// Disappearing has purge_local remove the messages that doctor reports.
	Disappearing bool `json:"disappearing,omitempty"`
}

type actionKind actions.Kind

// JSONSchema offers every kind that the ledger has.
func (actionKind) JSONSchema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, kind := range actions.Kinds() {
		schema.Enum = append(schema.Enum, string(kind))
	}
	return schema
}

func (d draftFields) draft() actions.Draft {
	kind := actions.Kind(d.Kind)
	if kind == "" && d.File != "" {
		kind = "file"
	}
	return actions.Draft{
		Kind: kind, To: cmp.Or(string(d.ChatID), d.Selector), Text: d.Text, Verbatim: d.Verbatim, Mentions: d.Mentions, ReplyTo: d.ReplyTo, Message: d.MessageID,
		File: d.File, As: d.As, Name: d.Name, Latitude: d.Latitude, Longitude: d.Longitude, Address: d.Address, Contact: d.Contact,
		Options: d.Options, Multiple: d.Multiple, Duration: d.Duration, Period: d.Period, Sender: d.Sender, Query: d.Query,
		Disappearing: d.Disappearing,
	}
}

func (d draftFields) hasContent() bool {
	draft := d.draft()
	return draft.HasContent()
}

func (d draftFields) prepare(ctx context.Context, c call) (actions.Action, error) {
	if _, err := d.selector(); err != nil && d.isSet() {
		return actions.Action{}, err
	}
	return c.Ledger.Prepare(ctx, d.draft())
}
