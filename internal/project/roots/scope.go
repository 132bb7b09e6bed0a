package roots

import (
	"fmt"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func (c *catalog) selectionOf(roots []*Root, sources project.Sources) *Selection {
	files := c.filesOf(roots)
	selection := &Selection{Roots: roots, Known: len(c.all), Preflights: preflightsOf(files), Scope: c.scopeOf(roots)}
	selection.Record = Record{Sources: sources, Files: append([]string{}, selection.Scope.RulesFiles...)}
	selection.Record.Paths = c.portable(sources.Paths)
	return selection
}

// preflightsOf returns each once, although two files can include it.
func preflightsOf(files []*project.File) (preflights []project.Preflight) {
	for _, file := range files {
		for _, preflight := range file.Preflights {
			if !slices.ContainsFunc(preflights, func(other project.Preflight) bool {
				return other.File == preflight.File && other.Line == preflight.Line
			}) {
				preflights = append(preflights, preflight)
			}
		}
	}
	return preflights
}

// scopeOf says which rules files were read for the roots, and which were not but may have been meant to be.
func (c *catalog) scopeOf(roots []*Root) (scope result.Scope) {
	if top := c.WorkTree(c.Dir); top != "" {
		scope.WorkingDir = project.Relative(top, c.Dir)
	}
	for _, file := range c.filesOf(roots) {
		scope.RulesFiles = append(scope.RulesFiles, file.Paths...)
	}
	slices.Sort(scope.RulesFiles)
	scope.RulesFiles = slices.Compact(scope.RulesFiles)

	var dirs []string
	for _, root := range roots {
		dirs = append(dirs, root.Dir)
	}
	for _, path := range c.Lookalikes(dirs) {
		scope.Notes = append(scope.Notes, fmt.Sprintf("%s was not read: a rules file must be named %s.", path, project.FileName))
	}
	return scope
}

// digestOf identifies what all shards of a run have in common: the roots, their order and rules, the mode and the commit.
func (c *catalog) digestOf(roots []*Root, mode string, isSharded bool) string {
	about := map[string][]string{}
	for _, root := range roots {
		about[root.Name] = slices.Sorted(slices.Values(Names(root.After)))
		for _, rule := range root.Policy.Rules {
			about[root.Name] = append(about[root.Name], "rule "+rule.Name)
		}
	}
	var head git.Commit
	if isSharded {
		head, _ = git.Head(c.Dir) // Outside git there is none.
	}
	return digest(about, mode, head.ID)
}
