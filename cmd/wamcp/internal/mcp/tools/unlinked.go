package tools

import (
	"context"
	"strings"

	"wamcp/cmd/wamcp/internal/remedy"
)

// explainNothing is the hint of an answer that found nothing. If that may be for want of a linked
// account, it starts by saying so, with the fix.
func (c call) explainNothing(ctx context.Context, hint string) string {
	report, err := c.Connection.Report(ctx)
	if err != nil || !report.NeedsPerson() {
		return hint
	}
	return strings.TrimSpace(remedy.Voice{Command: c.Command}.Say(report.Advice()) + " " + hint)
}
