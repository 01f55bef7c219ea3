package actions

import (
	"cmp"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/text"
	"wamcp/media"
)

// Kind is what an action does.
type Kind string

// kind is how to prepare one Kind. All that follows, from the claim on, is the same for every kind.
type kind struct {
	name Kind
	// label names it for a person who is asked.
	label text.Message
	// fields are those of a Draft that it takes, besides the chat.
	fields string
	// portuguese and english go in the phrase, before the chat's name.
	portuguese, english string
	// grave kinds are always risky.
	grave bool
	plan  func(*plan) error
}

var kinds = []kind{
	textKind, fileKind, locationKind, contactKind, pollKind, voteKind, reactionKind, forwardKind, editKind, revokeKind,
	typingKind, markReadKind, postStatusKind, deleteForMeKind, clearChatKind, deleteChatKind, leaveGroupKind,
	followChannelKind, unfollowChannelKind, muteKind, unmuteKind, purgeLocalKind,
}

// Kinds lists what can be prepared.
func Kinds() (names []Kind) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// Draft is an action to prepare. docs/sending.md says which fields each kind takes.
type Draft struct {
	// Kind is "text" if empty.
	Kind Kind
	// To is a selector, a phone number that the archive need not know, or a channel's link.
	To   string
	Text string
	// Verbatim leaves Markdown in Text as it is.
	Verbatim         bool
	Mentions         []string
	ReplyTo, Message domain.MessageID

	File string
	As   media.Form
	// Name is that of a document, a place or a contact.
	Name                string
	Latitude, Longitude *float64
	Address, Contact    string
	Options             []string
	Multiple            bool
	Duration            string

	Period, Sender, Query string
	Disappearing          bool

	// permit is set once a person has allowed the URL in File.
	permit *fetchPermit
}

// given lists the fields that are set, as requests name them, but for the kind and the chat.
func (d *Draft) given() (names []string) {
	for name, isSet := range map[string]bool{
		"text": d.Text != "", "verbatim": d.Verbatim, "mentions": len(d.Mentions) > 0, "reply_to": d.ReplyTo != "", "message_id": d.Message != "",
		"file": d.File != "", "as": d.As != "", "name": d.Name != "", "latitude": d.Latitude != nil, "longitude": d.Longitude != nil,
		"address": d.Address != "", "contact": d.Contact != "", "options": len(d.Options) > 0, "multiple": d.Multiple,
		"duration": d.Duration != "", "period": d.Period != "", "sender": d.Sender != "", "query": d.Query != "", "disappearing": d.Disappearing,
	} {
		if isSet {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// HasContent reports whether d says anything besides its kind.
func (d *Draft) HasContent() bool { return d.To != "" || len(d.given()) > 0 }

// kindOf refuses a field that the kind would ignore, since whoever gave it expects something else to happen.
func kindOf(d *Draft) (kind, error) {
	i := slices.Index(Kinds(), cmp.Or(d.Kind, textKind.name))
	if i < 0 {
		return kind{}, invalid("there is no such kind").WithHint("The kinds are %v.", Kinds())
	}
	takes := strings.Fields(kinds[i].fields)
	if stray := slices.DeleteFunc(d.given(), func(name string) bool { return slices.Contains(takes, name) }); len(stray) > 0 {
		return kind{}, invalid("kind %s does not take %s", kinds[i].name, strings.Join(stray, ", ")).
			WithHint("Choose another kind, or give only %s.", strings.Join(append([]string{"the chat"}, takes...), ", "))
	}
	return kinds[i], nil
}

func invalid(format string, args ...any) *domain.Error {
	return domain.Errorf(domain.InvalidRequest, format, args...)
}

// Label names k for a person. A kind of a later release has only its name.
func (k Kind) Label() text.Message {
	for _, known := range append([]kind{fetchKind, scheduleKind}, kinds...) {
		if known.name == k {
			return known.label
		}
	}
	return text.Message(k)
}
