package roots

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// linkResolver follows the links on the way to a file, which need not exist. It looks at each folder once, since the
// states of many roots lie in the same ones. It is safe for concurrent use.
type linkResolver struct {
	resolved sync.Map
}

// resolve takes a clean, absolute path.
func (l *linkResolver) resolve(path string) string {
	if target, done := l.resolved.Load(path); done {
		return target.(string)
	}
	target := path
	if parent := filepath.Dir(path); parent != path {
		target = filepath.Join(l.resolve(parent), filepath.Base(path))
	}
	if info, err := os.Lstat(target); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if followed, err := filepath.EvalSymlinks(target); err == nil {
			target = followed
		}
	}
	l.resolved.Store(path, target)
	return target
}
