package exports

import "context"

// pack adds the zip to t.folder and t.result, if that was asked for.
func (t *task) pack(context.Context) error {
	if t.Zip {
		return errNotBuilt()
	}
	return nil
}
