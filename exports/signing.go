package exports

import "context"

// signatureRoom is how many bytes a volume leaves for its signature.
func (t *task) signatureRoom() int64 { return 0 }

// sign signs a volume that is in t.folder, if that was asked for.
func (t *task) sign(_ context.Context, volume File) (File, error) {
	if t.Sign {
		return File{}, errNotBuilt()
	}
	return volume, nil
}
