//go:build !linux

package records

// watcher does not exist on systems that report changes with a delay, or without the file's name.
type watcher struct{}

func watch(string) *watcher { return nil }

func (*watcher) changes() (names []string, complete bool) { return nil, false }
