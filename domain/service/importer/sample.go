package importer

import (
	"maps"
	"slices"

	"wamcp/domain/dedup"
	"wamcp/domain/store/archive"
)

// probe is a sampled message of a chat, and what the file shows of it.
type probe struct {
	dedup.Fingerprint
	// found is set if the file has it in its minute, and changed if it has an edit, a deletion or a placeholder there.
	found, changed bool
	// nearCopies counts its copies at other times nearby, and shift is the minutes to the last of them.
	nearCopies int
	shift      int64
	// senderName is who the file says wrote the copy.
	senderName string
}

func (p *probe) isShifted() bool {
	return !p.found && p.Class == dedup.ClassWords && p.nearCopies == 1 && p.shift%dedup.ZoneStep == 0
}

// candidate is a chat that the file may belong to.
type candidate struct {
	archive.Destination
	probes []*probe
}

// sampler checks samples of any number of chats against the file, in one pass over it.
type sampler struct {
	candidates []*candidate
	byHash     map[int64][]*probe
	byMinute   map[int64][]*probe
	// active has the first and last minutes of each sender.
	active map[string]minuteRange
	// first and last are the file's first and last messages, by time and then by position.
	first, last dedup.Fingerprint
}

type minuteRange struct{ first, last int64 }

func newSampler(r *archive.Reader, chats []archive.Destination, span archive.Span) *sampler {
	s := &sampler{byHash: map[int64][]*probe{}, byMinute: map[int64][]*probe{}, active: map[string]minuteRange{}}
	for _, chat := range chats {
		if chat.Extent.Start >= span.Stop+dedup.MaxShift*60 || chat.Extent.Stop <= span.Start-dedup.MaxShift*60 {
			continue
		}
		c := &candidate{Destination: chat}
		for _, fingerprint := range sample(r, chat, span) {
			p := &probe{Fingerprint: fingerprint}
			c.probes = append(c.probes, p)
			s.byMinute[p.Minute()] = append(s.byMinute[p.Minute()], p)
			if p.Class == dedup.ClassWords {
				s.byHash[p.Hash] = append(s.byHash[p.Hash], p)
			}
		}
		s.candidates = append(s.candidates, c)
	}
	return s
}

// sample takes messages from all over the stretch that a chat shares with a span,
// and from where the span would start in other time zones.
func sample(r *archive.Reader, chat archive.Destination, span archive.Span) []dedup.Fingerprint {
	const steps, run, hours = 12, 12, 12
	start, stop := max(chat.Extent.Start, span.Start/60*60), min(chat.Extent.Stop, span.Stop)
	fingerprints := r.Sample(chat.Party, stop, -run)
	for step := range int64(steps) {
		fingerprints = append(fingerprints, r.Sample(chat.Party, start+max(stop-start, 0)*step/steps, run)...)
	}
	for hour := int64(-hours); hour <= hours; hour++ {
		fingerprints = append(fingerprints, r.Sample(chat.Party, span.Start+hour*3600, run/2)...)
	}
	slices.SortFunc(fingerprints, byPosition)
	return slices.DeleteFunc(slices.Compact(fingerprints), func(fp dedup.Fingerprint) bool { return fp.Edited || fp.Deleted })
}

// add compares an entry of the file with the probes.
func (s *sampler) add(sender string, fp dedup.Fingerprint) {
	minute := fp.Minute()
	if sender != "" {
		if len(s.active) == 0 || fp.Second < s.first.Second {
			s.first = fp
		}
		if fp.Second >= s.last.Second {
			s.last = fp
		}
		seen, known := s.active[sender]
		if !known {
			seen.first = minute
		}
		s.active[sender] = minuteRange{min(seen.first, minute), max(seen.last, minute)}
	}
	for _, p := range s.byMinute[minute] {
		if !p.found && p.resembles(&fp) {
			p.found = true
			p.senderName = sender
		}
		p.changed = p.changed || fp.Edited || fp.Deleted || fp.Missing
	}
	for _, p := range s.byHash[fp.Hash] {
		if shift := minute - p.Minute(); shift != 0 && max(shift, -shift) <= dedup.MaxShift {
			p.nearCopies++
			p.shift = shift
			if !p.found {
				p.senderName = sender
			}
		}
	}
}

func (p *probe) resembles(fp *dedup.Fingerprint) bool {
	if dedup.SpelledAlike(fp, &p.Fingerprint) {
		return true
	}
	if p.Class == dedup.ClassNotice {
		return p.Hash == fp.Hash && p.Text == fp.Text
	}
	return p.Hash == fp.Hash || p.Head != 0 && p.Head == fp.Head
}

// score is how well a chat agrees with the file.
type score struct {
	// hits are the sampled messages that the file has, and misses those that it should have and does not.
	hits, misses int
	// wordHits are the hits with words, which unlike "<Media omitted>" tell one chat from another.
	wordHits int
	notices  int
	// hitSenders and missSenders are the senders of each.
	hitSenders, missSenders map[dedup.Party]bool
	// hitNames are the file's names for the hitSenders.
	hitNames map[string]bool
	// shift, if not 0, is the minutes by which the file puts many of the hits later.
	shift int64
}

// score compares a chat with the file at its likeliest shift if that fits, and otherwise at none.
func (s *sampler) score(c *candidate) score {
	if shift := c.likeliestShift(); shift != 0 {
		if fit := s.scoreAt(c, shift); fit.hits >= fit.misses {
			return fit
		}
	}
	return s.scoreAt(c, 0)
}

// likeliestShift returns the best supported shift, or 0. It requires more evidence where other messages
// are at the right time, as when only one of two zones has summer time.
func (c *candidate) likeliestShift() int64 {
	weights, needed := map[int64]int{}, 2
	for _, p := range c.probes {
		if p.isShifted() {
			weights[p.shift] += p.Weight()
		} else if p.found && p.Class == dedup.ClassWords {
			needed = 6
		}
	}
	var best int64
	for _, shift := range slices.Sorted(maps.Keys(weights)) {
		if weights[shift] >= needed {
			best, needed = shift, weights[shift]+1
		}
	}
	return best
}

func (s *sampler) scoreAt(c *candidate, shift int64) score {
	fit := score{shift: shift, hitSenders: map[dedup.Party]bool{}, missSenders: map[dedup.Party]bool{}, hitNames: map[string]bool{}}
	// An export can start or end within a minute, but then with a message that the chat has.
	first, last := s.first.Minute(), s.last.Minute()
	if c.holds(&s.first, shift) {
		first++
	}
	if c.holds(&s.last, shift) {
		last--
	}
	for _, p := range c.probes {
		switch minute := p.Minute() + shift; {
		case p.Class == dedup.ClassNotice && p.senderName != "": // a message that was taken for a notice
			fit.hits++
			fit.hitNames[p.senderName] = true
		case p.Class == dedup.ClassNotice:
			if p.found {
				fit.notices++
			}
		case p.found, shift != 0 && p.isShifted() && p.shift == shift:
			fit.hits++
			fit.hitSenders[p.Sender] = true
			fit.hitNames[p.senderName] = true
			if p.Class == dedup.ClassWords {
				fit.wordHits++
			}
		case p.changed, p.Missing, minute < first, minute > last, shift != 0 && (p.Class != dedup.ClassWords || p.nearCopies > 1):
		default:
			fit.misses++
			fit.missSenders[p.Sender] = true
		}
	}
	return fit
}

func (c *candidate) holds(fp *dedup.Fingerprint, shift int64) bool {
	return slices.ContainsFunc(c.probes, func(p *probe) bool { return p.Minute()+shift == fp.Minute() && p.resembles(fp) })
}
