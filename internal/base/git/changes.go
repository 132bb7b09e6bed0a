package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

// MergeBase returns the last commit that HEAD and a revision have in common. Its errors say how to get one.
func MergeBase(top, revision string) (string, error) {
	out, err := run(top, "merge-base", "--end-of-options", revision, "HEAD")
	if err == nil {
		return strings.TrimSpace(out), nil
	}
	const fetchAll = "git fetch --unshallow, " +
		"or in the CI system fetch-depth: 0 (GitHub), GIT_DEPTH: 0 (GitLab) or fetchDepth: 0 (Azure)"
	shallow, _ := run(top, "rev-parse", "--is-shallow-repository")
	isShallow := strings.TrimSpace(shallow) == "true"
	if _, err := run(top, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}"); err != nil {
		fix := "Check its spelling, or fetch it: for origin/main, git fetch origin main:refs/remotes/origin/main"
		if isShallow {
			fix += "\nThis clone is shallow, so fetch its history too: " + fetchAll
		}
		return "", fmt.Errorf("git knows no commit %q here\n%s", revision, fix)
	}
	if isShallow {
		return "", fmt.Errorf("this clone is shallow, and lacks the commit at which HEAD left %s\n"+
			"Fetch the history: %s", revision, fetchAll)
	}
	return "", fmt.Errorf("HEAD and %s have no commit in common (%w)", revision, err)
}

// Change is a path that differs. It can be a submodule, or a repository that is not tracked.
type Change struct {
	// Path starts at the top of the work tree, and has forward slashes.
	Path           string
	Added, Deleted bool
}

// Changes returns what differs between a commit and the working tree, untracked files included.
// A rename is a deletion and an addition.
func Changes(top, commit string) ([]Change, error) {
	var tracked, untracked []string
	var both errgroup.Group
	both.Go(func() (err error) {
		tracked, err = list(top, "diff", "-z", "--name-status", "--no-renames", "--no-ext-diff",
			"--ignore-submodules=none", commit, "--")
		return err
	})
	both.Go(func() (err error) {
		untracked, err = list(top, "ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	if err := both.Wait(); err != nil {
		return nil, err
	}
	var changes []Change
	for i := 1; i < len(tracked); i += 2 {
		changes = append(changes, Change{Path: tracked[i], Added: tracked[i-1] == "A", Deleted: tracked[i-1] == "D"})
	}
	for _, path := range untracked {
		changes = append(changes, Change{Path: strings.TrimSuffix(path, "/"), Added: true})
	}
	return changes, nil
}

// Export writes files of a commit below the folder into, or all of them if paths is nil. It leaves the
// repository as it is.
func Export(top, commit, into string, paths []string) error {
	index := filepath.Join(filepath.Dir(into), filepath.Base(into)+".index")
	step := func(stdin string, args ...string) error {
		cmd := command(top, args...)
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index, "GIT_LFS_SKIP_SMUDGE=1")
		cmd.Stdin = strings.NewReader(stdin)
		_, err := output(cmd)
		return err
	}
	if err := step("", "read-tree", "--no-sparse-checkout", commit); err != nil {
		return err
	}
	which := "--stdin"
	if paths == nil {
		which = "--all"
	}
	prefix := "--prefix=" + filepath.ToSlash(into) + "/"
	err := step(strings.Join(paths, "\x00"), "checkout-index", "--force", "-z", prefix, which)
	return errors.Join(err, os.Remove(index))
}
