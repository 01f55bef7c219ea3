package query

import (
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// Place says which part of a chat is wanted, by the first field that is set. The zero Place is the chat's end.
type Place struct {
	// Around is a message to have in the middle.
	Around domain.MessageID
	// Before and After are the First and the Last of an earlier [Conversation].
	Before, After int64
	// Period is one at whose start to begin.
	Period domain.Period
}

// Conversation is a run of a chat's messages, as a person reads it.
type Conversation struct {
	Chat domain.Chat
	// Messages are in the order of time. First and Last are the places of their ends.
	Messages           []Entry
	First, Last        int64
	HasOlder, HasNewer bool
	// Gaps are those among the messages, and those between them and their neighbours.
	Gaps []history.Gap
	// Coverage is that of the whole chat.
	Coverage domain.Coverage
}

// Entry is a message of a conversation. The transcript of a recording is whole.
type Entry struct {
	domain.Message
	// Revisions holds every wording of an edited message, oldest first.
	Revisions []domain.Revision
	// Phone is the sender's number, if the sender's name is self-chosen.
	Phone string
}

// Conversation reads up to limit messages of a chat. Where there is none at the place, it gives the chat's nearest end.
func (s *Service) Conversation(ctx context.Context, id domain.ChatID, place Place, limit int) (c Conversation, err error) {
	if err := domain.CheckID(id); err != nil {
		return c, err
	}
	err = s.cfg.History.Read(ctx, func(r *archive.Reader, at history.Moment) (err error) {
		if c.Chat, err = r.Chat(string(id)); err != nil {
			return err
		}
		rows, err := place.read(r, c.Chat.ID, limit)
		if err != nil {
			return err
		}
		var between domain.Period
		if len(rows) > 0 {
			c.First, c.Last = rows[0].Key, rows[len(rows)-1].Key
			if between, err = c.findNeighbours(r); err != nil {
				return err
			}
		}
		if c.Messages, err = entriesOf(r, rows); err != nil {
			return err
		}
		if c.Gaps, err = history.Gaps(r, c.Chat, at); err != nil {
			return err
		}
		c.Gaps = slices.DeleteFunc(c.Gaps, func(gap history.Gap) bool { return !gap.Overlaps(between) })
		c.Coverage, err = history.Coverage(r, c.Chat.ID, domain.Period{}, at)
		return err
	})
	return c, err
}

type messageRows = []archive.Listed[domain.Message]

func (p Place) read(r *archive.Reader, chat domain.ChatID, limit int) (rows messageRows, err error) {
	switch {
	case p.Around != "":
		return readAround(r, chat, p.Around, limit)
	case p.Before != 0:
		rows, err = olderThan(r, chat, p.Before, limit)
		if err == nil && len(rows) == 0 {
			return newerThan(r, chat, 0, limit)
		}
	case p.After != 0:
		rows, err = newerThan(r, chat, p.After, limit)
	case !p.Period.IsZero():
		var page archive.Page
		page, err = r.Messages(archive.Filter{Chat: chat, Period: domain.Period{From: p.Period.From}, OldestFirst: true, Limit: limit})
		rows = page.Messages
	}
	if err == nil && len(rows) == 0 {
		return olderThan(r, chat, 0, limit)
	}
	return rows, err
}

func readAround(r *archive.Reader, chat domain.ChatID, id domain.MessageID, limit int) (messageRows, error) {
	middle, err := r.PositionOf(id)
	if err != nil {
		return nil, err
	}
	older, err := olderThan(r, chat, middle.Key+1, limit/2)
	if err != nil {
		return nil, err
	}
	newer, err := newerThan(r, chat, middle.Key, limit-len(older))
	return append(older, newer...), err
}

// olderThan lists, oldest first, the last messages before a key, of which 0 is the chat's end.
func olderThan(r *archive.Reader, chat domain.ChatID, key int64, limit int) (messageRows, error) {
	page, err := r.Messages(archive.Filter{Chat: chat, After: Position{Key: key}, Limit: limit})
	slices.Reverse(page.Messages)
	return page.Messages, err
}

// newerThan lists the first messages after a key, of which 0 is the chat's start.
func newerThan(r *archive.Reader, chat domain.ChatID, key int64, limit int) (messageRows, error) {
	page, err := r.Messages(archive.Filter{Chat: chat, After: Position{Key: key}, OldestFirst: true, Limit: limit})
	return page.Messages, err
}

// findNeighbours looks for a message on each side of c, and returns the time between those two.
func (c *Conversation) findNeighbours(r *archive.Reader) (between domain.Period, err error) {
	older, err := olderThan(r, c.Chat.ID, c.First, 1)
	if err != nil {
		return between, err
	}
	newer, err := newerThan(r, c.Chat.ID, c.Last, 1)
	c.HasOlder, c.HasNewer = len(older) > 0, len(newer) > 0
	if c.HasOlder {
		between.From = older[0].Item.Time.Add(time.Second)
	}
	if c.HasNewer {
		between.To = newer[0].Item.Time
	}
	return between, err
}

func entriesOf(r *archive.Reader, rows messageRows) (entries []Entry, err error) {
	for _, row := range rows {
		entry := Entry{Message: row.Item}
		if entry.Edited {
			if entry.Revisions, err = r.Revisions(entry.ID); err != nil {
				return nil, err
			}
		}
		if entry.TranscriptTruncated && entry.HasSpeech() {
			if entry.Transcript, err = r.Transcript(entry.ID); err != nil {
				return nil, err
			}
			entry.TranscriptTruncated = false
		}
		if strings.HasPrefix(entry.Sender, domain.ChosenMark) && entry.SenderID != "" {
			sender, _ := r.Person(string(entry.SenderID)) // one who may not be looked up has no number to show
			entry.Phone = sender.Phone
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
