package git

import (
	"os"
	"path"
	"strings"
)

// Source is a folder of a commit in another repository.
type Source struct {
	// URL may be a path that starts at From.
	URL, From string
	// Folder is empty for the top.
	Commit, Folder string
}

// Download writes the files of a source into a new folder. Git uses the user's credentials, but asks for none.
func Download(source Source, into string) error {
	repository, err := os.MkdirTemp("", "tfassert-git")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(repository) }()
	if err := os.Mkdir(into, 0o700); err != nil {
		return err
	}
	objectFormat := map[int]string{40: "sha1", 64: "sha256"}[len(source.Commit)]
	folder := strings.TrimPrefix(path.Clean("/"+source.Folder), "/")
	for _, args := range [][]string{
		{"init", "--quiet", "--object-format=" + objectFormat},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--end-of-options", source.URL, source.Commit},
		{"read-tree", "--reset", "-u", "--no-sparse-checkout", source.Commit + "^{commit}:" + folder},
	} {
		cmd := command(source.From, args, "core.autocrlf=false")
		cmd.Env = append(cmd.Env, "GIT_DIR="+repository, "GIT_WORK_TREE="+into, "GIT_TERMINAL_PROMPT=0")
		if _, err := output(cmd, args[0]); err != nil {
			return err
		}
	}
	return nil
}
