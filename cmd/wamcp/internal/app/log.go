package app

import (
	"fmt"
	"io"
	"log/slog"

	"wamcp/domain"
)

// NewLog returns the one logger of a process. It hides the addresses and signed URLs that libraries put in their errors.
func NewLog(w io.Writer, level slog.Level) *slog.Logger {
	redact := func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			attr.Value = slog.StringValue(domain.Redact(fmt.Sprint(attr.Value.Any())))
		}
		return attr
	}
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level, ReplaceAttr: redact}))
}
