// Package private writes files that hold secrets.
package private

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile makes a file that only its owner can read, and that readers find whole or not at all.
func WriteFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), filepath.Base(name)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// MakeDir makes a folder that only its owner can enter, and that git passes over.
func MakeDir(dir string) error {
	name := filepath.Join(dir, ".gitignore")
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		return nil
	}
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(name, []byte("*\n"), 0o600))
}
