package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// entry is a tracked path, as the index has it.
type entry struct {
	path string
	// line is the entry as update-index --index-info takes it: the mode, the object, the stage and the path.
	line string
	// isSkipped is the mark skip-worktree, and isAssumed is assume-unchanged. Git looks at no file that has either.
	isSkipped, isAssumed bool
}

func (e entry) isSubmodule() bool { return strings.HasPrefix(e.line, "160000 ") }
func (e entry) isSymlink() bool   { return strings.HasPrefix(e.line, "120000 ") }

func readIndex(top string) ([]entry, error) {
	lines, err := list(top, "ls-files", "-z", "--stage", "-v")
	entries := make([]entry, len(lines))
	for i, tagged := range lines {
		tag, line, _ := strings.Cut(tagged, " ")
		_, path, _ := strings.Cut(line, "\t")
		entries[i] = entry{path: path, line: line, isSkipped: tag == "S" || tag == "s", isAssumed: tag >= "a"}
	}
	return entries, err
}

// Absent is a tracked path that is not checked out.
type Absent struct {
	// Path is absolute.
	Path string
	// IsSubmodule is set for a submodule, of whose files nothing is known.
	IsSubmodule bool
	// IsSparse is set if a sparse checkout leaves it out. Otherwise it is a submodule that was never updated.
	IsSparse bool
}

// NotCheckedOut returns what the work tree at top lacks, in its submodules too. It starts git only if there is a sparse
// checkout or a submodule.
func NotCheckedOut(top string) ([]Absent, error) {
	isSparse := mayBeSparse(top)
	if !isSparse && !exists(filepath.Join(top, ".gitmodules")) {
		return nil, nil
	}
	entries, err := readIndex(top)
	if err != nil {
		if !isSparse {
			// A job that only reviews may have no git, and the rules in a missing submodule fail to load.
			err = nil
		}
		return nil, err
	}
	var absent []Absent
	for _, e := range entries {
		switch path := filepath.Join(top, e.path); {
		case isSparse && e.isSkipped && !exists(path):
			absent = append(absent, Absent{Path: path, IsSubmodule: e.isSubmodule(), IsSparse: true})
		case e.isSubmodule() && hasRepository(path):
			inner, err := NotCheckedOut(path)
			if err != nil {
				return nil, err
			}
			absent = append(absent, inner...)
		case e.isSubmodule() && isEmptyOrMissing(path):
			absent = append(absent, Absent{Path: path, IsSubmodule: true})
		}
	}
	return absent, nil
}

// mayBeSparse reports whether the work tree has the patterns of a sparse checkout, which need not be in use.
func mayBeSparse(top string) bool {
	gitDir := filepath.Join(top, ".git")
	// In a linked work tree or a submodule, .git is a file that names the folder.
	if pointer, err := regularfile.Read(gitDir); err == nil {
		gitDir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:"))
		if !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(top, gitDir)
		}
	}
	return exists(filepath.Join(gitDir, "info", "sparse-checkout"))
}

func hasRepository(dir string) bool {
	return exists(filepath.Join(dir, ".git"))
}

func isEmptyOrMissing(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) == 0
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
