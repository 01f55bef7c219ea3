package exports

import (
	"context"
	"io"
	"iter"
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
	// linkRoom is how many bytes of max_part_mb a volume leaves for the longer names that [FormatInfo.relink] may write.
	linkRoom   = 800
	maxVolumes = 999
	maxGlyphs  = 50
)

// binder parts a run of messages into volumes.
type binder struct {
	*task
	reader *archive.Reader
	run    archive.Range
	whole  document
	// pictures holds, in order, how many messages come before each picture.
	pictures []int
}

// bind writes the documents. A volume's size is known only once it is written, so one that comes
// out too large is written again with fewer messages.
func (b binder) bind(ctx context.Context) (files []File, err error) {
	most := b.Format.info().volumeSize
	limit := int64(b.MaxPartMB * megabyte)
	if limit > 0 && b.Format.info().relink != nil {
		limit -= linkRoom
	}
	for done, guess := 0, most; done < b.run.Count || len(files) == 0; {
		if len(files) == maxVolumes {
			return nil, domain.Errorf(domain.TooLarge, "the export would have more than %d volumes", maxVolumes).WithHint("Raise max_part_mb, or export a shorter period.")
		}
		count := min(guess, b.run.Count-done)
		if next, _ := slices.BinarySearch(b.pictures, done); next+volumePictures < len(b.pictures) {
			count = min(count, b.pictures[next+volumePictures]-done)
		}
		file, err := b.write(ctx, len(files)+1, done, count)
		if err != nil {
			return nil, err
		}
		if limit > 0 {
			guess = max(1, int(min(float64(min(most, b.run.Count)), 0.95*float64(count)*float64(limit)/float64(file.Bytes))))
		}
		if limit == 0 || file.Bytes <= limit {
			files, done = append(files, file), done+count
			continue
		}
		if count <= 1 {
			return nil, domain.Errorf(domain.TooLarge, "a volume with nothing but message %d takes %d bytes, which is more than max_part_mb", done+1, file.Bytes).
				WithHint("Raise max_part_mb.")
		}
		if err := os.Remove(b.folder.path(file.Path)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (b binder) write(ctx context.Context, number, skip, count int) (File, error) {
	doc := b.whole
	doc.head.MessageCount, doc.messages = count, b.reporting(b.reader.Stream(b.reader.Part(b.run, skip, count)), skip)
	if count < b.run.Count {
		doc.head.Volume = &domain.Volume{Number: number, First: skip + 1, Last: skip + count, Total: b.run.Count}
	}
	doc.onMissingGlyphs = func(glyphs []string) {
		all := slices.Compact(slices.Sorted(slices.Values(append(b.result.MissingGlyphs, glyphs...))))
		b.result.MissingGlyphs = all[:min(len(all), maxGlyphs)]
	}
	return b.folder.create(doc.name()+doc.extension, func(w io.Writer) error { return b.Format.info().write(ctx, w, doc) })
}

// reporting tells how far messages have been read, and never goes back when a volume is written again.
func (b binder) reporting(messages iter.Seq2[domain.Message, error], before int) iter.Seq2[domain.Message, error] {
	return func(yield func(domain.Message, error) bool) {
		n := before
		for m, err := range messages {
			if n%500 == 0 && n >= b.written {
				b.written = n
				b.report(jobs.Progress{Stage: stageWriting, Messages: n, Total: b.run.Count})
			}
			b.contents.addMessage(&m)
			if n++; !yield(m, err) {
				return
			}
		}
	}
}
