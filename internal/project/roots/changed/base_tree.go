package changed

import (
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// BaseTree is a copy of files of the merge base, in a temporary folder.
type BaseTree struct {
	scratch string
	// now is the top of the work tree, and then is that of the copy.
	now, then string
	changed   changedPaths
}

// PathThen returns the copy's path for one in the work tree, and any other path as it is.
func (b *BaseTree) PathThen(path string) string {
	return move(path, b.now, b.then)
}

// PathNow is the reverse of [BaseTree.PathThen].
func (b *BaseTree) PathNow(path string) string {
	return move(path, b.then, b.now)
}

// AddUnchangedFiles completes the copy of a work tree's folder with the .tf files that were not exported, because they
// have not changed or are ignored.
func (b *BaseTree) AddUnchangedFiles(dir string) {
	names, _ := config.FileNames(dir)
	for _, name := range names {
		file := filepath.Join(dir, name)
		if _, err := os.Lstat(b.PathThen(file)); err != nil && b.changed.atOrAbove(file) == "" {
			content, _ := regularfile.Read(file)
			// Without the file, the former state is unknown or seems abandoned, which only selects more.
			_ = os.WriteFile(b.PathThen(file), content, 0o600)
		}
	}
}

// Close removes the copy.
func (b *BaseTree) Close() {
	_ = os.RemoveAll(b.scratch)
}

func move(path, from, to string) string {
	if project.Contains(from, path) {
		return filepath.Join(to, path[len(from):])
	}
	return path
}
