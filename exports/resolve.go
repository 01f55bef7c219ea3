package exports

import (
	"context"
	"slices"
	"strings"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// The bounds of a request.
const (
	maxDossier    = 100
	maxMessageIDs = 5000
	maxContext    = 50
)

// Selectors name the chats and the people of an export, each by an ID, a name or a phone number.
type Selectors struct {
	// Chats has several for a dossier. It is empty for all chats, and may be for messages that are named by their IDs.
	Chats []string
	// Sender keeps only that person's messages.
	Sender string
	// Redacted are the people who are to get pseudonyms.
	Redacted []string
}

// OneChat selects a chat, and nobody.
func OneChat(selector string) Selectors { return Selectors{Chats: []string{selector}} }

// resolve completes a request with its defaults, its period, and the IDs that selectors mean.
func (s *Service) resolve(ctx context.Context, selectors Selectors, request Request) (Request, error) {
	if err := request.complete(); err != nil {
		return Request{}, err
	}
	if err := checkSelection(selectors, request); err != nil {
		return Request{}, err
	}
	request.Query = strings.TrimSpace(request.Query)
	if err := request.completeCollection(len(selectors.Redacted) > 0); err != nil {
		return Request{}, err
	}
	if err := s.cfg.checkStamping(ctx, request); err != nil {
		return Request{}, err
	}
	request, err := s.renew(ctx, request, s.cfg.Now())
	if err != nil {
		return Request{}, err
	}
	err = s.cfg.History.Read(ctx, func(r *archive.Reader, _ history.Moment) error {
		if err := request.resolveChats(r, selectors.Chats); err != nil {
			return err
		}
		if selectors.Sender != "" {
			if request.Senders, err = resolveSender(r, selectors.Sender, request.Chats()); err != nil {
				return err
			}
		}
		return request.resolveRedaction(r, selectors.Redacted)
	})
	return request, err
}

// checkSelection refuses fields that contradict each other, or are past their bounds.
func checkSelection(selectors Selectors, r Request) error {
	byID := len(r.MessageIDs) > 0
	byRule := r.Query != "" || selectors.Sender != ""
	isBlank := func(s string) bool { return s != "" && strings.TrimSpace(s) == "" }
	switch {
	case isBlank(r.Query) || isBlank(selectors.Sender) || r.MessageIDs != nil && !byID && !byRule:
		return domain.Errorf(domain.InvalidRequest, "the selection is empty").WithHint("Choose some messages, or give no selection to export them all.")
	case r.AllChats && (len(selectors.Chats) > 0 || byID):
		return domain.Errorf(domain.InvalidRequest, "an export of all chats takes no chat and no message IDs").WithHint("Ask for one or the other.")
	case !r.AllChats && !byID && len(selectors.Chats) == 0:
		return domain.Errorf(domain.InvalidRequest, "no chat was named").WithHint("Name one or several, or ask for all chats.")
	case byID && byRule:
		return domain.Errorf(domain.InvalidRequest, "messages are chosen by their IDs, or else by words and sender").WithHint("Ask for one or the other.")
	case len(selectors.Chats) > maxDossier:
		return errDossierTooLarge()
	case len(r.MessageIDs) > maxMessageIDs:
		return domain.Errorf(domain.TooLarge, "at most %d messages can be chosen by their IDs", maxMessageIDs).WithHint("Choose them by words, sender or period.")
	case r.Context < 0 || r.Context > maxContext:
		return domain.Errorf(domain.InvalidRequest, "the context is from 0 to %d messages", maxContext).WithHint("For more, export the whole period.")
	case r.Context > 0 && !byID && !byRule:
		return domain.Errorf(domain.InvalidRequest, "context goes around chosen messages, and none were chosen").WithHint("Choose messages, or ask for no context.")
	}
	return nil
}

func errDossierTooLarge() error {
	return domain.Errorf(domain.TooLarge, "a dossier holds at most %d chats", maxDossier).WithHint("Make several, or export all chats.")
}

// resolveChats sets Chat or Dossier. With no selector, the chats are those of MessageIDs, in the order in which they first come.
func (r *Request) resolveChats(reader *archive.Reader, selectors []string) error {
	var chats []domain.ChatID
	for _, selector := range selectors {
		chat, err := reader.LikelyChat(selector)
		if err != nil && len(selectors) > 1 {
			return about(err, domain.Errorf(domain.AsError(err).Code, "for the chat %q: %v", selector, domain.AsError(err).Message))
		}
		if err != nil {
			return err
		}
		if !slices.Contains(chats, chat.ID) {
			chats = append(chats, chat.ID)
		}
	}
	for _, id := range r.MessageIDs {
		m, err := reader.MessageAcross(id)
		switch {
		case domain.HasCode(err, domain.Forbidden):
			return about(err, domain.Errorf(domain.Forbidden, "the message %s is in a chat that is not in read_allow", id))
		case err != nil:
			return err
		case m.Time.Before(r.Period.From) || !r.Period.To.IsZero() && !m.Time.Before(r.Period.To):
			return domain.Errorf(domain.InvalidRequest, "the message %s is outside the period", id).WithHint("Leave out the period, or that message.")
		case slices.Contains(chats, m.ChatID):
		case len(selectors) > 0:
			return domain.Errorf(domain.InvalidRequest, "the message %s is in none of the chats named", id).WithHint("Name no chat: the messages' own are then taken.")
		case len(chats) == maxDossier:
			return errDossierTooLarge()
		default:
			chats = append(chats, m.ChatID)
		}
	}
	if len(chats) == 1 {
		r.Chat = chats[0]
	} else {
		r.Dossier = chats
	}
	return nil
}

// about gives the advice and the candidates of err to a refusal that says which of several chats or messages it is about.
func about(err error, refusal *domain.Error) error {
	cause := domain.AsError(err)
	refusal.Advice, refusal.Candidates = cause.Advice, cause.Candidates
	return refusal
}

// resolveSender finds whom a name means in some chats, or in all. It must mean the same in each where it is clear,
// except that an imported file knows people only by its own names for them.
func resolveSender(r *archive.Reader, selector string, chats []domain.ChatID) (ids []domain.PersonID, err error) {
	if len(chats) == 0 {
		chats = []domain.ChatID{""}
	}
	var onWhatsApp []domain.Person
	for _, chat := range chats {
		people, unclear := r.Senders(selector, chat)
		if unclear != nil {
			err = unclear
			continue
		}
		if people[0].NameSource != domain.FileName {
			if onWhatsApp != nil && !slices.Equal(onWhatsApp, people) {
				return nil, domain.Errorf(domain.Ambiguous, "the sender is %s in one chat, and %s in another", withPhone(onWhatsApp[0]), withPhone(people[0])).
					WithHint("Give the sender's full name or number.")
			}
			onWhatsApp = people
		}
		for _, person := range people {
			if !slices.Contains(ids, person.ID) {
				ids = append(ids, person.ID)
			}
		}
	}
	if ids == nil {
		return nil, err
	}
	return ids, nil
}

func withPhone(p domain.Person) string { return strings.TrimSpace(p.Name + " " + p.Phone) }
