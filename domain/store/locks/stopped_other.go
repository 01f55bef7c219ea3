//go:build !linux

package locks

// Stopped finds no holder on systems that do not say who has a lock. A wait there ends when its patience does.
func Stopped(string) []Holder { return nil }
