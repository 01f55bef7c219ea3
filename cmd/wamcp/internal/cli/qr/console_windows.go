package qr

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// enableColours has a console obey ANSI sequences, which it otherwise prints, until restore is called.
func enableColours(terminal io.Writer) (restore func()) {
	file, isFile := terminal.(*os.File)
	var mode uint32
	if !isFile || windows.GetConsoleMode(windows.Handle(file.Fd()), &mode) != nil {
		return func() {} // not a console
	}
	// Only a console from before Windows 10, on which Go does not run, refuses these.
	console := windows.Handle(file.Fd())
	_ = windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return func() { _ = windows.SetConsoleMode(console, mode) }
}
