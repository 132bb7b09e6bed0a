package git

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MergeBase returns the last commit that HEAD and a revision have in common. Its errors say how to get one.
func MergeBase(top, revision string) (string, error) {
	name := unambiguous(top, revision)
	out, err := run(top, "merge-base", "--end-of-options", name, "HEAD")
	if err == nil {
		return strings.TrimSpace(out), nil
	}
	const fetchAll = "git fetch --unshallow, " +
		"or in the CI system fetch-depth: 0 (GitHub), GIT_DEPTH: 0 (GitLab) or fetchDepth: 0 (Azure)"
	shallow, _ := run(top, "rev-parse", "--is-shallow-repository")
	isShallow := strings.TrimSpace(shallow) == "true"
	if !isCommit(top, name) {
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

// ChangesUpTo returns how a revision differs from a commit.
func ChangesUpTo(top, commit, revision string) ([]Change, error) {
	return parseDiff(run(top, diffArguments("--end-of-options", commit, unambiguous(top, revision))...))
}

// neverBranch matches a revision that starts with HEAD, a full name or a whole commit id.
var neverBranch = regexp.MustCompile(`^(refs/|(HEAD|@|[0-9a-f]{40,64})($|[~^@]))`)

// unambiguous spells out the branch that a revision starts with. Git would prefer a tag of the same name, which anyone
// who can push may set on their own commit.
func unambiguous(top, revision string) string {
	if neverBranch.MatchString(revision) {
		return revision
	}
	if remote, _, hasSlash := strings.Cut(revision, "/"); hasSlash {
		remotes, _ := run(top, "remote")
		if slices.Contains(strings.Fields(remotes), remote) || isCommit(top, "refs/remotes/"+revision) {
			return "refs/remotes/" + revision
		}
	}
	if isCommit(top, "refs/heads/"+revision) {
		return "refs/heads/" + revision
	}
	return revision
}

func isCommit(top, revision string) bool {
	_, err := run(top, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	return err == nil
}
