package importer

import (
	"cmp"
	"maps"
	"slices"

	"wamcp/domain/dedup"
	"wamcp/domain/store/archive"
)

// probe is a stored message, and what the file shows of it.
type probe struct {
	dedup.Fingerprint
	// found is set if the file has it in its minute, and excused if it has an edit or a deletion there.
	found, excused bool
	// echoes counts its copies at other times nearby, and shift is the minutes to the last of them.
	echoes int
	shift  int64
	// writer is who the file says wrote the copy.
	writer string
}

func (p *probe) isShifted() bool {
	return !p.found && p.Class == dedup.ClassWords && p.echoes == 1 && p.shift%dedup.ZoneStep == 0
}

// candidate is a chat that the file may belong to.
type candidate struct {
	archive.Destination
	probes []*probe
}

// survey checks samples of any number of chats against the file, in one pass over it.
type survey struct {
	span       archive.Span
	candidates []*candidate
	byHash     map[int64][]*probe
	byMinute   map[int64][]*probe
	// voices has the first and last minutes of each sender.
	voices map[string][2]int64
	// opening and closing are the file's first and last messages, by time and then by place.
	opening, closing dedup.Fingerprint
}

func newSurvey(r *archive.Reader, chats []archive.Destination, span archive.Span) *survey {
	s := &survey{span: span, byHash: map[int64][]*probe{}, byMinute: map[int64][]*probe{}, voices: map[string][2]int64{}}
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
	slices.SortFunc(fingerprints, func(a, b dedup.Fingerprint) int { return cmp.Compare(a.Position, b.Position) })
	return slices.DeleteFunc(slices.Compact(fingerprints), func(t dedup.Fingerprint) bool { return t.Edited || t.Deleted })
}

func (s *survey) add(sender string, t dedup.Fingerprint) {
	minute := t.Minute()
	if sender != "" {
		if len(s.voices) == 0 || t.Second < s.opening.Second {
			s.opening = t
		}
		if t.Second >= s.closing.Second {
			s.closing = t
		}
		heard, met := s.voices[sender]
		if !met {
			heard[0] = minute
		}
		s.voices[sender] = [2]int64{min(heard[0], minute), max(heard[1], minute)}
	}
	for _, p := range s.byMinute[minute] {
		if !p.found && p.resembles(&t) {
			p.found, p.writer = true, sender
		}
		p.excused = p.excused || t.Edited || t.Deleted
	}
	for _, p := range s.byHash[t.Hash] {
		if shift := minute - p.Minute(); shift != 0 && max(shift, -shift) <= dedup.MaxShift {
			if p.echoes, p.shift = p.echoes+1, shift; !p.found {
				p.writer = sender
			}
		}
	}
}

func (p *probe) resembles(t *dedup.Fingerprint) bool {
	if p.Class == dedup.ClassNotice {
		return p.Hash == t.Hash && p.Text == t.Text
	}
	return p.Hash == t.Hash || p.Head != 0 && p.Head == t.Head
}

// verdict is how well a chat agrees with the file.
type verdict struct {
	// hits are the sampled messages that the file has, and misses those that it should have and does not.
	hits, misses int
	// wordHits are the hits with words, which unlike "<Media omitted>" tell one chat from another.
	wordHits int
	notices  int
	// hitters and missers are the senders of each.
	hitters, missers map[dedup.Party]bool
	// writers are the file's names for the hitters.
	writers map[string]bool
	// shift, if not 0, is the minutes by which the file puts many of the hits later.
	shift int64
}

func (s *survey) judge(c *candidate) verdict {
	if shift := c.likeliestShift(); shift != 0 {
		if v := s.tally(c, shift); v.hits >= v.misses {
			return v
		}
	}
	return s.tally(c, 0)
}

// likeliestShift asks for more evidence where other messages are in their place, as when
// only one of two zones has summer time.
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

func (s *survey) tally(c *candidate, shift int64) verdict {
	v := verdict{shift: shift, hitters: map[dedup.Party]bool{}, missers: map[dedup.Party]bool{}, writers: map[string]bool{}}
	// An export can start or end within a minute, but then with a message that the chat has.
	first, last := s.opening.Minute(), s.closing.Minute()
	if c.holds(&s.opening, shift) {
		first++
	}
	if c.holds(&s.closing, shift) {
		last--
	}
	for _, p := range c.probes {
		switch minute := p.Minute() + shift; {
		case p.Class == dedup.ClassNotice:
			if p.found {
				v.notices++
			}
		case p.found, shift != 0 && p.isShifted() && p.shift == shift:
			v.hits, v.hitters[p.Sender], v.writers[p.writer] = v.hits+1, true, true
			if p.Class == dedup.ClassWords {
				v.wordHits++
			}
		case p.excused, minute < first, minute > last, shift != 0 && (p.Class != dedup.ClassWords || p.echoes > 1):
		default:
			v.misses, v.missers[p.Sender] = v.misses+1, true
		}
	}
	return v
}

func (c *candidate) holds(t *dedup.Fingerprint, shift int64) bool {
	return slices.ContainsFunc(c.probes, func(p *probe) bool { return p.Minute()+shift == t.Minute() && p.resembles(t) })
}
