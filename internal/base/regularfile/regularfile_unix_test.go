//go:build unix

package regularfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pipe, symlink, file := filepath.Join(dir, "pipe"), filepath.Join(dir, "symlink"), filepath.Join(dir, "file")
	err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.Symlink(pipe, symlink), os.WriteFile(file, nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]error{
		pipe: errNotRegular, symlink: errNotRegular, file: nil, os.DevNull: nil, file + ".missing": fs.ErrNotExist,
	} {
		if _, err := Read(path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
