package settings

import (
	"slices"
	"time"

	"wamcp/domain"
)

// The remedies for a change that a tool may not make. Their argument is the setting.
const (
	OwnerSets        domain.RemedyKind = "owner_sets"
	OwnerGoesFurther domain.RemedyKind = "owner_goes_further"
)

// A tool may tighten these settings only this far. Beyond that, nobody could get a message out.
const (
	toolLeastActionTTL     = time.Minute
	toolMostSendInterval   = 30 * time.Second
	toolLeastSendPerMinute = 2
)

// changesKept is how many changes to one setting are on record: the first, and the latest.
const changesKept = 5

// Authority is who changes a setting, in words for the record.
type Authority string

// The owner, at a terminal, may change anything. An assistant may tighten rules, within bounds, and never loosen them.
const (
	ByOwner     Authority = "the owner"
	ByAssistant Authority = "an assistant"
)

// ToolChange is a change that a tool made to a setting. It is on record until the owner sets that setting.
type ToolChange struct {
	Key string    `json:"key"`
	Old string    `json:"old"`
	New string    `json:"new"`
	At  time.Time `json:"at"`
	By  Authority `json:"by"`
}

// ToolChanges are changes by tools, oldest first.
type ToolChanges []ToolChange

// Of returns the changes to one setting. The first one's Old is the owner's value.
func (all ToolChanges) Of(key string) ToolChanges {
	return slices.DeleteFunc(slices.Clone(all), func(c ToolChange) bool { return c.Key != key })
}

func (all ToolChanges) without(key string) ToolChanges {
	return slices.DeleteFunc(slices.Clone(all), func(c ToolChange) bool { return c.Key == key })
}

func (all ToolChanges) with(change ToolChange) ToolChanges {
	same := append(all.Of(change.Key), change)
	if len(same) > changesKept {
		same = slices.Delete(same, 1, 2)
	}
	return append(all.without(change.Key), same...)
}

// inForce leaves out the changes to a setting that the owner has since edited in the file.
func (all ToolChanges) inForce(s *Settings) (kept ToolChanges) {
	if len(all) == 0 {
		return nil
	}
	for _, key := range keys {
		if same := all.Of(key.name); len(same) > 0 && same[len(same)-1].New == key.format(s) {
			kept = append(kept, same...)
		}
	}
	return kept
}

// OwnersReadAllow is read_allow as the owner last set it, whatever a tool has done to it since.
func (s Settings) OwnersReadAllow() ([]domain.ChatID, error) {
	if changes := s.ToolChanges.Of("read_allow"); len(changes) > 0 {
		return idList[domain.ChatID](changes[0].Old)
	}
	return s.ReadAllow, nil
}

// checkToolMay refuses a change that loosens a rule, or that tightens it until nothing can be sent.
func checkToolMay(k key, before, after *Settings) error {
	if k.toolMay == nil || !k.toolMay(before, after) {
		return domain.Errorf(domain.Forbidden, "a tool may not make that change to %s", k.name).
			WithHint("Tools can only tighten rules.").WithRemedy(OwnerSets, k.name)
	}
	var bound string
	switch {
	case k.format(before) == k.format(after):
	case k.name == "action_ttl" && after.ActionTTL < toolLeastActionTTL:
		bound = "below " + format(toolLeastActionTTL)
	case k.name == "send_interval" && after.SendInterval > toolMostSendInterval:
		bound = "above " + format(toolMostSendInterval)
	case k.name == "send_per_minute" && after.SendPerMinute < toolLeastSendPerMinute:
		bound = "below " + format(toolLeastSendPerMinute)
	}
	if bound == "" {
		return nil
	}
	return domain.Errorf(domain.Forbidden, "a tool may not set %s %s", k.name, bound).
		WithHint("The setting was not changed.").WithRemedy(OwnerGoesFurther, k.name)
}
