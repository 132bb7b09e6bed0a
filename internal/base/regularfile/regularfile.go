// Package regularfile opens files for reading, but no named pipe or device, for which a reader could wait forever.
package regularfile

import (
	"errors"
	"io/fs"
	"os"
)

var errNotRegular = errors.New("not a regular file")

// Check returns an error if path leads to a named pipe, a socket or a device other than the null device. It leaves any
// other problem to the call that opens the file.
func Check(path string) error {
	if err := check(path); errors.Is(err, errNotRegular) {
		return err
	}
	return nil
}

// check also returns the error for a missing file, which most that are asked for are, to spare the call that opens it.
func check(path string) error {
	const special = fs.ModeNamedPipe | fs.ModeSocket | fs.ModeDevice
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return &fs.PathError{Op: "open", Path: path, Err: errors.Unwrap(err)}
	case err == nil && info.Mode()&special != 0 && !isNullDevice(info):
		return &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	return nil
}

func isNullDevice(info fs.FileInfo) bool {
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(info, null)
}

// Open is [os.Open] after [Check].
func Open(path string) (*os.File, error) {
	if err := check(path); err != nil {
		return nil, err
	}
	return os.Open(path)
}

// Read is [os.ReadFile] after [Check].
func Read(path string) ([]byte, error) {
	if err := check(path); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Is reports whether a path leads to a regular file.
func Is(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// PathExists reports whether a path leads to anything, a folder too.
func PathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
