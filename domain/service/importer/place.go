package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// maxMisses is how many sampled messages of a chat a file may lack, having none, and still be let into it.
const maxMisses = 20

// place decides which chat the file goes into. This first pass also takes in the attachments.
func (j *job) place(ctx context.Context) error {
	var chats []archive.Destination
	var past []archive.PastImport
	var s *survey
	err := j.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) (err error) {
		if chats, err = j.eligible(r); err == nil {
			past, s = r.ImportsOf(j.file.SHA256), newSurvey(r, chats, j.span)
		}
		return err
	})
	if err != nil {
		return err
	}
	before, err := j.recall(chats, past)
	if err != nil {
		return err
	}
	if len(s.candidates) > 0 || j.file.NamesFiles {
		err = j.each(ctx, Reading, func(_ int64, e *entry) error {
			if len(s.candidates) > 0 {
				s.add(e.Label, dedup.FingerprintOf(&e.Incoming))
			}
			return nil
		})
	}
	switch {
	case err != nil:
		return err
	case before != nil:
		j.destination = before.Destination
		return j.checkAgain(ctx, s, *before)
	case j.Into != "":
		j.destination = chats[0]
		return j.checkFit(s)
	}
	return j.choose(s, chats)
}

// eligible lists the chat that was asked for, or else all those whose files came the same way as this one.
func (j *job) eligible(r *archive.Reader) ([]archive.Destination, error) {
	if j.Into == "" {
		return r.ImportedChats(j.from), nil
	}
	chat, err := r.Chat(j.Into)
	switch {
	case err != nil:
		return nil, err
	case chat.Kind != domain.DirectChat && chat.Kind != domain.GroupChat:
		return nil, refuse("%q is a %s, and only direct chats and groups can be exported", chat.Name, chat.Kind).WithHint(intoHint)
	case chat.Kind == domain.DirectChat && !chat.Imported && len(j.file.Senders) > 2:
		return nil, refuse("the file has %d senders, and %q is a direct chat", len(j.file.Senders), chat.Name).WithHint(intoHint)
	}
	destination, err := r.Destination(chat.ID)
	if destination.Received {
		return nil, refuse("%q is made of files that somebody sent, whose word must not be mixed with yours", chat.Name).WithHint(intoHint)
	}
	return []archive.Destination{destination}, err
}

const intoHint = "Check --into, or leave it out to import the file as a chat of its own. Nothing was changed."

// recall finds the import of the same bytes that this one repeats, if any.
func (j *job) recall(chats []archive.Destination, past []archive.PastImport) (before *archive.PastImport, err error) {
	for _, p := range past {
		switch {
		case !slices.ContainsFunc(chats, func(chat archive.Destination) bool { return chat.ID == p.ID }):
			j.result.warn("This file was also imported into %q (%s), so searches across chats find its messages twice.", p.Name, p.ID)
		case p.Timezone == j.view.Zone.String() && p.Span.Start != j.vouchedSpan().Start:
			return nil, j.errOtherDateOrder(p)
		case before == nil:
			before = &p
		}
	}
	return before, nil
}

func (j *job) errOtherDateOrder(p archive.PastImport) error {
	return refuse("this file is already in %q, read in another date order; as %s its messages would be doubled", p.Name, j.file.DateOrder).
		WithHint("Give the same --date-order as before, or import it into another --profile. Nothing was changed.")
}

// checkAgain holds a repeated import to what WhatsApp has since brought, and corrects the zone of the earlier one.
func (j *job) checkAgain(ctx context.Context, s *survey, before archive.PastImport) error {
	var confirmed bool
	for _, c := range s.candidates {
		if c.ID != before.ID {
			continue
		}
		c.probes = slices.DeleteFunc(c.probes, func(p *probe) bool { return p.Imported })
		v := s.judge(c)
		if v.shift != 0 {
			return j.errShifted(c, v.shift)
		}
		confirmed = v.wordHits > 1 && v.hits > v.misses
	}
	if before.Timezone == j.view.Zone.String() {
		return nil
	}
	return j.correctZone(ctx, before, confirmed)
}

// checkFit looks for signs that the file is not of the chat that was asked for, or not in its zone.
func (j *job) checkFit(s *survey) error {
	for _, c := range s.candidates {
		switch v := s.judge(c); {
		case v.shift != 0:
			return j.errShifted(c, v.shift)
		case v.wordHits == 0 && v.misses >= maxMisses:
			return refuse("the file has none of the messages that %q has in the same period", c.Name).
				WithHint("Check --into, --date-order and --timezone. Nothing was changed.")
		case v.wordHits > 1:
			return nil
		case v.hits == 0 && v.misses > 0:
			j.result.warn("The file has none of the messages that the chat already had in the same period.")
		}
	}
	return j.checkKind()
}

func (j *job) errShifted(c *candidate, minutes int64) error {
	direction := "later"
	if minutes < 0 {
		direction, minutes = "earlier", -minutes
	}
	amount := strings.TrimSuffix(strings.TrimSuffix((time.Duration(minutes)*time.Minute).String(), "0s"), "h0m")
	if minutes%60 == 0 {
		amount += "h"
	}
	hint := "Give --timezone the zone that the phone was in when it exported."
	if !slices.ContainsFunc(c.probes, func(p *probe) bool { return p.isShifted() && !p.Imported }) {
		hint += " If this one is right, the chat's earlier file was read in a wrong zone: first import that again with --timezone."
	}
	return refuse("read in the time zone %s, the file has messages of %q %s %s than the archive does, and would double them", j.view.Zone, c.Name, amount, direction).
		WithHint("%s Nothing was changed.", hint)
}

// choose picks the imported chat that the file overlaps best, if any.
func (j *job) choose(s *survey, chats []archive.Destination) error {
	var best verdict
	var chosen *candidate
	for _, c := range s.candidates {
		v := s.judge(c)
		better := chosen == nil || cmp.Or(cmp.Compare(max(best.shift, -best.shift), max(v.shift, -v.shift)), v.hits-best.hits) > 0
		if better && j.isSameChat(s, c, v) {
			best, chosen = v, c
		}
	}
	switch {
	case chosen == nil:
		name := text.Fold(j.chatName())
		if i := slices.IndexFunc(chats, func(chat archive.Destination) bool { return text.Fold(chat.Name) == name }); i >= 0 {
			j.result.warn("Another imported chat (%s) has this name, and the file does not overlap it. They were kept apart; --into adds a file to a chat that it does not overlap.", chats[i].ID)
		}
	case best.shift != 0:
		return j.errShifted(chosen, best.shift)
	default:
		j.destination = chosen.Destination
	}
	return nil
}

// isSameChat is satisfied by the words of two people. Those of one may be a broadcast
// to many chats, so then nothing else may disagree.
func (j *job) isSameChat(s *survey, c *candidate, v verdict) bool {
	if len(v.hitters) > 1 && v.wordHits > 1 {
		return v.hits >= 3*v.misses
	}
	if j.isNamedOtherwise(c.Name) {
		return false
	}
	if v.hits == 0 {
		return v.notices > 0 && v.notices == len(c.probes) && len(j.file.Senders) == 0
	}
	for sender := range v.missers {
		if !v.hitters[sender] {
			return false
		}
	}
	isInside := func(minute int64) bool {
		return c.Extent.Start/60 < minute-v.shift && minute-v.shift < (c.Extent.Stop-1)/60
	}
	for name, heard := range s.voices {
		if !v.writers[name] && (isInside(heard[0]) || isInside(heard[1])) {
			return false
		}
	}
	return v.hits >= 9*v.misses && (v.shift == 0 || v.hits > 2)
}

// isNamedOtherwise reports whether the file is known to be of a chat with another name.
func (j *job) isNamedOtherwise(name string) bool {
	isSame := func(other string) bool { return text.Fold(other) == text.Fold(name) }
	return j.Name+j.file.ChatName != "" && !slices.ContainsFunc([]string{j.Name, j.file.ChatName, j.fallbackName()}, isSame)
}

// chatName is the name to give to the destination, or "" to leave it.
func (j *job) chatName() string {
	name := strings.TrimSpace(domain.Plain(j.Name))
	if j.destination.ID != "" {
		return name
	}
	return cmp.Or(name, j.file.ChatName, j.fallbackName())
}

// fallbackName lists the first people who wrote, other than the owner.
func (j *job) fallbackName() string {
	const most = 3
	var names []string
	for _, sender := range j.file.Senders {
		if len(names) == most {
			return strings.Join(names, ", ") + "…"
		}
		if sender.Name != cmp.Or(j.Me, j.file.Owner) {
			names = append(names, sender.Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), j.view.Language.Pick("Conversa importada", "Imported chat"))
}
