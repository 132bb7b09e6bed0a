// Package changed tells whether the changes since a git revision touch a root's own files.
//
// [Since] asks git for a [Diff]. A [Detector] compares it with all that a root reads: its folder, its modules, its
// variable files and the paths that its expressions name. What only the old files can tell, such as a backend that is
// gone, is read from a [BaseTree]. A root that is missed is a false pass, so in doubt a root is touched.
//
// Package roots adds the roots that depend on a touched one.
package changed

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// Diff is how the working tree differs from a merge base.
type Diff struct {
	top, revision, base string
	changes             []git.Change
	// symlinks holds the tracked ones, from the top.
	symlinks []string
}

// Since compares the work tree that holds dir with the merge base of HEAD and a revision.
func Since(dir, revision string) (diff Diff, err error) {
	diff.revision = revision
	if diff.top, err = git.Top(dir); err != nil {
		return diff, err
	}
	if diff.base, err = git.MergeBase(diff.top, revision); err != nil {
		return diff, err
	}
	comparison, err := git.Compare(diff.top, diff.base)
	diff.changes, diff.symlinks = slices.DeleteFunc(comparison.Changes, isLeftByTool), comparison.Symlinks
	return diff, err
}

// OfBase returns what the revision itself has changed since the merge base.
func (d Diff) OfBase() (_ Diff, err error) {
	d.changes, err = git.ChangesUpTo(d.top, d.base, d.revision)
	return d, err
}

// IsEmpty reports whether nothing has changed.
func (d Diff) IsEmpty() bool {
	return len(d.changes) == 0
}

// Paths returns what has changed, as absolute paths.
func (d Diff) Paths() (paths []string) {
	for _, change := range d.changes {
		paths = append(paths, filepath.Join(d.top, change.Path))
	}
	return paths
}

// isLeftByTool reports whether a change is only what init or its like has written, and git is not told to ignore.
func isLeftByTool(change git.Change) bool {
	return change.Untracked && slices.ContainsFunc(strings.Split(change.Path, "/"), project.IsToolFolder)
}

// Subject is what a [Detector] must know of a root. Its paths are absolute.
type Subject struct {
	Dir string
	// DeclaredDir is the folder as a root block spells it, perhaps through a symlink. It is empty without a block.
	DeclaredDir string
	// Watch holds the patterns of the root block's watch argument.
	Watch []string
	// Files are those that a plan of the root is given, wherever they lie.
	Files      []string
	Tree       *config.Tree
	Evaluation *eval.Evaluation
	// SharesDir is whether another root has the same folder.
	SharesDir bool
	// IgnoresDoubts leaves out what the root only may read, and what git cannot see.
	IgnoresDoubts bool
}

// Detector answers questions about one diff. [Detector.Reasons] is safe for concurrent use.
type Detector struct {
	project *project.Project
	diff    Diff
	paths   changedPaths
	reads   *eval.PathCache
	// seenByGit holds the folders of the work tree that are not ignored.
	seenByGit map[string]bool
	// versionFiles holds the changed files of version managers, by the folder that they apply to.
	versionFiles map[string][]string
	// inModules holds the changed path in each module's folder, or "", since many roots share a module.
	inModules once.Map[string, string]
}

// NewDetector lists the work tree, to find the symlinks that lead to changed files.
func NewDetector(p *project.Project, diff Diff, symlinks *project.Symlinks, reads *eval.PathCache) (*Detector, error) {
	var err error
	if diff.top, err = p.Canonical(diff.top); err != nil {
		return nil, err
	}
	folders, err := p.Scan(diff.top)
	if err != nil {
		return nil, err
	}
	d := &Detector{
		project:      p,
		diff:         diff,
		reads:        reads,
		paths:        newChangedPaths(diff, findSymlinks(diff, folders, symlinks)),
		seenByGit:    map[string]bool{},
		versionFiles: map[string][]string{},
	}
	for _, file := range d.paths.sorted {
		if dir, ok := folderOfVersionFile(file); ok {
			d.versionFiles[dir] = append(d.versionFiles[dir], file)
		}
	}
	for _, folder := range folders {
		d.seenByGit[folder.Dir] = true
	}
	return d, nil
}

// Reasons says how the diff touches a root, and is nil if it does not. A change in a subfolder for which isRoot is
// true belongs to that other root.
func (d *Detector) Reasons(root Subject, isRoot func(dir string) bool) (reasons []string) {
	const enough = 5
	seen := map[string]bool{}
	add := func(changed, role string) {
		if change := d.paths.byPath[changed]; changed != "" && !seen[change.Path] && len(reasons) < enough {
			seen[change.Path] = true
			reasons = append(reasons, d.describe(change)+role)
		}
	}

	add(d.paths.inFolder(root.Dir, isRoot), "")
	if root.DeclaredDir != "" {
		add(d.paths.atOrAbove(root.DeclaredDir), "")
	}
	for _, watched := range root.Watch {
		pattern := pathpattern.FromWildcards(watched)
		add(d.paths.matching(pattern.Base, pattern.Matches), ", which it watches")
	}
	for node := range root.Tree.All() {
		if node.Parent != nil && node.LocalDir != "" {
			add(d.inModule(node.LocalDir), ", in a module that it calls")
		}
		if origin := node.CopiedFrom(); origin != "" {
			add(d.paths.affecting(origin), ", from which a module is installed")
		}
		if node.Module == nil {
			continue
		}
		if node.Parent != nil {
			add(d.inModule(node.Module.Dir), ", in a module that it calls")
		}
		if !d.seenByGit[node.Module.Dir] && !root.IgnoresDoubts {
			reason := d.project.Show(node.Module.Dir) + " is ignored or outside the work tree, so git cannot say whether it changed"
			if node.Call != nil {
				reason += " (" + d.project.ShowPosition(node.Call.Position) + ")"
			}
			reasons = append(reasons, reason)
		}
	}
	for _, file := range slices.Concat(root.Tree.Root.VariableFiles(), root.Files, d.versionFilesAbove(root.Dir)) {
		add(d.paths.affecting(file), ", which it is planned with")
	}
	add(d.namedReadme(root), ", which it names")
	// This evaluates the whole configuration, so it comes only where it can decide.
	if reasons == nil && d.mayReadAnyChange(root) {
		for _, read := range d.reads.Paths(root.Evaluation) {
			if changed := d.changeIn(read, root.Dir); changed != "" && (read.Certainty != eval.Doubtful || !root.IgnoresDoubts) {
				add(changed, ", which it may read ("+d.project.ShowPosition(read.Position)+")")
			}
		}
	}
	if problems := root.Evaluation.Problems(); len(problems) > 0 && !root.IgnoresDoubts {
		problem := problems[0]
		problem.Position.File = d.project.Show(problem.Position.File)
		reasons = append(reasons, "cannot be read in full: "+problem.Error())
	}
	return reasons
}

// mayReadAnyChange rules out at once all the workspaces of a folder, of which there can be hundreds.
func (d *Detector) mayReadAnyChange(root Subject) bool {
	if d.diff.IsEmpty() || !root.SharesDir {
		return !d.diff.IsEmpty()
	}
	paths, ok := d.reads.InAnyWorkspace(root.Tree)
	return !ok || slices.ContainsFunc(paths, func(read eval.Path) bool {
		return d.paths.matching(read.Pattern.Base, read.Pattern.Matches) != ""
	})
}

// namedReadme returns a changed README that a string leads to from the root's folder, as "README.md" and "www" do.
func (d *Detector) namedReadme(root Subject) (found string) {
	readmes := pathsBelow(d.paths.readmes, root.Dir)
	namesOne := func(node hclsyntax.Node) bool {
		literal, isLiteral := node.(*hclsyntax.LiteralValueExpr)
		if !isLiteral || literal.Val.Type() != cty.String {
			return false
		}
		for word := range strings.FieldsSeq(literal.Val.AsString()) {
			named := filepath.Join(root.Dir, word)
			i := slices.IndexFunc(readmes, func(readme string) bool { return project.Contains(named, readme) })
			if i >= 0 && !project.Contains(named, root.Dir) && !project.HasConfiguration(named) {
				found = readmes[i]
				return true
			}
		}
		return false
	}
	for node := range root.Tree.All() {
		if len(readmes) > 0 && node.Module != nil && node.Module.HasSyntax(namesOne) {
			break
		}
	}
	return found
}

// changeIn returns a changed path that a root may read, or "". A README does not count for a path that is in doubt, nor
// for a folder above the root or with .tf files, whose path is most often only a label.
func (d *Detector) changeIn(read eval.Path, rootDir string) string {
	base := read.Pattern.Base
	return d.paths.matching(base, func(path string) bool {
		return read.Pattern.Matches(path) && (read.Certainty == eval.Read || path == base || !isReadme(path) ||
			read.Certainty == eval.Given && !project.Contains(base, rootDir) && !project.HasConfiguration(base))
	})
}

func (d *Detector) versionFilesAbove(dir string) (files []string) {
	for ; project.Contains(d.diff.top, dir) && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		files = append(files, d.versionFiles[dir]...)
	}
	return files
}

func (d *Detector) describe(change git.Change) string {
	verb := "changed"
	if change.Added {
		verb = "was added"
	} else if change.Deleted {
		verb = "was deleted"
	}
	return fmt.Sprintf("%s %s", d.project.Show(filepath.Join(d.diff.top, change.Path)), verb)
}

// TouchesModule reports whether any file of the module in dir has changed, since a script in it may read the others.
func (d *Detector) TouchesModule(dir string) bool {
	return d.inModule(dir) != ""
}

func (d *Detector) inModule(dir string) string {
	return d.inModules.Get(dir, func() string { return d.paths.inFolder(dir, project.HasConfiguration) })
}

// MayChangeRules reports whether the rules files, or what they read, may have been others at the merge base.
func (d *Detector) MayChangeRules(files []*project.File) bool {
	// A file that is gone, or no longer included, is not among the inputs.
	for _, change := range d.diff.changes {
		if name := strings.ToLower(path.Base(change.Path)); path.Ext(name) == ".hcl" && name[0] != '.' {
			return true
		}
	}
	return len(d.diff.changes) > 0 && slices.ContainsFunc(files, func(file *project.File) bool {
		inputs := d.project.InputsOf(file)
		return inputs.Anything ||
			d.ChangesAny(inputs.Files) ||
			slices.ContainsFunc(inputs.Folders, d.paths.changesNamesIn)
	})
}

// FoldersOfRulesFiles returns each folder whose tfassert.hcl was added, changed or deleted.
func (d *Detector) FoldersOfRulesFiles() (dirs []string) {
	for _, change := range d.diff.changes {
		if path.Base(change.Path) == project.FileName {
			dirs = append(dirs, filepath.Join(d.diff.top, path.Dir(change.Path)))
		}
	}
	return dirs
}

// ChangesAny reports whether any of some files has changed.
func (d *Detector) ChangesAny(files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return d.paths.affecting(file) != "" })
}

// AddedFiles returns those that the merge base lacks.
func (d *Detector) AddedFiles() (files []string) {
	for _, change := range d.diff.changes {
		if change.Added || change.Untracked {
			files = append(files, filepath.Join(d.diff.top, change.Path))
		}
	}
	return files
}

// FormerBackendFiles returns the changed .tf files that may have held another backend at the merge base.
func (d *Detector) FormerBackendFiles(loader *config.Loader) (files []string) {
	for _, change := range d.diff.changes {
		if change.Added || !config.IsConfigFile(path.Base(change.Path)) {
			continue
		}
		file := filepath.Join(d.diff.top, change.Path)
		module, err := loader.Module(filepath.Dir(file), config.OpenTofu)
		backendIsUnchanged := err == nil && module.Backend != nil && !module.Backend.UsesVariables() &&
			d.paths.atOrAbove(module.Backend.Position.File) == ""
		if change.Deleted || !backendIsUnchanged {
			files = append(files, file)
		}
	}
	return files
}

// Export writes files of the merge base to a temporary folder, or all of its files if files is nil.
func (d *Detector) Export(files []string) (*BaseTree, error) {
	scratch, err := os.MkdirTemp("", "tfassert-base")
	if err != nil {
		return nil, err
	}
	tree := &BaseTree{scratch: scratch, now: d.diff.top, changed: d.paths}
	if err := d.exportInto(tree, files); err != nil {
		tree.Close()
		return nil, err
	}
	return tree, nil
}

func (d *Detector) exportInto(tree *BaseTree, files []string) error {
	scratch, err := d.project.Canonical(tree.scratch)
	if err != nil {
		return err
	}
	tree.then = filepath.Join(scratch, "tree")
	// The .git folder ends the search for rules files above.
	for _, dir := range []string{filepath.Join(tree.then, ".git"), tree.PathThen(d.project.Dir)} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	var names []string
	for _, file := range files {
		names = append(names, project.Relative(d.diff.top, file))
	}
	return git.Export(d.diff.top, d.diff.base, tree.then, names)
}
