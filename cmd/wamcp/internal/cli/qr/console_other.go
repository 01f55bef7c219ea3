//go:build !windows

package qr

import "io"

// enableColours has nothing to do: terminals here obey ANSI sequences as they are.
func enableColours(io.Writer) (restore func()) { return func() {} }
