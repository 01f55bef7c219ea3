//go:build !linux

package locks

// Stopped finds no holder on systems that do not say who has a lock. A wait there ends at its timeout.
func Stopped(string) []Holder { return nil }
