package exporting

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/domain"
	"wamcp/exports"
)

// filled is what the form starts with.
type filled struct {
	exports.Request
	// IsAgain is set if it is what an earlier export asked for.
	IsAgain bool
	Dossier []domain.Chat
	Sender  string
	// Hidden are the people that the earlier export hid.
	Hidden []domain.Person
}

// fill reads the query: a chat, a period and a format, or else in "again" the job of an export. What that hid thus stays out of the address.
func (s screens) fill(r *local.Request) (filled, error) {
	if r.FormValue("again") == "" {
		return filled{Request: exports.Request{
			Chat: domain.ChatID(r.FormValue("chat")), PeriodText: r.FormValue("period"), Format: cmp.Or(exports.Format(r.FormValue("format")), exports.PDF),
		}}, nil
	}
	e, err := s.findJob(r, domain.JobID(r.FormValue("again")))
	if err != nil {
		return filled{}, err
	}
	if e.Request.WordsErased {
		return filled{}, r.Refusal("The words that this export chose or hid were erased with its messages, so it cannot be repeated. Make a new one.")
	}
	f := filled{Request: e.Request, IsAgain: true, Dossier: e.Dossier}
	if f.Hidden, err = s.chats.People(r.Context(), f.Redact.People); err != nil {
		return f, err
	}
	senders, err := s.chats.People(r.Context(), f.Senders)
	if len(senders) == 1 {
		f.Sender = senders[0].Phone
	}
	if len(senders) > 0 {
		f.Sender = cmp.Or(f.Sender, senders[0].PlainName) // several are one name's numbers, or its imported files
	}
	return f, err
}

func (f filled) Scope() scope {
	switch {
	case f.AllChats:
		return allChats
	case len(f.Dossier) > 0:
		return severalChats
	}
	return oneChat
}

func (f filled) HasType(t domain.MessageType) bool { return slices.Contains(f.Types, t) }

func (f filled) Hides(kind domain.RedactionKind) bool { return slices.Contains(f.Redact.Kinds, kind) }

// HasMedia reports whether the earlier export had the attachments.
func (f filled) HasMedia() bool { return f.IsAgain && f.IncludesMedia() }

func (f filled) ChatList() string      { return join(f.Request.Dossier, " ") }
func (f filled) MessageList() string   { return join(f.MessageIDs, " ") }
func (f filled) PeopleList() string    { return join(f.Redact.People, " ") }
func (f filled) TextList() string      { return join(f.Redact.Texts, "\n") }
func (f filled) ExtensionList() string { return join(f.Extensions, ", ") }

func (f filled) Size() string { return strconv.FormatFloat(f.MaxPartMB, 'f', -1, 64) }

func join[T ~string](values []T, separator string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, separator)
}
