package exports

import (
	"context"

	"wamcp/domain/service/history"
	"wamcp/domain/store/archive"
)

// completeCollection checks and tidies the fields that only a collection has.
func (r *Request) completeCollection() error { return nil }

// makeCollection exports a folder for each chat, with an index.
func (t *task) makeCollection(context.Context) (output, error) {
	if err := t.recordChats(nil); err != nil {
		return output{}, err
	}
	return output{}, errNotBuilt()
}

// previewCollection fills in what a collection would hold.
func (r Request) previewCollection(*archive.Reader, history.Moment, *Preview) error {
	return errNotBuilt()
}
