package records

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"
)

const zfsMagic = 0x2fc12fc1

// localFileSystems are those on which inotify sees every change. It does not see those of another machine.
var localFileSystems = []uint32{
	unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
	unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic,
}

// watcher collects the names that come and go in a folder. The kernel queues an event before
// the change returns, and the queue is read on demand, so there is no delay and no goroutine.
type watcher struct {
	fd     int
	path   string
	folder os.FileInfo
}

// watch returns nil if the folder cannot be watched. The garbage collector closes a watcher.
func watch(path string) *watcher {
	var system unix.Statfs_t
	folder, err := os.Stat(path)
	if err != nil || unix.Statfs(path, &system) != nil || !slices.Contains(localFileSystems, uint32(system.Type)) {
		return nil
	}
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	if _, err := unix.InotifyAddWatch(fd, path, unix.IN_CREATE|unix.IN_DELETE|unix.IN_MOVE); err != nil {
		unix.Close(fd)
		return nil
	}
	w := &watcher{fd, path, folder}
	runtime.AddCleanup(w, func(fd int) { unix.Close(fd) }, fd)
	return w
}

// changes returns the names that have come or gone since the last call. The list is not complete
// if w is nil, if the queue has overflowed, or if another folder has the path now.
func (w *watcher) changes() (names []string, complete bool) {
	if w == nil {
		return nil, false
	}
	defer runtime.KeepAlive(w)
	buffer := make([]byte, 4096)
	for {
		n, err := unix.Read(w.fd, buffer)
		if err != nil {
			now, statErr := os.Stat(w.path)
			return names, errors.Is(err, unix.EAGAIN) && statErr == nil && os.SameFile(now, w.folder)
		}
		for events := buffer[:n]; len(events) > 0; {
			var event unix.InotifyEvent
			start, err := binary.Decode(events, binary.NativeEndian, &event)
			if err != nil || event.Mask&(unix.IN_Q_OVERFLOW|unix.IN_IGNORED) != 0 {
				return nil, false
			}
			end := start + int(event.Len)
			names = append(names, unix.ByteSliceToString(events[start:end]))
			events = events[end:]
		}
	}
}
