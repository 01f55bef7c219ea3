package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/domain/dedup"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/archive"
	"wamcp/domain/text"
)

// maxMisses is the number of sampled messages at which a file that has none of them is refused.
const maxMisses = 20

// chooseDestination decides which chat the file goes into. This first pass also copies the attachments.
func (imp *chatImport) chooseDestination(ctx context.Context) error {
	var chats []archive.Destination
	var past []archive.PastImport
	var s *sampler
	err := imp.Gate.ReadUnrestricted(ctx, func(r *archive.Reader) (err error) {
		if chats, err = imp.eligible(r); err == nil {
			past = r.ImportsOf(imp.file.SHA256)
			s = newSampler(r, chats, imp.span)
		}
		return err
	})
	if err != nil {
		return err
	}
	before, err := imp.findRepeat(chats, past)
	if err != nil {
		return err
	}
	if len(s.candidates) > 0 || imp.file.HasAttachments {
		err = imp.each(ctx, Reading, func(_ int64, e *entry) error {
			if len(s.candidates) > 0 {
				s.add(e.Label, e.fingerprint())
			}
			return nil
		})
	}
	switch {
	case err != nil:
		return err
	case before != nil:
		imp.destination = before.Destination
		return imp.checkRepeat(ctx, s, *before)
	case imp.Into != "":
		imp.destination = chats[0]
		return imp.checkFit(s)
	}
	return imp.chooseBest(s, chats)
}

// eligible lists the chat that was asked for, or else the imported chats from the same person: the owner, or the file's sender.
func (imp *chatImport) eligible(r *archive.Reader) ([]archive.Destination, error) {
	if imp.Into == "" {
		return r.ImportedChats(imp.from), nil
	}
	chat, err := r.Chat(imp.Into)
	switch {
	case err != nil:
		return nil, err
	case chat.Kind != domain.DirectChat && chat.Kind != domain.GroupChat:
		return nil, refuse("%q is a %s, and only direct chats and groups can be exported", chat.Name, chat.Kind).WithRemedy(CheckInto)
	case chat.Kind == domain.DirectChat && !chat.Imported && len(imp.file.Senders) > 2:
		return nil, refuse("the file has %d senders, and %q is a direct chat", len(imp.file.Senders), chat.Name).WithRemedy(CheckInto)
	}
	destination, err := r.Destination(chat.ID)
	if destination.Received {
		return nil, refuse("%q is made of files that somebody sent, whose word must not be mixed with yours", chat.Name).WithRemedy(CheckInto)
	}
	return []archive.Destination{destination}, err
}

// findRepeat returns the earlier import of the same bytes into one of chats, if any.
func (imp *chatImport) findRepeat(chats []archive.Destination, past []archive.PastImport) (before *archive.PastImport, err error) {
	for _, p := range past {
		switch {
		case !slices.ContainsFunc(chats, func(chat archive.Destination) bool { return chat.ID == p.ID }):
			imp.result.warn("This file was also imported into %q (%s), so searches across chats find its messages twice.", p.Name, p.ID)
		case p.Timezone == imp.rules.Zone.String() && !imp.startsAs(p):
			return nil, imp.errOtherDateOrder(p)
		case before == nil:
			before = &p
		}
	}
	return before, nil
}

// startsAs reports whether the file starts when an earlier import of it did. Another date order moves
// the start by weeks, while an entry that was taken for a notice may move it by hours.
func (imp *chatImport) startsAs(p archive.PastImport) bool {
	const week = 7 * 24 * 3600
	difference := p.Span.Start - imp.coveredSpan().Start
	return max(difference, -difference) < week
}

func (imp *chatImport) errOtherDateOrder(p archive.PastImport) error {
	return refuse("this file is already in %q, read in another date order; as %s its messages would be doubled", p.Name, imp.file.DateOrder).
		WithRemedy(RepeatDateOrder)
}

// checkRepeat compares a repeated import with what WhatsApp has since brought, and corrects the zone of the earlier one.
func (imp *chatImport) checkRepeat(ctx context.Context, s *sampler, before archive.PastImport) error {
	var confirmed bool
	for _, c := range s.candidates {
		if c.ID != before.ID {
			continue
		}
		c.probes = slices.DeleteFunc(c.probes, func(p *probe) bool { return p.Imported })
		fit := s.score(c)
		if fit.shift != 0 {
			return imp.errShifted(c, fit.shift)
		}
		confirmed = fit.wordHits > 1 && fit.hits > fit.misses
	}
	if before.Timezone == imp.rules.Zone.String() {
		return nil
	}
	return imp.correctZone(ctx, before, confirmed)
}

// checkFit looks for signs that the file is not of the chat that was asked for, or not in its zone.
func (imp *chatImport) checkFit(s *sampler) error {
	for _, c := range s.candidates {
		switch fit := s.score(c); {
		case fit.shift != 0:
			return imp.errShifted(c, fit.shift)
		case fit.wordHits == 0 && fit.misses >= maxMisses:
			return refuse("the file has none of the messages that %q has in the same period", c.Name).WithRemedy(CheckIntoAndTimes)
		case fit.wordHits > 1:
			return nil
		case fit.hits == 0 && fit.misses > 0:
			imp.result.warn("The file has none of the messages that the chat already had in the same period.")
		}
	}
	return imp.checkKind()
}

func (imp *chatImport) errShifted(c *candidate, minutes int64) error {
	direction := "later"
	if minutes < 0 {
		direction, minutes = "earlier", -minutes
	}
	amount := strings.TrimSuffix(strings.TrimSuffix((time.Duration(minutes)*time.Minute).String(), "0s"), "h0m")
	if minutes%60 == 0 {
		amount += "h"
	}
	remedy := GiveZone
	if !slices.ContainsFunc(c.probes, func(p *probe) bool { return p.isShifted() && !p.Imported }) {
		remedy = GiveEitherZone // no message from WhatsApp shows which file is wrong
	}
	return refuse("read in the time zone %s, the file has messages of %q %s %s than the archive does, and would double them",
		imp.rules.Zone, c.Name, amount, direction).
		WithRemedy(remedy)
}

// chooseBest picks the imported chat that the file overlaps best, if any.
func (imp *chatImport) chooseBest(s *sampler, chats []archive.Destination) error {
	var best score
	var chosen *candidate
	for _, c := range s.candidates {
		fit := s.score(c)
		better := chosen == nil || cmp.Or(cmp.Compare(max(best.shift, -best.shift), max(fit.shift, -fit.shift)), fit.hits-best.hits) > 0
		if better && imp.isSameChat(s, c, fit) {
			best, chosen = fit, c
		}
	}
	switch {
	case chosen == nil:
		name := text.Fold(imp.chatName())
		if i := slices.IndexFunc(chats, func(chat archive.Destination) bool { return text.Fold(chat.Name) == name }); i >= 0 {
			imp.result.warn("Another imported chat (%s) has this name, and the file does not overlap it. %s", chats[i].ID, say(imp.voice, KeptApart))
		}
	case best.shift != 0:
		return imp.errShifted(chosen, best.shift)
	default:
		imp.destination = chosen.Destination
	}
	return nil
}

// isSameChat reports whether the file is of a chat. Shared words of two people are enough. Those of one person
// may be a broadcast to many chats, so then nothing else may disagree.
func (imp *chatImport) isSameChat(s *sampler, c *candidate, fit score) bool {
	if len(fit.hitSenders) > 1 && fit.wordHits > 1 {
		return fit.hits >= 3*fit.misses
	}
	if imp.isNamedOtherwise(c.Name) {
		return false
	}
	if fit.hits == 0 {
		return fit.notices > 0 && fit.notices == len(c.probes) && len(imp.file.Senders) == 0
	}
	for sender := range fit.missSenders {
		if !fit.hitSenders[sender] {
			return false
		}
	}
	isInside := func(minute int64) bool {
		return c.Extent.Start/60 < minute-fit.shift && minute-fit.shift < (c.Extent.Stop-1)/60
	}
	for name, minutes := range s.active {
		if !fit.hitNames[name] && (isInside(minutes.first) || isInside(minutes.last)) {
			return false
		}
	}
	return fit.hits >= 9*fit.misses && (fit.shift == 0 || fit.hits > 2)
}

// isNamedOtherwise reports whether the file is known to be of a chat with another name.
func (imp *chatImport) isNamedOtherwise(name string) bool {
	// The name of a file cannot hold every colon that a chat's can.
	bare := func(name string) string {
		return strings.NewReplacer(":", "", "_", "", " ", "").Replace(text.Fold(name))
	}
	isSame := func(other string) bool { return bare(other) == bare(name) }
	return imp.Name+imp.file.ChatName != "" && !slices.ContainsFunc([]string{
		imp.Name, imp.file.ChatName, imp.fallbackName(), source.Head(imp.file.ChatName), imp.listSenders(source.Head),
	}, isSame)
}

// chatName is the name to give to the destination, or "" to leave it.
func (imp *chatImport) chatName() string {
	name := strings.TrimSpace(domain.Plain(imp.Name))
	if imp.destination.ID != "" {
		return name
	}
	return cmp.Or(name, imp.defaultName())
}

func (imp *chatImport) defaultName() string { return cmp.Or(imp.file.ChatName, imp.fallbackName()) }

// hasCutName reports whether the destination is named after labels that this file shows to have been cut at a colon.
func (imp *chatImport) hasCutName(labels []archive.Label) bool {
	var stored []string
	isCut := false
	for _, label := range labels {
		if label.ID == 0 {
			continue
		}
		if label.Person != dedup.Owner {
			stored = append(stored, label.Name)
		}
		continues := func(name string) bool { return name != label.Name && source.Head(name) == label.Name }
		isCut = isCut || continues(imp.file.ChatName) || slices.ContainsFunc(imp.file.Senders, func(s source.Sender) bool { return continues(s.Name) })
	}
	return isCut && imp.destination.Name == listNames(stored)
}

// fallbackName lists the first people who wrote, other than the owner.
func (imp *chatImport) fallbackName() string {
	return cmp.Or(imp.listSenders(func(name string) string { return name }), text.T(imp.rules.Language, "Imported chat"))
}

func (imp *chatImport) listSenders(spell func(name string) string) string {
	var names []string
	for _, sender := range imp.file.Senders {
		if sender.Name != cmp.Or(imp.Me, imp.file.Owner) {
			names = append(names, spell(sender.Name))
		}
	}
	return listNames(names)
}

func listNames(names []string) string {
	const most = 3
	if len(names) > most {
		return strings.Join(names[:most], ", ") + "…"
	}
	return strings.Join(names, ", ")
}
