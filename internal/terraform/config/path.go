package config

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// nameGap stands in a pattern for an unknown part of one name, where gap can span folders.
const nameGap = "\x01"

// Path is a file or folder that a configuration may read, or a pattern of them.
type Path struct {
	// Position is where the configuration names it.
	Position
	// Base is the file or folder itself, or the folder that holds all that the pattern matches. It is absolute, and its
	// symbolic links are not followed. It is empty if the pattern can match anywhere.
	Base string

	// pattern is the whole path with forward slashes, and rest matches what follows Base in it.
	pattern string
	rest    *regexp.Regexp
}

// String returns the path with * and ** for its unknown parts.
func (p Path) String() string {
	return strings.NewReplacer(gap, "**", nameGap, "*").Replace(p.pattern)
}

// IsPattern reports whether the path has an unknown part.
func (p Path) IsPattern() bool {
	return p.rest != nil
}

// Matches reports whether an absolute path is this one, or lies below it.
func (p Path) Matches(file string) bool {
	rest, found := strings.CutPrefix(filepath.ToSlash(file)+"/", strings.TrimSuffix(filepath.ToSlash(p.Base), "/")+"/")
	if p.Base == "" {
		rest, found = filepath.ToSlash(file)+"/", true
	}
	return found && (p.rest == nil || p.rest.MatchString(rest))
}

// newPath takes a pattern that is absolute, or starts at the root's folder.
func newPath(root *Root, pattern string, where Position) Path {
	pattern = strings.ReplaceAll(expandHome(pattern), `\`, "/")
	start := strings.IndexAny(pattern, gap+nameGap)
	if start < 0 {
		base := root.path(pattern)
		return Path{Position: where, Base: base, pattern: filepath.ToSlash(base)}
	}
	folder, _ := path.Split(pattern[:start])
	rest := pattern[len(folder):]
	// An unknown part may span any number of folders, so a step up after it may lead anywhere below a higher folder.
	if ups := strings.Count(rest, "/.."); ups > 0 {
		folder, rest = folder+strings.Repeat("../", ups), gap+rest[strings.LastIndex(rest, "/..")+len("/.."):]
	}
	rest = path.Clean(rest)
	found := Path{Position: where, pattern: rest, rest: compilePattern(rest)}
	// A path that starts with an unknown part may be absolute.
	if !strings.HasPrefix(pattern, gap) {
		found.Base = root.path(folder)
		found.pattern = path.Join(filepath.ToSlash(found.Base), rest)
	}
	return found
}

func compilePattern(pattern string) *regexp.Regexp {
	// An unknown folder may be ".", or empty.
	wildcards := strings.NewReplacer(gap+"/", "(.*/)?", gap, ".*", nameGap, "[^/]*")
	text := wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, gap)))
	compiled, err := regexp.Compile("(?s)^" + text + "/")
	if err != nil {
		return regexp.MustCompile("")
	}
	return compiled
}

var (
	globChoice = regexp.MustCompile(`\{.*\}`)
	globInName = regexp.MustCompile(`\*|\?|\[[^]]*]|\\.`)
)

// globPattern turns a pattern of fileset into one of ours, which matches at least as much.
func globPattern(glob string) string {
	glob = globChoice.ReplaceAllStringFunc(glob, func(choice string) string {
		if strings.Contains(choice, "/") || strings.Contains(choice, "**") || strings.Contains(choice, gap) {
			return gap
		}
		return nameGap
	})
	return globInName.ReplaceAllString(strings.ReplaceAll(glob, "**", gap), nameGap)
}
