package chatfile

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"wamcp/domain/store/files"
)

// survey reads the whole text once, and fills in f.
func (f *File) survey(ctx context.Context, given DateOrder) error {
	text, err := f.source.openText()
	if err != nil {
		return err
	}
	defer text.Close()

	hash := sha256.New()
	scan := newScanner(f.checksums.record(io.TeeReader(files.WithContext(ctx, text), hash)))
	var read interpreter
	seen := census{positions: map[string]int{}}
	dates := newDateEvidence(f.zone)
	for scan.next() {
		found := read.interpret(scan.record)
		seen.add(scan.record.stamp.shape, &found)
		if err := dates.add(scan.record.stamp, &found); err != nil {
			return err
		}
	}
	if scan.err != nil {
		return scan.err
	}
	if len(seen.senders) == 0 && !seen.knownNotice {
		return errNotExport("its lines have dates but no senders")
	}
	chosen, evidence, err := dates.settle(given, seen.portuguesePhone())
	if err != nil {
		return err
	}
	fileHash, err := f.source.fileHash(ctx, hash.Sum(nil))
	if err != nil {
		return err
	}

	var labelledName string
	if read.chatLabel != nil {
		labelledName = read.chatLabel.name
		if seen.dropGroupLabel(read.chatLabel) {
			f.groupLabel = labelledName
		}
	}
	from, through := chosen.course.span(chosen.latest)
	f.Summary = Summary{
		ChatName:      cmp.Or(f.source.chatName(), labelledName, seen.groupName),
		SHA256:        hex.EncodeToString(fileHash),
		DateOrder:     chosen.order,
		DateEvidence:  evidence,
		HasSeconds:    !seen.minutesOnly,
		Count:         chosen.entries,
		First:         chosen.clock.local(chosen.first),
		Last:          chosen.clock.local(chosen.last),
		Earliest:      chosen.clock.local(chosen.earliest),
		Latest:        chosen.clock.local(chosen.latest),
		From:          chosen.clock.local(from),
		Through:       chosen.clock.local(through),
		NamesFiles:    seen.namesFiles,
		Senders:       seen.senders,
		Owner:         seen.owner(),
		Group:         seen.groupNotice || f.groupLabel != "" || len(seen.senders) > 2,
		SkippedLines:  scan.skippedLines,
		QuotedEntries: scan.quotedEntries,
		Leaps:         chosen.course.leaps,
		LeapLine:      chosen.course.leapLine,
	}
	return nil
}
