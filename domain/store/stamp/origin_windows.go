package stamp

import (
	"io/fs"
	"time"

	"golang.org/x/sys/windows"
)

// originOf relies on the number. A copy may be given the time of creation here, but NTFS counts in
// a file's number how often its place has been used.
func originOf(path string) (origin, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return origin{}, err
	}
	// Asking for no access, and sharing all, keeps no other process from removing the file.
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(name, 0, share, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return origin{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer windows.CloseHandle(file)
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(file, &info); err != nil {
		return origin{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return origin{
		number: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
		born:   time.Unix(0, info.CreationTime.Nanoseconds()),
		size:   int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
	}, nil
}
