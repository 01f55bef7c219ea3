package exports

import (
	"iter"
	"slices"

	"wamcp/domain"
	"wamcp/domain/store/archive"
)

// selection is the messages of a document, chat by chat.
type selection []share

// share is what a document holds of one chat.
type share struct {
	chat domain.Chat
	archive.Range
}

// selectIn picks the messages that the request asks for in some chats. MaxMessages bounds each chat.
func (r Request) selectIn(reader *archive.Reader, chats []domain.ChatID) (selected selection, err error) {
	for _, id := range chats {
		var s share
		if s.chat, err = reader.Chat(string(id)); err != nil {
			return nil, err
		}
		if r.IsExcerpt() {
			rule := archive.Rule{IDs: r.MessageIDs, Query: r.Query, Senders: r.Senders, Context: r.Context}
			s.Range, err = reader.Excerpt(id, r.Period, rule, r.MaxMessages)
		} else {
			s.Range, err = reader.Range(id, r.Period, r.MaxMessages)
		}
		if err != nil {
			return nil, err
		}
		selected = append(selected, s)
	}
	return selected, nil
}

// explainEmpty keeps "nothing matches" from passing for a complete answer when the archive lacks messages.
func explainEmpty(empty *domain.Error, coverage domain.Coverage) error {
	if coverage.MayLack() {
		return empty.WithHint("The archive lacks part of the period (%s), so there may be some that it does not have. Check the request, or fetch the older messages.", coverage.StopReason)
	}
	return empty
}

func errEmptySelection() *domain.Error {
	return domain.Errorf(domain.NotFound, "no message matches the selection, so nothing was written").
		WithHint("A message needs all the words, and no typo is corrected. Check them, the sender and the period.")
}

func (s selection) count() (n int) {
	for _, share := range s {
		n += share.Count
	}
	return n
}

// messages yields them all, as the archive shows them.
func (s selection) messages(r *archive.Reader) iter.Seq2[domain.Message, error] {
	return func(yield func(domain.Message, error) bool) {
		for _, share := range s {
			for m, err := range r.Stream(share.Range) {
				if !yield(m, err) {
					return
				}
			}
		}
	}
}

// entries yields count messages after the first skip, numbered and placed among those left out. An entry is valid only until the next.
func (s selection) entries(r *archive.Reader, skip, count int) iter.Seq2[*domain.Entry, error] {
	return func(yield func(*domain.Entry, error) bool) {
		var e domain.Entry
		before := 0 // messages in earlier shares
		for _, share := range s {
			from, to := max(skip, before), min(skip+count, before+share.Count)
			start := from - before
			if before += share.Count; from >= to {
				continue
			}
			part, index := r.Part(share.Range, start, to-from), 0
			for m, err := range r.Stream(part) {
				if err != nil {
					yield(nil, err)
					return
				}
				e = domain.Entry{Number: from + index + 1, Message: m}
				if len(s) > 1 {
					e.SetChat(share.chat)
				}
				if part.Excerpt != nil {
					placeInExcerpt(r, &e, part.Excerpt, part.PlaceOf(index))
				}
				index++
				if !yield(&e, complete(r, &e)) {
					return
				}
			}
		}
	}
}

// placeInExcerpt marks the omissions around an entry, and takes out what it shows of a message that is left out.
func placeInExcerpt(r *archive.Reader, e *domain.Entry, excerpt *archive.Excerpt, place archive.Place) {
	e.OmittedBefore, e.OmittedAfter, e.IsContext = place.OmittedBefore, place.OmittedAfter, place.IsContext
	if e.Quote != nil && !r.Holds(excerpt, e.ReplyTo) {
		e.ReplyTo, e.Quote, e.QuoteOmitted = "", nil, true
	}
	for i, paper := range e.Papers {
		if first := paper.FirstSent; first != nil && !r.Holds(excerpt, first.MessageID) {
			e.Papers[i].FirstSent = nil
			paper.Flags[slices.Index(paper.Flags, domain.SentBefore)] = domain.NotCompared
		}
	}
}

// complete adds an entry's earlier wordings, and takes out the owner's private notes, since exports are handed to others.
func complete(r *archive.Reader, e *domain.Entry) (err error) {
	e.Starred, e.Labels = false, nil
	if e.Transcript != "" {
		e.TranscriptBy = "machine"
	}
	if e.Edited {
		e.Revisions, err = r.Revisions(e.ID)
	}
	return err
}
