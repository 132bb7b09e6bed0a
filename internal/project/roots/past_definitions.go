package roots

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

func (t *toucher) rulesMayDiffer(chosen []*Root) bool {
	// A file that is gone, or no longer included, is not among the inputs.
	for _, change := range t.changes {
		if name := strings.ToLower(path.Base(change.Path)); path.Ext(name) == ".hcl" && name[0] != '.' {
			return true
		}
	}
	for _, file := range t.filesOf(chosen) {
		inputs := t.InputsOf(file)
		if inputs.Anything && len(t.changes) > 0 || slices.ContainsFunc(inputs.Files, func(file string) bool { return t.paths.affecting(file) != "" }) {
			return true
		}
		for _, dir := range inputs.Folders {
			if t.paths.atOrAbove(dir) != "" || slices.ContainsFunc(t.paths.below(dir), func(path string) bool {
				return t.paths.byPath[path].Added || t.paths.byPath[path].Deleted || isDir(path)
			}) {
				return true
			}
		}
	}
	return false
}

// compareDefinitions reads the project as it was, notes the roots that it defined otherwise, and returns the roots
// that it declared otherwise, or that it no longer has. If it cannot be read, every root counts as redefined.
func (t *toucher) compareDefinitions(base baseTree, chosen []*Root, sources project.Sources, redefined map[*Root]string) []*Root {
	sources.Paths = slices.Clone(sources.Paths)
	for i, path := range sources.Paths {
		if full, err := t.Canonical(path); err == nil {
			sources.Paths[i] = base.pathThen(full)
		}
	}
	then, err := openCatalog(base.pathThen(t.Dir), sources)
	if err != nil {
		for _, root := range chosen {
			redefined[root] = "the rules files of the merge base cannot be read, so it may have changed"
		}
		return nil
	}
	for _, change := range t.changes {
		if path.Base(change.Path) == project.FileName {
			_ = then.visit(filepath.Join(base.then, path.Dir(change.Path))) // A mistake shows in the roots that it governs.
			_ = t.visit(filepath.Join(t.top, path.Dir(change.Path)))
		}
	}

	for _, root := range chosen {
		switch former := then.counterpart(root, base); {
		case former == nil || digest(former.definition(base.pathNow)) != digest(root.definition(base.pathNow)):
			redefined[root] = "its declaration is new, or changed"
		case !slices.Equal(then.fingerprints(former), t.fingerprints(root)):
			redefined[root] = "its rules changed"
		}
	}
	return slices.DeleteFunc(slices.Clone(then.all), func(former *Root) bool {
		root := t.byName[former.Name]
		return root == nil && !former.IsDeclared() || root != nil && digest(former.definition(base.pathNow)) == digest(root.definition(base.pathNow))
	})
}

// counterpart returns the root of the merge base that a present root stands in place of, with its policy, or nil.
func (c *catalog) counterpart(root *Root, base baseTree) *Root {
	dir := base.pathThen(root.Dir)
	if root.IsDeclared() {
		_ = c.visit(base.pathThen(root.declaration.File.Dir))
	} else if excluded, _ := c.isExcluded(dir); excluded {
		return nil
	} else if _, err := c.rootsIn(dir); err != nil {
		return nil
	}
	former := c.byName[root.Name]
	if former == nil || c.govern(former) != nil || c.setPolicy(former) != nil {
		return nil
	}
	return former
}

// definition returns all that a root block says of a root, with its paths in the working tree.
func (r *Root) definition(pathNow func(string) string) []any {
	parts := []any{pathNow(r.Dir), r.BackendConfig, r.Workspace, r.Environment}
	for _, file := range r.VarFiles {
		parts = append(parts, pathNow(file))
	}
	if r.IsDeclared() {
		for _, upstream := range r.declaration.DependsOn {
			parts = append(parts, []string{upstream.Name})
		}
		for _, pattern := range r.declaration.Watch {
			parts = append(parts, []string{"watch", pathNow(pattern)})
		}
	}
	return parts
}

// fingerprints identifies the rules, the waivers and the baselines of a root.
func (c *catalog) fingerprints(root *Root) (fingerprints []string) {
	applies := map[any]bool{}
	for _, rule := range root.Policy.Rules {
		applies[rule] = true
	}
	for _, waiver := range root.Policy.Waivers {
		applies[waiver] = true
	}
	for _, file := range root.files {
		for _, rule := range file.Rules {
			if applies[rule] {
				fingerprints = append(fingerprints, file.Fingerprint(rule.Source))
			}
		}
		for _, waiver := range file.Waivers {
			if applies[waiver] {
				fingerprints = append(fingerprints, file.Fingerprint(waiver.Source))
			}
		}
		if file.Baseline != "" {
			fingerprints = append(fingerprints, project.Relative(c.Dir, file.Baseline))
		}
	}
	slices.Sort(fingerprints)
	return fingerprints
}
