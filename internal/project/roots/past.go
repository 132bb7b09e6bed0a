package roots

import (
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// past is what only the files of the merge base can tell.
type past struct {
	// redefined says, for each root that has another declaration or other rules now, which of the two.
	redefined map[*Root]string
	// abandoned holds the roots of the merge base whose state no root has now, and removed the warnings about them.
	abandoned []*Root
	removed   []result.Finding
}

// lookBack exports as little of the merge base as will do, which for most commits is nothing.
func (t *toucher) lookBack(chosen []*Root, request Request) (past, error) {
	p := past{redefined: map[*Root]string{}}
	mayHaveBackends, rulesMayDiffer := t.formerConfiguration(), t.rulesMayDiffer(chosen)
	if mayHaveBackends == nil && !rulesMayDiffer {
		return p, nil
	}
	scratch, err := os.MkdirTemp("", "tfassert-base")
	if err != nil {
		return p, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if scratch, err = t.Canonical(scratch); err != nil {
		return p, err
	}
	base := baseTree{now: t.top, then: filepath.Join(scratch, "tree")}
	wanted := mayHaveBackends
	if rulesMayDiffer {
		wanted = nil
	}
	// The .git folder ends the search for files above.
	for _, dir := range []string{filepath.Join(base.then, ".git"), base.pathThen(t.Dir)} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return p, err
		}
	}
	if err := git.Export(t.top, t.base, base.then, wanted); err != nil {
		return p, err
	}

	var former []*Root
	if rulesMayDiffer {
		former = t.compareDefinitions(base, chosen, request.Sources, p.redefined)
	}
	former = append(former, t.formerOwners(base, mayHaveBackends, former)...)
	p.abandoned = t.abandoned(base, former, request.Env)
	p.removed = t.removedRoots(base, p.abandoned)
	return p, nil
}

// baseTree is the export of a merge base.
type baseTree struct{ now, then string }

func (b baseTree) pathThen(path string) string { return rebase(path, b.now, b.then) }
func (b baseTree) pathNow(path string) string  { return rebase(path, b.then, b.now) }

func rebase(path, from, to string) string {
	if project.Contains(from, path) {
		return filepath.Join(to, path[len(from):])
	}
	return path
}
