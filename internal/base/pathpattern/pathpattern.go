// Package pathpattern describes a file or folder whose path is only partly known, such as the argument of
// file("${var.env}/policy.json"), a glob of fileset, or an entry of a root's watch list.
//
// A pattern answers "may this be the file?", so in doubt it matches more. It never looks at the disk.
package pathpattern

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// These stand for the unknown parts in the text of a pattern.
const (
	// AnyText may span folders.
	AnyText = "\x00"
	// AnyName stays within the name of one file or folder.
	AnyName = "\x01"
)

// Pattern is a path that may have unknown parts.
type Pattern struct {
	// Base is the file or folder itself, or the folder that holds all that the pattern matches. It is absolute, and its
	// symlinks are not followed. It is empty if the pattern can match anywhere.
	Base string

	text string
	// rest matches what follows Base. It is nil if the whole path is known.
	rest *regexp.Regexp
}

// New returns the pattern for text, which is absolute or starts at dir. A backslash in it separates folders on any
// system, as it does for Terraform.
func New(dir, text string) Pattern {
	return compile(dir, strings.ReplaceAll(text, `\`, "/"))
}

// FromWildcards takes an absolute path in which "*" stands for any text, slashes included, and "**/" also for no
// folder.
func FromWildcards(wildcards string) Pattern {
	// With AnyName after it, the folder that a lone "*" stands for cannot be left out.
	toText := strings.NewReplacer("**/", AnyText+"/", "*", AnyText+AnyName)
	return compile("", toText.Replace(filepath.ToSlash(wildcards)))
}

var (
	globChoice = regexp.MustCompile(`\{.*\}`)
	globInName = regexp.MustCompile(`\*|\?|\[[^]]*]|\\.`)
)

// GlobText turns a glob of fileset into text for [New], which matches at least as much. Put the folder and a
// slash before it.
func GlobText(glob string) string {
	glob = globChoice.ReplaceAllStringFunc(glob, func(choice string) string {
		if ups := strings.Count(choice, ".."); ups > 0 {
			return AnyText + strings.Repeat("/..", ups) + AnyText
		}
		if strings.ContainsAny(choice, "/"+AnyText) || strings.Contains(choice, "**") {
			return AnyText
		}
		return AnyName
	})
	return globInName.ReplaceAllString(strings.ReplaceAll(glob, "**", AnyText), AnyName)
}

func compile(dir, text string) Pattern {
	absolute := func(name string) string {
		if filepath.IsAbs(name) {
			return filepath.Clean(name)
		}
		return filepath.Join(dir, name)
	}
	firstUnknown := strings.IndexAny(text, AnyText+AnyName)
	if firstUnknown < 0 {
		base := absolute(text)
		return Pattern{Base: base, text: filepath.ToSlash(base)}
	}
	folder, _ := path.Split(text[:firstUnknown])
	rest := text[len(folder):]
	// An unknown part may span any number of folders, so a step up after it may lead anywhere below a higher folder.
	if ups := strings.Count(rest, "/.."); ups > 0 {
		folder += strings.Repeat("../", ups)
		rest = AnyText + rest[strings.LastIndex(rest, "/..")+len("/.."):]
	}
	rest = path.Clean(rest)
	pattern := Pattern{text: rest, rest: regexpOf(rest)}
	// A path that starts with an unknown part may be absolute.
	if !strings.HasPrefix(text, AnyText) {
		pattern.Base = absolute(folder)
		pattern.text = path.Join(filepath.ToSlash(pattern.Base), rest)
	}
	return pattern
}

func regexpOf(text string) *regexp.Regexp {
	// An unknown folder may be ".", or empty.
	wildcards := strings.NewReplacer(AnyText+"/", "(.*/)?", AnyText, ".*", AnyName, "[^/]*")
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(text, AnyText))
	compiled, err := regexp.Compile("(?s)^" + wildcards.Replace(quoted) + "/")
	if err != nil {
		return regexp.MustCompile("") // It is too large, and so matches everything.
	}
	return compiled
}

// IsLiteral reports whether the whole path is known. It is then Base.
func (p Pattern) IsLiteral() bool {
	return p.rest == nil
}

// Matches reports whether an absolute path may be the one that the pattern describes, or lie below it.
func (p Pattern) Matches(file string) bool {
	rest, found := filepath.ToSlash(file)+"/", true
	if p.Base != "" {
		rest, found = strings.CutPrefix(rest, strings.TrimSuffix(filepath.ToSlash(p.Base), "/")+"/")
	}
	return found && (p.rest == nil || p.rest.MatchString(rest))
}

// Text returns the whole path with forward slashes, [AnyText] and [AnyName]. Patterns with the same text match alike.
func (p Pattern) Text() string {
	return p.text
}

// String returns the path with ** and * for its unknown parts.
func (p Pattern) String() string {
	return strings.NewReplacer(AnyText+AnyName, "**", AnyText, "**", AnyName, "*").Replace(p.text)
}
