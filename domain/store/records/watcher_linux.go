package records

import (
	"encoding/binary"
	"errors"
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
	fd      int
	folder  string
	inode   uint64
	cleanup runtime.Cleanup
}

// watch returns nil if the folder cannot be watched.
func watch(folder string) *watcher {
	var system unix.Statfs_t
	if unix.Statfs(folder, &system) != nil || !slices.Contains(localFileSystems, uint32(system.Type)) {
		return nil
	}
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	w := &watcher{fd: fd, folder: folder, inode: revisionOf(folder).Inode}
	w.cleanup = runtime.AddCleanup(w, func(fd int) { unix.Close(fd) }, fd)
	if _, err := unix.InotifyAddWatch(fd, folder, unix.IN_CREATE|unix.IN_DELETE|unix.IN_MOVE); err != nil {
		w.close()
		return nil
	}
	return w
}

// changes returns the names that have come or gone since the last call. The list is not complete
// if the queue has overflowed, or if another folder has the path now.
func (w *watcher) changes() (names []string, complete bool) {
	defer runtime.KeepAlive(w)
	buffer := make([]byte, 4096)
	for {
		n, err := unix.Read(w.fd, buffer)
		if err != nil {
			return names, errors.Is(err, unix.EAGAIN) && revisionOf(w.folder).Inode == w.inode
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

func (w *watcher) close() {
	w.cleanup.Stop()
	unix.Close(w.fd)
}
