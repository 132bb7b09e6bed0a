package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const separator = string(filepath.Separator)

func canonicalWorkingDir(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return canonical(absolute)
}

// resolve joins a path to dir without cleaning it, since ".." after a symlink leads to the parent of its target.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + separator + path
}

func canonical(absolute string) (string, error) {
	path, err := filepath.EvalSymlinks(absolute)
	if err != nil || !ignoresCase(path) {
		return path, err
	}
	return spellAsOnDisk(path), nil
}

// ignoresCase reports whether the last name with letters in it is found in another case too.
func ignoresCase(path string) bool {
	dir, name := filepath.Split(path)
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	if other == name {
		return name != "" && ignoresCase(filepath.Clean(dir))
	}
	otherInfo, err := os.Lstat(dir + other)
	if err != nil {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && os.SameFile(info, otherInfo)
}

func spellAsOnDisk(path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	parent = spellAsOnDisk(parent)
	entries, _ := os.ReadDir(parent)
	if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == name }) {
		i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
		if i >= 0 {
			name = entries[i].Name()
		}
	}
	return filepath.Join(parent, name)
}

// Contains reports whether path is dir, or lies below it. Both are clean.
func Contains(dir, path string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(dir, separator))
}

// Relative returns the way from dir to path, with forward slashes, or else path itself.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// IsDir follows symlinks.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
