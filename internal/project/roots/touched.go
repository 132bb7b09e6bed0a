package roots

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// difference is how the working tree differs from a merge base.
type difference struct {
	top, base string
	changes   []git.Change
}

func askGit(dir, revision string) (d difference, err error) {
	if d.top, err = git.Top(dir); err != nil {
		return d, err
	}
	if d.base, err = git.MergeBase(d.top, revision); err != nil {
		return d, err
	}
	d.changes, err = git.Changes(d.top, d.base)
	return d, err
}

// toucher finds the roots that a difference touches. A root that is missed is a false pass, so in doubt it is touched.
type toucher struct {
	*catalog
	difference
	paths changedPaths
	// seenByGit holds the folders of the work tree that are not ignored.
	seenByGit map[string]bool
	// versionFiles holds the changed files of version managers, by folder.
	versionFiles map[string][]string
	// modules holds the changed path in each module's folder, or "", since many roots share a module.
	modules sync.Map
}

// touched returns those of the chosen roots that the difference touches, or that depend on one that it does.
// It replaces their reasons, and warns of the roots that are gone.
func (c *catalog) touched(chosen []*Root, d difference, request Request) ([]*Root, []result.Finding, error) {
	var err error
	if d.top, err = c.Canonical(d.top); err != nil {
		return nil, nil, err
	}
	folders, err := c.Scan(d.top)
	if err != nil {
		return nil, nil, err
	}
	t := &toucher{catalog: c, difference: d, paths: newChangedPaths(d.top, d.changes, folders, &c.links), seenByGit: map[string]bool{}, versionFiles: map[string][]string{}}
	for _, path := range t.paths.sorted {
		if slices.Contains([]string{".terraform-version", ".opentofu-version", ".tool-versions", "mise.toml"}, filepath.Base(path)) {
			t.versionFiles[filepath.Dir(path)] = append(t.versionFiles[filepath.Dir(path)], path)
		}
	}
	for _, folder := range folders {
		t.seenByGit[folder.Dir] = true
	}
	broken, err := t.brokenFolders(request)
	if err != nil {
		return nil, nil, err
	}
	chosen = slices.Concat(chosen, broken)
	past, err := t.lookBack(chosen, request)
	if err != nil {
		return nil, nil, err
	}

	eachRoot(c.all, func(root *Root) { root.Reasons = t.reasonsFor(root) })
	var queue []*Root
	for _, root := range c.all {
		if reason := past.redefined[root]; reason != "" {
			root.Reasons = append(root.Reasons, reason)
		}
		if root.Reasons != nil {
			queue = append(queue, root)
		}
	}
	dependents := newReaders(c.all)
	for _, former := range past.abandoned {
		for _, reader := range dependents.take(former) {
			if reader.root.Reasons == nil {
				reader.root.Reasons = []string{reader.reason + " at the merge base, which no root has now"}
				queue = append(queue, reader.root)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, later := range dependents.take(queue[0]) {
			if later.root.Reasons == nil {
				later.root.Reasons = []string{later.reason}
				queue = append(queue, later.root)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(chosen), func(root *Root) bool { return root.Reasons == nil }), past.removed, nil
}

// reasonsFor says how the difference touches a root itself, once for each changed path that it names.
func (t *toucher) reasonsFor(root *Root) (reasons []string) {
	if root.unusable != nil {
		return []string{"cannot be read"}
	}
	const enough = 5
	seen := map[string]bool{}
	add := func(changed, role string) {
		if change := t.paths.byPath[changed]; changed != "" && !seen[change.Path] && len(reasons) < enough {
			seen[change.Path] = true
			reasons = append(reasons, t.describe(change)+role)
		}
	}

	add(t.changeIn(root.Dir, func(dir string) bool { return t.byDir[dir] != nil }), "")
	if root.IsDeclared() {
		add(t.paths.atOrAbove(root.declaration.Dir), "")
		for _, pattern := range root.declaration.Watch {
			add(t.matching(pattern), ", which it watches")
		}
	}
	for node := range root.Tree.All() {
		if node.Parent != nil && node.LocalDir != "" {
			add(t.changeInModule(node.LocalDir), ", in a module that it calls")
		}
		if node.Module != nil && node.Parent != nil {
			add(t.changeInModule(node.Module.Dir), ", in a module that it calls")
		}
		if node.Module != nil && !t.seenByGit[node.Module.Dir] {
			reasons = append(reasons, t.Show(node.Module.Dir)+" is ignored or outside the work tree, so git cannot say whether it changed")
		}
	}
	for _, file := range t.filesOfRun(root) {
		add(t.paths.affecting(file), ", which it is planned with")
	}
	for _, path := range root.evaluation.Paths() {
		add(t.changeAt(path), ", which it may read")
	}
	if t.lacksOtherRoots && slices.ContainsFunc(root.Reads, func(read StateRead) bool { return read.Owner == nil }) {
		reasons = append(reasons, "reads a state whose root could not be looked for")
	}
	for _, problem := range root.evaluation.Problems() {
		problem.File = t.Show(problem.File)
		return append(reasons, "cannot be read in full: "+problem.Error())
	}
	return reasons
}

// filesOfRun returns the files that a plan of the root is given, wherever they lie.
func (t *toucher) filesOfRun(root *Root) []string {
	files := slices.Concat(root.evaluation.VariableFiles(), root.backendFiles())
	for _, name := range []string{"-target-file", "-exclude-file"} {
		for _, file := range root.planFlags.Values(name) {
			files = append(files, root.Place.Path(file))
		}
	}
	for _, file := range root.files {
		if file.Baseline != "" {
			files = append(files, file.Baseline)
		}
	}
	// A version manager chooses the program by these.
	for dir := root.Dir; project.Contains(t.top, dir) && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		files = append(files, t.versionFiles[dir]...)
	}
	// A local state may be committed.
	addresses := []stateAddress{root.state}
	for _, read := range root.Reads {
		addresses = append(addresses, read.address)
	}
	for _, address := range addresses {
		if address.backend == "local" && address.isKnown() {
			files = append(files, address.key)
		}
	}
	return files
}

func (t *toucher) describe(change git.Change) string {
	verb := "changed"
	if change.Added {
		verb = "was added"
	} else if change.Deleted {
		verb = "was deleted"
	}
	return fmt.Sprintf("%s %s", t.Show(filepath.Join(t.top, change.Path)), verb)
}

// changeIn returns a changed path in a folder, but for those in a subfolder that stands apart.
func (t *toucher) changeIn(dir string, standsApart func(dir string) bool) string {
	for _, path := range t.paths.below(dir) {
		between := filepath.Dir(path)
		for between != dir && !standsApart(between) {
			between = filepath.Dir(between)
		}
		if between == dir {
			return path
		}
	}
	return t.paths.atOrAbove(dir)
}

// changeInModule counts any file of the module, since a script in it may read the others.
func (t *toucher) changeInModule(dir string) string {
	changed, done := t.modules.Load(dir)
	if !done {
		changed = t.changeIn(dir, hasConfiguration)
		t.modules.Store(dir, changed)
	}
	return changed.(string)
}

func (t *toucher) changeAt(path config.Path) string {
	candidates := t.paths.sorted
	if path.Base != "" {
		if changed := t.paths.atOrAbove(path.Base); changed != "" {
			return changed
		}
		candidates = t.paths.below(path.Base)
	}
	for _, changed := range candidates {
		// What lies below a changed submodule or link is not listed.
		if path.Matches(changed) || isDir(changed) {
			return changed
		}
	}
	return ""
}
