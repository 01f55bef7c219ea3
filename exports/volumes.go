package exports

import (
	"context"
	"io"
	"os"
	"slices"

	"wamcp/domain"
	"wamcp/domain/jobs"
	"wamcp/domain/store/archive"
)

const (
	megabyte = 1_000_000
	// volumePictures is the most pictures in one PDF, which is built in memory.
	volumePictures = 400
	maxVolumes     = 999
)

// volumeWriter splits the selected messages into volumes.
type volumeWriter struct {
	*task
	format   FormatInfo
	reader   *archive.Reader
	selected selection
	whole    document
	// pictures has the index of each message with a picture, in order.
	pictures []int
	// reported is the highest count that progress has shown.
	reported int
}

// writeAll writes the documents. A volume's size is known only once it is written, so one that comes
// out too large is written again with fewer messages.
func (v *volumeWriter) writeAll(ctx context.Context) (files []File, err error) {
	most := v.format.volumeSize
	limit := int64(v.MaxPartMB * megabyte)
	if limit > 0 {
		limit = max(1, limit-v.signatureRoom())
	}
	for done, guess := 0, most; done < v.selected.count() || len(files) == 0; {
		if len(files) == maxVolumes {
			return nil, domain.Errorf(domain.TooLarge, "the export would have more than %d volumes", maxVolumes).WithHint("Raise max_part_mb, or export a shorter period.")
		}
		count := min(guess, v.selected.count()-done)
		if next, _ := slices.BinarySearch(v.pictures, done); next+volumePictures < len(v.pictures) {
			count = min(count, v.pictures[next+volumePictures]-done)
		}
		file, err := v.write(ctx, len(files)+1, done, count)
		if err != nil {
			return nil, err
		}
		if limit > 0 {
			guess = max(1, int(min(float64(min(most, v.selected.count())), 0.95*float64(count)*float64(limit)/float64(file.Bytes))))
		}
		if limit == 0 || file.Bytes <= limit {
			if file, err = v.sign(ctx, file); err != nil {
				return nil, err
			}
			files = append(files, file)
			done += count
			continue
		}
		if count <= 1 {
			return nil, domain.Errorf(domain.TooLarge, "a volume with nothing but message %d takes %d bytes, which is more than max_part_mb", done+1, file.Bytes+v.signatureRoom()).
				WithHint("Raise max_part_mb.")
		}
		if err := os.Remove(v.folder.path(file.Path)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// write makes one volume, and lists its messages in the contents.
func (v *volumeWriter) write(ctx context.Context, number, skip, count int) (File, error) {
	doc := v.whole
	doc.head.MessageCount = count
	total := v.selected.count()
	doc.entries = func(yield func(*domain.Entry, error) bool) {
		for e, err := range v.selected.entries(v.reader, skip, count) {
			if err != nil {
				yield(nil, err)
				return
			}
			if n := e.Number - 1; n%500 == 0 && n >= v.reported { // progress never goes back when a volume is written again
				v.reported = n
				v.report(jobs.Progress{Stage: StageWriting, Messages: n, Total: total})
			}
			v.contents.add(string(e.ID))
			v.contents.add(string(e.ReplyTo))
			original := doc.originals[e.ID]
			e.File, e.FileMissing, e.TranscriptSkipped = original.Path, original.absence, v.transcripts[e.ID]
			if !yield(e, nil) {
				return
			}
		}
	}
	if count < total {
		doc.head.Volume = &domain.Volume{Number: number, First: skip + 1, Last: skip + count, Total: total}
	}
	doc.head.Seals.Document = doc.name() + doc.extension
	shown, err := v.redact(v.reader, doc)
	if err != nil {
		return File{}, err
	}
	return v.folder.create(doc.name()+doc.extension, func(w io.Writer) error { return v.format.write(ctx, w, shown) })
}
