package exports

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"wamcp/domain"
)

// MaxReadBytes is the largest file that [Service.Read] returns.
const MaxReadBytes = 5 * megabyte

// Read returns one of the files that an export's result lists, by its name, if it is as it was written.
func (s *Service) Read(ctx context.Context, id domain.ExportID, name string) ([]byte, error) {
	report, err := s.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(report.Files, func(f File) bool { return filepath.Base(f.Path) == name })
	if i < 0 {
		return nil, domain.Errorf(domain.NotFound, "the export lists no file of that name").WithRemedy(ListFiles)
	}
	file := report.Files[i]
	if file.Bytes > MaxReadBytes {
		return nil, domain.Errorf(domain.TooLarge, "the file has %d bytes, and the limit is %d", file.Bytes, MaxReadBytes).
			WithHint("Open it at %s, or export again with max_part_mb.", file.Path)
	}
	var content bytes.Buffer
	err = copyChecked(&content, file.Path, file.SHA256)
	return content.Bytes(), err
}
