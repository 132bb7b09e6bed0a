package roots

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// rootsPattern is one pattern of the roots argument of a rule or a waiver.
type rootsPattern struct {
	hclfile.Pattern
	file *project.File
	// dir is the folder of the file that holds the pattern, which another file may have included.
	dir string
}

// patternMatcher decides which roots a pattern is for. Nothing in that depends on the current directory.
type patternMatcher struct {
	project *project.Project
	// spellings holds the folders with configuration files below each folder that has been walked.
	spellings map[string][]spelling
	folders   map[rootsPattern]map[string]bool
}

// spelling is a way to a canonical folder, perhaps through links.
type spelling struct{ path, dir string }

func newPatternMatcher(p *project.Project) patternMatcher {
	return patternMatcher{project: p, spellings: map[string][]spelling{}, folders: map[rootsPattern]map[string]bool{}}
}

func (m patternMatcher) patternsOf(selector rules.RootSelector, file *project.File) []rootsPattern {
	patterns := make([]rootsPattern, len(selector.Patterns))
	for i, pattern := range selector.Patterns {
		patterns[i] = rootsPattern{Pattern: pattern, file: file, dir: m.project.DirOf(selector.Source)}
	}
	return patterns
}

// isOwnFolder reports whether the pattern is ".", which in a lower file is not the root that has that name.
func (p rootsPattern) isOwnFolder() bool {
	return p.Pattern == "." && p.file.Above != nil
}

// bases returns the folders from which the pattern's paths start.
func (p rootsPattern) bases() []string {
	if p.isOwnFolder() {
		return []string{p.dir, p.file.Dir}
	}
	return slices.Compact([]string{p.dir, p.file.Dir, p.file.Outermost().Dir})
}

// namesOf returns what the pattern is compared with: the root's name, and its path from the pattern's file.
func (m patternMatcher) namesOf(root *Root, p rootsPattern) (names []string) {
	if root.IsDeclared() || p.file.Outermost().Dir == m.project.Base() && !p.isOwnFolder() {
		names = append(names, root.Name)
	}
	if root.Dir == "" {
		return names
	}
	for _, base := range p.bases() {
		// A wildcard does not stand for the way up.
		if project.Contains(base, root.Dir) || strings.HasPrefix(string(p.Pattern), "..") {
			names = append(names, project.Relative(base, root.Dir))
		}
	}
	return names
}

func (m patternMatcher) matches(p rootsPattern, root *Root) bool {
	return slices.ContainsFunc(m.namesOf(root, p), p.Match) || m.foldersOf(p)[root.Dir]
}

// nearlyMatches reports whether a pattern misses a root only by letter case, by spaces at its ends, by the way in
// which a path is written, or by the folder from which it starts.
func (m patternMatcher) nearlyMatches(p rootsPattern, root *Root) bool {
	plain := func(name string) string {
		name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
		if filepath.IsAbs(name) {
			name = project.Relative(m.project.Base(), name)
		}
		return strings.ToLower(path.Clean(name))
	}
	pattern := hclfile.Pattern(plain(string(p.Pattern)))
	return !p.isOwnFolder() && slices.ContainsFunc(append(m.namesOf(root, p), root.Name), func(name string) bool { return pattern.Match(plain(name)) })
}

// foldersOf returns the folders with configuration files that a pattern matches under any spelling.
func (m patternMatcher) foldersOf(p rootsPattern) map[string]bool {
	if folders, done := m.folders[p]; done {
		return folders
	}
	folders := map[string]bool{}
	start, _, hasWildcard := strings.Cut(string(p.Pattern), "*")
	for _, base := range p.bases() {
		switch {
		case path.Clean(string(p.Pattern)) != string(p.Pattern) || path.IsAbs(start):
		case hasWildcard:
			for _, found := range m.spellingsBelow(filepath.Join(base, path.Dir(start+"x"))) {
				if p.Match(project.Relative(base, found.path)) {
					folders[found.dir] = true
				}
			}
		default:
			if dir, err := m.project.Canonical(filepath.Join(base, start)); err == nil && hasConfiguration(dir) {
				folders[dir] = true
			}
		}
	}
	m.folders[p] = folders
	return folders
}

// spellingsBelow lists the folders with configuration files at or below a path. It follows each link, and goes on
// below the link's target if that is in the project.
func (m patternMatcher) spellingsBelow(start string) []spelling {
	found, done := m.spellings[start]
	if done {
		return found
	}
	var walk func(at spelling, trail []string)
	walk = func(at spelling, trail []string) {
		entries, _ := os.ReadDir(at.dir)
		if holdsConfiguration(entries) {
			found = append(found, at)
		}
		if slices.Contains(trail, at.dir) || len(trail) > 0 && !project.Contains(trail[0], at.dir) && !project.Contains(m.project.Base(), at.dir) {
			return
		}
		for _, entry := range entries {
			child := spelling{filepath.Join(at.path, entry.Name()), filepath.Join(at.dir, entry.Name())}
			if entry.Type()&fs.ModeSymlink != 0 && isDir(child.dir) {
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
	m.spellings[start] = found
	return found
}

func holdsConfiguration(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && config.IsConfigFile(entry.Name())
	})
}
