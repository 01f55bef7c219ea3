package chatfile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"wamcp/domain/service/importer/source"
	"wamcp/domain/store/files"
)

// summarise reads the whole text once, and fills in f.
func (f *File) summarise(ctx context.Context, given source.DateOrder) error {
	text, err := f.storage.openText()
	if err != nil {
		return err
	}
	defer text.Close()

	hash := sha256.New()
	scan := newScanner(f.checksums.record(io.TeeReader(files.WithContext(ctx, text), hash)))
	var parser entryParser
	facts := chatFacts{positions: map[string]int{}}
	dates := newDateEvidence(f.zone)
	for scan.next() {
		found := parser.parse(scan.record)
		facts.add(scan.record.timestamp.layout, &found)
		if err := dates.add(scan.record.timestamp, &found); err != nil {
			return err
		}
	}
	if scan.err != nil {
		return scan.err
	}
	if len(facts.senders) == 0 && !facts.knownNotice {
		return errNotExport("its lines have dates but no senders")
	}
	chosen, evidence, err := dates.choose(given, facts.portuguesePhone())
	if err != nil {
		return err
	}
	fileHash, err := f.storage.fileHash(ctx, hash.Sum(nil))
	if err != nil {
		return err
	}

	var labelledName string
	if parser.chatLabel != nil {
		labelledName = parser.chatLabel.name
		if facts.dropGroupLabel(parser.chatLabel) {
			f.groupLabel = labelledName
		}
	}
	from, through := chosen.timeline.span(chosen.latest)
	f.Summary = source.Summary{
		ChatName:       cmp.Or(f.storage.chatName(), labelledName, facts.groupName),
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
		Group:          facts.groupNotice || f.groupLabel != "" || len(facts.senders) > 2,
	}
	if n := scan.skippedLines; n > 0 {
		f.warn("%d line(s) before the first message were skipped.", n)
	}
	if n := scan.quotedEntries; n > 0 {
		f.warn("%d line(s) look like messages in another format, and were kept as part of the message above. If the file joins several exports, import each on its own.", n)
	}
	if n := chosen.timeline.jumps; n > 0 {
		f.warn("The dates go back by more than a day %d time(s), first on line %d. A dated line that somebody pasted into a message there has become an entry of its own.", n, chosen.timeline.jumpLine)
	}
	return nil
}

func (f *File) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}
