package doctor

import (
	"context"
	"strings"

	"wamcp/domain"
	"wamcp/media/extract"
)

// processors lists the ways of reading attachments. All are optional, so none fails.
func processors(ctx context.Context, s Subject) (checks []Check) {
	available, err := s.Media.Processors(ctx)
	if err != nil {
		return []Check{broken("processors", err, "")}
	}
	for _, p := range available.List() {
		note := say(p.Note.Advice)
		check := Check{p.Name, Warn, "optional, and not there; it reads " + p.Reads, note}
		if p.Available {
			check = ok(p.Name, "%s", strings.TrimSpace("reads "+p.Reads+". "+note))
		}
		if p.Available && p.Name == "tesseract" {
			if err := extract.CheckOCR(ctx, ""); err != nil {
				check = Check{p.Name, Warn, err.Error(), domain.AsError(err).Hint}
			}
		}
		checks = append(checks, check)
	}
	return checks
}
