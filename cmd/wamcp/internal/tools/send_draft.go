package tools

import (
	"context"

	"wamcp/actions"
)

// draftFields is the fields that say what to prepare.
type draftFields struct {
	Kind actions.Kind `json:"kind,omitempty" jsonschema:"enum=text,default=text"`
	chatRef
	Text string `json:"text,omitempty" jsonschema_description:"Goes out exactly as given"`
}

func (d draftFields) hasContent() bool { return d.isSet() || d.Text != "" }

func (d draftFields) prepare(ctx context.Context, c call) (actions.Action, error) {
	to, err := d.selector()
	if err != nil {
		return actions.Action{}, err
	}
	return c.Ledger.Prepare(ctx, actions.Draft{To: to, Text: d.Text})
}
