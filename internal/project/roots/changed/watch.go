package changed

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
)

// WatchesAnything reports whether a pattern of a root block's watch argument matches a file or folder that exists.
func WatchesAnything(watched string) (found bool) {
	pattern := pathpattern.FromWildcards(watched)
	if _, err := os.Stat(watched); err == nil {
		return true
	}
	// The dot makes the walk follow a base that is a symlink.
	start := pattern.Base + string(filepath.Separator) + "."
	_ = filepath.WalkDir(start, func(path string, _ fs.DirEntry, err error) error {
		if found = err == nil && pattern.Matches(filepath.Clean(path)); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
