package exports

import (
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"wamcp/domain"
)

// missingSuffix follows a document's name in that of its list of missing attachments.
const missingSuffix = ".missing.csv"

// bundle is what the attachments add to an export.
type bundle struct {
	count domain.Originals
	// files starts with the list of what is missing, if anything is.
	files    []File
	pictures []int
}

// settle makes o agree with the messages that are being written, since some may have come or been deleted meanwhile.
func (o *originals) settle(f folder, present []attached, listName string) (b bundle, err error) {
	fetched := o.byMessage
	o.byMessage = map[domain.MessageID]original{}
	for _, a := range present {
		got, known := fetched[a.id]
		if !known {
			got.absence = domain.AbsentNotFetched
		}
		delete(fetched, a.id)
		if o.byMessage[a.id] = got; got.absence == "" {
			b.files = append(b.files, got.File)
		}
		if got.preview != "" {
			b.pictures = append(b.pictures, a.place)
		}
	}
	for _, stale := range fetched {
		if stale.Path != "" {
			if err := os.Remove(f.path(stale.Path)); err != nil {
				return b, err
			}
		}
	}
	if b.count = (domain.Originals{Included: len(b.files), Missing: len(present) - len(b.files)}); b.count.Missing == 0 {
		return b, nil
	}
	list, err := f.create(listName, func(w io.Writer) error { return o.listMissing(w, present) })
	b.files = slices.Insert(b.files, 0, list)
	return b, err
}

func (o *originals) listMissing(w io.Writer, all []attached) error {
	table, err := newSheet(w, "number", "time", "type", "message_id", "reason", "detail")
	for _, a := range all {
		if got := o.of(a.id); got.absence != "" && err == nil {
			err = table.add(strconv.Itoa(a.place+1), a.time.Format(time.RFC3339), string(a.kind), string(a.id), string(got.absence), got.detail)
		}
	}
	if err != nil {
		return err
	}
	return table.end()
}
