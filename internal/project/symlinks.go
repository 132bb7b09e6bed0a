package project

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
)

// Symlinks follows the symlinks on the way to a file, which need not exist. It looks at each folder once, since the
// states of many roots lie in the same ones. The zero value is ready, and safe for concurrent use.
type Symlinks struct {
	resolved once.Map[string, string]
}

// Resolve takes a clean, absolute path.
func (s *Symlinks) Resolve(path string) string {
	return s.resolved.Get(path, func() string {
		target := path
		if parent := filepath.Dir(path); parent != path {
			target = filepath.Join(s.Resolve(parent), filepath.Base(path))
		}
		if info, err := os.Lstat(target); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			if followed, err := filepath.EvalSymlinks(target); err == nil {
				return followed
			}
		}
		return target
	})
}
