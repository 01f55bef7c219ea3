//go:build !windows

package files

import "os"

// MakePrivate creates a folder that no other user can open, with its parents. One that exists stays as it is.
func MakePrivate(dir string) error { return os.MkdirAll(dir, 0o700) }
