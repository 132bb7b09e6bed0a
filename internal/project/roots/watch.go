package roots

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// matching returns a changed path that a watch pattern matches, or that lies in a folder which it matches.
func (t *toucher) matching(pattern string) string {
	base := watchBase(pattern)
	for _, changed := range t.paths.below(base) {
		if watches(pattern, changed) || isDir(changed) {
			return changed
		}
	}
	return t.paths.atOrAbove(base)
}

// watchBase returns the path before any wildcard.
func watchBase(pattern string) string {
	for !hclfile.Pattern(pattern).Literal() {
		pattern = filepath.Dir(pattern)
	}
	return pattern
}

// watches lets "**/" stand for no folder too, as it does in other tools.
func watches(pattern, path string) bool {
	const separator = string(filepath.Separator)
	pattern = strings.ReplaceAll(pattern, "**"+separator, "*")
	return hclfile.Patterns{hclfile.Pattern(pattern), hclfile.Pattern(pattern + separator + "*")}.Select(path)
}

// idleWatches reports each watch pattern of the roots that matches no file.
func (c *catalog) idleWatches(roots []*Root) (notes []string) {
	checked := map[string]bool{}
	for _, root := range roots {
		if !root.IsDeclared() {
			continue
		}
		for _, pattern := range root.declaration.Watch {
			if checked[pattern] {
				continue
			}
			checked[pattern] = true
			found := false
			_ = filepath.WalkDir(watchBase(pattern)+string(filepath.Separator)+".", func(path string, _ fs.DirEntry, err error) error {
				if found = err == nil && watches(pattern, filepath.Clean(path)); found {
					return fs.SkipAll
				}
				return nil
			})
			if _, err := os.Stat(pattern); !found && err != nil {
				notes = append(notes, fmt.Sprintf("The root %s watches %s, which matches nothing (%s).", root.Name, c.Show(pattern), hclfile.Place(root.declaration.Source)))
			}
		}
	}
	return notes
}
