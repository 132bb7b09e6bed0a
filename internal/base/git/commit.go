package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Commit is one that a work tree has checked out. Two commits with the same files have the same Tree.
type Commit struct {
	ID, Tree string
}

// Head returns the commit that is checked out. Its error is git's own words.
func Head(dir string) (Commit, error) {
	out, err := run(dir, "rev-parse", "HEAD", "HEAD^{tree}")
	id, tree, _ := strings.Cut(strings.TrimSpace(out), "\n")
	return Commit{ID: id, Tree: tree}, errors.Unwrap(err)
}

// NearestTop returns the first folder at or above dir that has a .git, or "" if there is none. Unlike [Top] it starts
// no program, and so can tell a folder outside git from a git that fails.
func NearestTop(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
