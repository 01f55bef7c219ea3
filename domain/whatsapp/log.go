package whatsapp

import (
	"log/slog"

	waLog "go.mau.fi/whatsmeow/util/log"
)

// logger passes on whatsmeow's warnings without their arguments, which can hold addresses,
// keys and whole stanzas.
type logger struct{ log *slog.Logger }

func (l logger) Errorf(format string, _ ...any) { l.log.Debug("whatsmeow", "error", format) }
func (l logger) Warnf(format string, _ ...any)  { l.log.Debug("whatsmeow", "warning", format) }
func (logger) Infof(string, ...any)             {}
func (logger) Debugf(string, ...any)            {}
func (l logger) Sub(string) waLog.Logger        { return l }

type silentSignal struct{}

func (silentSignal) Debug(_, _ string)   {}
func (silentSignal) Info(_, _ string)    {}
func (silentSignal) Warning(_, _ string) {}
func (silentSignal) Error(_, _ string)   {}
func (silentSignal) Configure(string)    {}
