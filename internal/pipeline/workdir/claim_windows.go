package workdir

import (
	"os"

	"golang.org/x/sys/windows"
)

// openExclusive fails while any process has the file open from an earlier call, if only by inheritance.
// It denies other writers, since a lock on Windows ends with the process that took it.
func openExclusive(path string) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ|windows.GENERIC_WRITE,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_ALWAYS, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

func sharedTempDir() string {
	return os.TempDir()
}
