package uploads

import (
	"os"

	"wamcp/domain"
	"wamcp/domain/store/files"
)

// Discard deletes an upload's file and name, if it still has them. An empty record stays, so that its link stays spent.
func (f Folder) Discard(id domain.UploadID) error {
	if _, err := os.Stat(f.path(id, dataFile)); os.IsNotExist(err) {
		return nil
	}
	if err := files.WriteJSON(f.path(id, recordFile), record{Version: formatVersion, Upload: Upload{ID: id}}); err != nil {
		return err
	}
	return os.Remove(f.path(id, dataFile))
}
