package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
)

var (
	// gitSource has the repository, the folder and the commit. The slashes after a scheme start no folder.
	gitSource = regexp.MustCompile(`^git::((?:[a-z+]+://)?[^?]+?)(?://([^?]*))?\?ref=([0-9a-f]{40}|[0-9a-f]{64})$`)
	// credentialsInURL leaves out the user name of SSH.
	credentialsInURL = regexp.MustCompile(`(?i)https?://[^/]*@|://[^/]*:[^/]*@`)
)

// fetchPack returns the folder of a git source in the user's cache. Only the first call for a source needs git.
func fetchPack(source, dir string) (string, error) {
	parts := gitSource.FindStringSubmatch(source)
	switch {
	case credentialsInURL.MatchString(source):
		return "", errors.New("its URL holds credentials, which reports would show\nGive them to git in a credential helper")
	case parts == nil || !filepath.IsLocal("./"+parts[2]):
		return "", errors.New(`a git source must name a full commit, as in "git::URL//FOLDER?ref=COMMIT", since a branch or a tag can move`)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	entry := filepath.Join(cache, "tfassert", "packs", digest.Of(source))
	if !isWhole(entry) {
		// Another run may have filled the entry meanwhile.
		if err := fill(entry, git.Source{URL: parts[1], From: dir, Commit: parts[3], Folder: parts[2]}); !isWhole(entry) {
			return "", fmt.Errorf("it cannot be fetched: %w", err)
		}
	}
	return filepath.Join(entry, "files"), nil
}

// isWhole reports whether an entry of the cache is as it was fetched. A lost file would mean rules that are skipped.
func isWhole(entry string) bool {
	recorded, err := os.ReadFile(filepath.Join(entry, "digest"))
	return err == nil && string(recorded) == digestOfFiles(entry)
}

func digestOfFiles(entry string) string {
	contents, files := map[string]string{}, os.DirFS(filepath.Join(entry, "files"))
	_ = fs.WalkDir(files, ".", func(name string, file fs.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() {
			content, _ := fs.ReadFile(files, name)
			contents[name] = digest.Of(content)
		} else {
			contents[name], _ = fs.ReadLink(files, name)
		}
		return nil
	})
	return digest.Of(contents)
}

// fill makes an entry appear whole or not at all.
func fill(entry string, source git.Source) error {
	if err := os.MkdirAll(filepath.Dir(entry), 0o700); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(entry), "new")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := git.Download(source, filepath.Join(scratch, "files")); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(scratch, "digest"), []byte(digestOfFiles(scratch)), 0o600); err != nil || isWhole(entry) {
		return err
	}
	return errors.Join(os.RemoveAll(entry), os.Rename(scratch, entry))
}
