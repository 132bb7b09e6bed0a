package config

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// diskSource is a module's source that names an absolute path on this machine, by itself or as a file URL.
type diskSource struct {
	// getter is what stands before "::", such as "git".
	getter string
	// path is the folder, archive or repository, and subdir is what follows "//".
	path, subdir string
	query        url.Values
}

var (
	forcedGetter = regexp.MustCompile(`^([A-Za-z0-9]+)::(.+)$`)
	archiveName  = regexp.MustCompile(`\.(zip|gz|bz2|xz|zst|tar|tgz|tbz2|txz|tzst)$`)
)

func parseDiskSource(source string) (s diskSource, ok bool) {
	if match := forcedGetter.FindStringSubmatch(source); match != nil {
		s.getter, source = match[1], match[2]
	}
	source, query, _ := strings.Cut(source, "?")
	s.query, _ = url.ParseQuery(query)
	if address, err := url.Parse(source); err == nil && address.Scheme == "file" {
		source = address.Path
		// On Windows, a slash stands before the drive.
		if rest := strings.TrimPrefix(source, "/"); filepath.VolumeName(rest) != "" {
			source = rest
		}
	}
	if !filepath.IsAbs(source) {
		return s, false
	}
	// A path on a Windows share starts with two slashes.
	rest, subdir, _ := strings.Cut(source[1:], "//")
	s.path, s.subdir = filepath.Clean(source[:1]+rest), subdir
	return s, true
}

// isSymlinked reports whether init makes a symlink to the folder, and no copy.
func (s diskSource) isSymlinked() bool {
	return (s.getter == "" || s.getter == "file") && !s.query.Has("archive") && !archiveName.MatchString(s.path)
}

// localDir returns the folder that a source names if Terraform reads the module there, and otherwise "".
func localDir(source string) string {
	slashed := strings.ReplaceAll(source, `\`, "/")
	if strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../") {
		return source
	}
	if s, ok := parseDiskSource(source); ok && s.isSymlinked() {
		return filepath.Join(s.path, s.subdir)
	}
	return ""
}

// CopiedFrom returns the archive or the repository on this machine from which init installs the module. It returns ""
// for any other source, and for one that names a revision, which a change of the files leaves as it is.
func (t *Tree) CopiedFrom() string {
	if s, ok := parseDiskSource(t.Source); ok && !s.isSymlinked() && !s.query.Has("ref") {
		return s.path
	}
	return ""
}
