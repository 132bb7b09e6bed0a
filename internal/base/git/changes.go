package git

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Change is a path that differs. It can be a submodule, or a repository that is not tracked.
type Change struct {
	// Path starts at the top of the work tree, and has forward slashes.
	Path           string
	Added, Deleted bool
	// Untracked is set for a path that git neither tracks nor ignores.
	Untracked bool
}

// Comparison is how the working tree differs from a commit.
type Comparison struct {
	// Changes has a rename as a deletion and an addition.
	Changes []Change
	// Symlinks holds the tracked symlinks, through which other paths lead to what has changed.
	Symlinks []string
}

// Compare looks at every file that git does not ignore: untracked ones, those that it is told not to look at, and
// those of submodules.
func Compare(top, commit string) (Comparison, error) {
	var c Comparison
	var untracked []string
	var entries []entry
	var all errgroup.Group
	all.Go(func() (err error) {
		// Whether a submodule's own files have changed is not left to its settings, but asked below.
		c.Changes, err = parseDiff(run(top, diffArguments(commit)...))
		return err
	})
	all.Go(func() (err error) {
		untracked, err = list(top, "ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	all.Go(func() (err error) {
		entries, err = readIndex(top)
		return err
	})
	if err := all.Wait(); err != nil {
		return c, err
	}
	for _, name := range untracked {
		c.Changes = append(c.Changes, Change{Path: strings.TrimSuffix(name, "/"), Added: true, Untracked: true})
	}
	for _, e := range entries {
		if e.isSymlink() {
			c.Symlinks = append(c.Symlinks, e.path)
		} else if e.isSubmodule() {
			if err := c.addSubmodule(top, e.path); err != nil {
				return c, err
			}
		}
	}
	marked, err := changesBehindMarks(top, entries)
	c.Changes = append(c.Changes, marked...)
	// Of two changes of a path, the first says how it differs from the commit.
	slices.SortStableFunc(c.Changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	c.Changes = slices.CompactFunc(c.Changes, func(a, b Change) bool { return a.Path == b.Path })
	return c, err
}

// addSubmodule counts a submodule as changed if anything in it is not committed.
func (c *Comparison) addSubmodule(top, name string) error {
	dir := filepath.Join(top, name)
	if !hasRepository(dir) {
		return nil
	}
	inner, err := Compare(dir, "HEAD")
	if len(inner.Changes) > 0 {
		c.Changes = append(c.Changes, Change{Path: name})
	}
	for _, symlink := range inner.Symlinks {
		c.Symlinks = append(c.Symlinks, path.Join(name, symlink))
	}
	return err
}

// changesBehindMarks returns the edits of files that are marked assume-unchanged or skip-worktree. It has git compare
// them with a temporary index, which lacks the marks.
func changesBehindMarks(top string, entries []entry) ([]Change, error) {
	isSparse := mayBeSparse(top)
	var lines strings.Builder
	for _, e := range entries {
		isLeftOut := isSparse && e.isSkipped && !exists(filepath.Join(top, e.path))
		if (e.isAssumed || e.isSkipped) && !isLeftOut {
			lines.WriteString(e.line + "\x00")
		}
	}
	if lines.Len() == 0 {
		return nil, nil
	}
	var changes []Change
	err := withTemporaryIndex(top, func(index temporaryIndex) (err error) {
		if _, err = index.run(lines.String(), "update-index", "-z", "--index-info"); err == nil {
			changes, err = parseDiff(index.run("", diffArguments()...))
		}
		return err
	})
	return changes, err
}

// diffArguments compare the working tree with a commit or, without one, with the index.
func diffArguments(commit ...string) []string {
	flags := []string{"diff", "-z", "--name-status", "--no-renames", "--no-ext-diff", "--ignore-submodules=dirty"}
	return slices.Concat(flags, commit, []string{"--"})
}

func parseDiff(out string, err error) (changes []Change, _ error) {
	fields := strings.Split(out, "\x00")
	for i := 1; i < len(fields); i += 2 {
		changes = append(changes, Change{Path: fields[i], Added: fields[i-1] == "A", Deleted: fields[i-1] == "D"})
	}
	return changes, err
}

// Export writes files of a commit below the folder into, or all of them if paths is nil. It leaves the
// repository as it is.
func Export(top, commit, into string, paths []string) error {
	which := "--stdin"
	if paths == nil {
		which = "--all"
	}
	prefix := "--prefix=" + filepath.ToSlash(into) + "/"
	return withTemporaryIndex(top, func(index temporaryIndex) (err error) {
		if _, err = index.run("", "read-tree", "--no-sparse-checkout", commit); err == nil {
			_, err = index.run(strings.Join(paths, "\x00"), "checkout-index", "--force", "-z", prefix, which)
		}
		return err
	})
}

// temporaryIndex stands in for the index of a work tree, which is never written.
type temporaryIndex struct {
	top, file string
}

func withTemporaryIndex(top string, use func(temporaryIndex) error) error {
	dir, err := os.MkdirTemp("", "tfassert-index")
	if err != nil {
		return err
	}
	return errors.Join(use(temporaryIndex{top, filepath.Join(dir, "index")}), os.RemoveAll(dir))
}

func (i temporaryIndex) run(stdin string, args ...string) (string, error) {
	cmd := command(i.top, args, "core.sparseCheckout=false", "core.splitIndex=false")
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+i.file, "GIT_LFS_SKIP_SMUDGE=1")
	cmd.Stdin = strings.NewReader(stdin)
	return output(cmd, args[0])
}
