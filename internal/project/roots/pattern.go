package roots

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// rootsPattern is one pattern of the roots argument of a rule or a waiver.
type rootsPattern struct {
	text hclfile.Pattern
	file *project.File
	// dir is the folder of the file that holds the pattern, which another file may have included.
	dir string
}

// isOwnFolder reports whether the pattern is ".", which in a lower file is not the root that has that name.
func (p rootsPattern) isOwnFolder() bool {
	return p.text == "." && p.file.IsLower()
}

// bases returns the folders from which the pattern's paths start.
func (p rootsPattern) bases() []string {
	if p.isOwnFolder() {
		return []string{p.dir, p.file.Dir}
	}
	return slices.Compact([]string{p.dir, p.file.Dir, p.file.Outermost().Dir})
}

// patternMatcher decides which roots a pattern is for. Nothing in that depends on the current directory.
type patternMatcher struct {
	project *project.Project
	// spellings holds the folders with .tf files below each folder that has been walked.
	spellings once.Map[string, []spelling]
	folders   once.Map[rootsPattern, map[string]bool]
}

// spelling is a way to a canonical folder, perhaps through symlinks.
type spelling struct{ path, dir string }

func (m *patternMatcher) patternsOf(selector policy.RootSelector, file *project.File) []rootsPattern {
	patterns := make([]rootsPattern, len(selector.Patterns))
	for i, pattern := range selector.Patterns {
		patterns[i] = rootsPattern{text: pattern, file: file, dir: m.project.DirOf(selector.Source)}
	}
	return patterns
}

// namesOf returns what the pattern is compared with: the root's name, and its path from the pattern's file.
func (m *patternMatcher) namesOf(root *Root, p rootsPattern) (names []string) {
	if root.IsDeclared() || p.file.Outermost().Dir == m.project.Base() && !p.isOwnFolder() {
		names = append(names, root.Name)
	}
	if root.Dir == "" {
		return names
	}
	for _, base := range p.bases() {
		// A wildcard does not stand for the way up.
		if project.Contains(base, root.Dir) || strings.HasPrefix(string(p.text), "..") {
			names = append(names, project.Relative(base, root.Dir))
		}
	}
	return names
}

func (m *patternMatcher) matches(p rootsPattern, root *Root) bool {
	return slices.ContainsFunc(m.namesOf(root, p), p.text.Match) || m.foldersOf(p)[root.Dir]
}

// isLikelyTypo reports whether a pattern misses a root only by letter case, by spaces at its ends, by the way in
// which a path is written, or by the folder from which it starts.
func (m *patternMatcher) isLikelyTypo(p rootsPattern, root *Root) bool {
	plain := func(name string) string {
		name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
		if filepath.IsAbs(name) {
			name = project.Relative(m.project.Base(), name)
		}
		return strings.ToLower(path.Clean(name))
	}
	pattern := hclfile.Pattern(plain(string(p.text)))
	names := append(m.namesOf(root, p), root.Name)
	return !p.isOwnFolder() && slices.ContainsFunc(names, func(name string) bool { return pattern.Match(plain(name)) })
}

// foldersOf returns the folders with .tf files that a pattern matches under any spelling.
func (m *patternMatcher) foldersOf(p rootsPattern) map[string]bool {
	return m.folders.Get(p, func() map[string]bool { return m.findFolders(p) })
}

func (m *patternMatcher) findFolders(p rootsPattern) map[string]bool {
	folders := map[string]bool{}
	start, _, hasWildcard := strings.Cut(string(p.text), "*")
	for _, base := range p.bases() {
		switch {
		case path.Clean(string(p.text)) != string(p.text) || path.IsAbs(start):
		case hasWildcard:
			for _, found := range m.spellingsBelow(filepath.Join(base, path.Dir(start+"x"))) {
				if p.text.Match(project.Relative(base, found.path)) {
					folders[found.dir] = true
				}
			}
		default:
			dir, err := m.project.Canonical(filepath.Join(base, start))
			if err == nil && project.HasConfiguration(dir) {
				folders[dir] = true
			}
		}
	}
	return folders
}

// spellingsBelow lists the folders with .tf files at or below a path. It follows each symlink, and goes on
// below the symlink's target if that is in the project.
func (m *patternMatcher) spellingsBelow(start string) []spelling {
	return m.spellings.Get(start, func() []spelling { return m.findSpellings(start) })
}

func (m *patternMatcher) findSpellings(start string) (found []spelling) {
	var walk func(at spelling, trail []string)
	walk = func(at spelling, trail []string) {
		entries, _ := os.ReadDir(at.dir)
		if project.HoldsConfiguration(entries) {
			found = append(found, at)
		}
		isInside := len(trail) == 0 || project.Contains(trail[0], at.dir) || project.Contains(m.project.Base(), at.dir)
		if !isInside || slices.Contains(trail, at.dir) {
			return
		}
		for _, entry := range entries {
			child := spelling{filepath.Join(at.path, entry.Name()), filepath.Join(at.dir, entry.Name())}
			if entry.Type()&fs.ModeSymlink != 0 && project.IsDir(child.dir) {
				child.dir, _ = m.project.Canonical(child.dir)
			} else if !entry.IsDir() || project.IsToolFolder(entry.Name()) {
				continue
			}
			walk(child, append(trail, at.dir))
		}
	}
	if dir, err := m.project.Canonical(start); err == nil {
		walk(spelling{start, dir}, nil)
	}
	return found
}
