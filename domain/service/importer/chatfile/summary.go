package chatfile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"

	"wamcp/domain"
	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/files"
)

// A survey is what one reading of the whole text finds.
type survey struct {
	blocks  *blockReader
	scan    *scanner
	parser  entryParser
	facts   chatFacts
	dates   dateEvidence
	names   *longNameSurvey
	markers markerSurvey
	hash    []byte
}

func (f *File) survey(ctx context.Context, opts source.Options) (*survey, error) {
	text, err := f.storage.openText()
	if err != nil {
		return nil, err
	}
	defer text.Close()

	hash := sha256.New()
	s := &survey{
		blocks:  &blockReader{text: io.TeeReader(files.WithContext(ctx, text), hash), recording: true},
		parser:  entryParser{dialect: f.dialect},
		facts:   chatFacts{positions: map[string]int{}},
		dates:   newDateEvidence(f.zone),
		names:   newLongNameSurvey(f.storage.chatName, opts),
		markers: markerSurvey{held: f.storage.held, sure: map[string]int{}, likely: map[string]int{}},
	}
	s.scan = newScanner(s.blocks)
	s.scan.longNames = f.dialect.longNames
	for name := range f.storage.held {
		f.storage.held[name] = false
	}
	for s.scan.next() {
		r := s.scan.record
		found := s.parser.parse(r)
		s.facts.add(r.timestamp.layout, &found)
		s.names.add(r)
		s.markers.add(r, &found)
		f.storage.held.claim(found.Attachment)
		if err := s.dates.add(r.timestamp, &found); err != nil {
			return nil, err
		}
	}
	s.hash = hash.Sum(nil)
	return s, s.scan.err
}

// learnDialect surveys the text, and again after each thing that it learns about how to read it. Most files teach it nothing.
func (f *File) learnDialect(ctx context.Context, opts source.Options) (*survey, error) {
	s, err := f.survey(ctx, opts)
	if err != nil {
		return nil, err
	}
	if names, guessed := s.names.names(); len(names) > 0 {
		f.dialect.longNames = indexLongNames(names)
		if len(guessed) > 0 {
			f.warn(len(guessed), "%d name(s) with a colon, such as %q, were read as one name, since no message of %q starts otherwise.",
				guessed[0], source.Head(guessed[0]))
		}
		if s, err = f.survey(ctx, opts); err != nil {
			return nil, err
		}
	}
	if f.dialect.fileMarker = s.markers.wording(s.facts.knownNotice || s.facts.portuguese || f.storage.hasKnownTitle); f.dialect.fileMarker != "" {
		return f.survey(ctx, opts)
	}
	return s, nil
}

// summarise reads the whole text, and fills in f.
func (f *File) summarise(ctx context.Context, opts source.Options) error {
	s, err := f.learnDialect(ctx, opts)
	if err != nil {
		return err
	}
	facts, scan, parser := &s.facts, s.scan, &s.parser
	if len(facts.senders) == 0 && !facts.knownNotice {
		return errNotExport("its lines have dates but no senders")
	}
	chosen, evidence, err := s.dates.choose(opts, facts.portuguesePhone())
	if err != nil {
		return err
	}
	fileHash := s.hash
	if f.storage.isZip {
		if fileHash, _, err = files.Hash(io.Discard, files.WithContext(ctx, io.NewSectionReader(f.storage, 0, f.storage.size))); err != nil {
			return err
		}
	}

	f.checksums = s.blocks.sums
	var labelledName string
	if parser.chatLabel != nil {
		labelledName = parser.chatLabel.name
		if facts.dropGroupLabel(parser.chatLabel) {
			f.dialect.groupLabel = labelledName
		}
	}
	from, through := chosen.timeline.span(chosen.latest)
	f.Summary = source.Summary{
		ChatName:       cmp.Or(f.dialect.longNames.spell(f.storage.chatName), labelledName, facts.groupName),
		SHA256:         hex.EncodeToString(fileHash),
		DateOrder:      chosen.order,
		DateEvidence:   evidence,
		HasSeconds:     !facts.minutesOnly,
		Count:          chosen.entries,
		Earliest:       chosen.clock.local(chosen.earliest),
		Latest:         chosen.clock.local(chosen.latest),
		From:           chosen.clock.local(from),
		Through:        chosen.clock.local(through),
		HasAttachments: facts.hasAttachments,
		Senders:        facts.senders,
		Owner:          facts.owner(),
		Group:          facts.groupNotice || f.dialect.groupLabel != "" || len(facts.senders) > 2,
		Warnings:       f.Warnings,
	}
	unclaimed, examples := f.storage.held.unclaimed()
	f.warn(unclaimed, "%d file(s) in the export belong to no message, and were not imported: %s.", examples)
	f.warn(scan.skippedLines, "%d line(s) before the first message were skipped.")
	f.warn(scan.quotedEntries, "%d line(s) look like messages in another format, and were kept as part of the message above. "+
		"If the file joins several exports, import each on its own.")
	f.warn(chosen.timeline.jumps, "The dates go back by more than a day %d time(s), first on line %d. "+
		"A dated line that somebody pasted into a message there has become an entry of its own.", chosen.timeline.jumpLine)
	return nil
}

// warn adds a warning about n things, unless there are none.
func (f *File) warn(n int, format string, args ...any) {
	if n > 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf(format, append([]any{n}, args...)...))
	}
}

// chatFacts gathers what the entries say about the chat and its people.
type chatFacts struct {
	senders   []source.Sender
	positions map[string]int // in senders
	// webOwner is the "You" of an export from the web.
	webOwner string
	// deleters holds up to two senders of "You deleted this message".
	deleters  []string
	groupName string

	knownNotice, groupNotice   bool
	portuguese, hasAttachments bool
	twelveHour, minutesOnly    bool
}

func (c *chatFacts) add(l layout, found *parsedEntry) {
	c.portuguese = c.portuguese || found.portuguese
	c.hasAttachments = c.hasAttachments || found.Attachment != ""
	c.twelveHour = c.twelveHour || l.twelveHour
	c.minutesOnly = c.minutesOnly || !l.seconds
	if found.Type == domain.SystemMessage {
		c.knownNotice = c.knownNotice || found.notice.words != nil
		c.groupNotice = c.groupNotice || found.notice.group
		if found.notice.namesGroup {
			c.groupName = cmp.Or(lastQuoted(found.Text), c.groupName)
		}
		return
	}
	name := found.SenderName
	position, seen := c.positions[name]
	found.senderSeen = seen
	if !seen {
		position = len(c.senders)
		c.positions[name] = position
		c.senders = append(c.senders, source.Sender{Name: name})
		if l.frame == bracketFrame && (name == "Você" || name == "You" || name == "Tú") {
			c.webOwner = name
		}
	}
	c.senders[position].Messages++
	if found.byOwner && len(c.deleters) < 2 && !slices.Contains(c.deleters, name) {
		c.deleters = append(c.deleters, name)
	}
}

// owner is the sender who made the export. It is empty where markers point to two senders, since anybody can type a marker.
func (c *chatFacts) owner() string {
	if c.webOwner == "" && len(c.deleters) == 1 {
		return c.deleters[0]
	}
	return c.webOwner
}

// portuguesePhone reports whether the export came from a phone set to Portuguese. That excludes the web and phones
// set to the United States, which write the month first in any language. Both use a 12-hour clock.
func (c *chatFacts) portuguesePhone() bool { return c.portuguese && !c.twelveHour && c.webOwner == "" }

// dropGroupLabel reports whether the chat's label is a group's name: it typed nothing, and two others
// wrote. What was counted as its messages is then notices in words that are not known here.
func (c *chatFacts) dropGroupLabel(chat *label) bool {
	others := slices.DeleteFunc(slices.Clone(c.senders), func(s source.Sender) bool { return s.Name == chat.name })
	if chat.typed || len(others) < 2 {
		return false
	}
	c.senders = others
	return true
}
