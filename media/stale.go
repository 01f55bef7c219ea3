package media

import (
	"context"

	"wamcp/domain"
	"wamcp/media/extract"
)

// isUpToDate reports whether reading the file again would give nothing better.
func isUpToDate(ctx context.Context, reading *domain.Reading, language string) bool {
	switch {
	case reading == nil:
		return false
	case reading.Language == "":
		return len(reading.Scans) == 0 || extract.CheckOCR(ctx, language) != nil
	}
	return language == "" || language == reading.Language
}
