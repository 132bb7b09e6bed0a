package pipeline

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/git"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/store"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// fileDigester makes and checks the digests of the files that a plan's changes read.
type fileDigester struct {
	root *roots.Root
	// out is the --out folder.
	out string
	// slow is set beside an encrypted plan. A file as short as a password then gets a salted digest that is slow to
	// compute, so that the manifest allows no fast guessing.
	slow bool
	salt string
}

func (j *job) fileDigester(checksum string) fileDigester {
	return fileDigester{root: j.root, out: j.slot.OutDir(), slow: j.slot.Plan().IsEncrypted(), salt: checksum}
}

// record notes the digest of each file and each listing that an apply reads.
func (d fileDigester) record(reviewed *store.PlanRecord, tree *config.Tree, apply eval.Apply) {
	paths, sets := eval.FilesReadBy(tree, apply)
	reviewed.Files = map[string]string{}
	addListing := func(dir string, listing store.Listing) {
		listing.Dir, listing.Digest = project.Relative(d.root.Dir, dir), d.digestListing(dir, listing)
		reviewed.Listings = append(reviewed.Listings, listing)
	}
	for _, pattern := range paths {
		if pattern.IsLiteral() {
			reviewed.Files[project.Relative(d.root.Dir, pattern.Base)] = d.digest(pattern.Base)
		} else if isFolder(pattern.Base) && isSource(tree, pattern.Base) || isMissing(pattern.Base) {
			rest := strings.TrimPrefix(pattern.Text(), filepath.ToSlash(pattern.Base)+"/")
			addListing(pattern.Base, store.Listing{Pattern: rest})
		}
	}
	for _, set := range sets {
		addListing(set.Dir, store.Listing{Glob: set.Glob})
	}
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func isMissing(name string) bool {
	_, err := os.Stat(name)
	return name != "" && os.IsNotExist(err)
}

// isSource reports whether a folder belongs to the checkout or to a module. Any other, such as /tmp, changes by itself.
func isSource(tree *config.Tree, dir string) bool {
	for node := range tree.All() {
		if node.Module != nil && project.Contains(node.Module.Dir, dir) {
			return true
		}
	}
	top := git.NearestTop(tree.Root.Dir)
	return top != "" && project.Contains(top, dir)
}

// check returns [workdir.Outdated] if a file or a listing is not as the plan run recorded it.
func (d fileDigester) check(record *store.Record) error {
	for _, name := range slices.Sorted(maps.Keys(record.Plan.Files)) {
		if file, ok := d.locate(name, record); ok && d.digest(file) != record.Plan.Files[name] {
			return workdir.Outdated("Its changes read the file " + name +
				", which is not as it was when they were reviewed.")
		}
	}
	for _, listing := range record.Plan.Listings {
		if dir, ok := d.locate(listing.Dir, record); ok && d.digestListing(dir, listing) != listing.Digest {
			glob := listing.Glob + strings.ReplaceAll(
				strings.ReplaceAll(listing.Pattern, pathpattern.AnyText, "**"), pathpattern.AnyName, "*")
			return workdir.Outdated("Its changes read the files " + path.Join(listing.Dir, glob) +
				", which are not as they were when it was reviewed.")
		}
	}
	return nil
}

// locate finds a recorded path in this checkout. It reports false if init has yet to install the module that has it.
func (d fileDigester) locate(name string, record *store.Record) (file string, ok bool) {
	recorded := filepath.FromSlash(name)
	if filepath.IsAbs(recorded) {
		return recorded, true
	}
	file = filepath.Join(d.root.Dir, recorded)
	if _, err := os.Stat(file); err != nil && project.Contains(d.root.DataDir(), file) {
		return "", false
	} else if err != nil && !filepath.IsLocal(recorded) {
		// A file outside the checkout, as in the home folder, has not moved with it.
		file = filepath.Join(record.Binding.Dir, recorded)
	}
	return file, true
}

// digestListing covers the names of a fileset's members, or the names and contents of all that a pattern matches.
func (d fileDigester) digestListing(dir string, listing store.Listing) string {
	members := map[string]string{}
	if listing.Pattern == "" {
		// Terraform fails on a folder that it cannot list.
		names, _ := eval.FileSet{Dir: dir, Glob: listing.Glob}.Members()
		for _, name := range names {
			if !d.isWorkFile(dir, name) {
				members[name] = ""
			}
		}
		return digest.Of(members)
	}
	pattern := pathpattern.New(dir, "./"+listing.Pattern)
	// What cannot be listed is missing from the digest, which then differs from one that has it.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch file := filepath.Join(dir, name); {
		case entry == nil || name == ".":
		case d.isWorkFile(dir, name) && entry.IsDir():
			return fs.SkipDir
		case !d.isWorkFile(dir, name) && !entry.IsDir() && pattern.Matches(file):
			members[name] = d.digest(file)
		}
		return nil
	})
	return digest.Of(members)
}

// isWorkFile reports whether git, Terraform or tfassert writes a path below a folder in the course of their work.
func (d fileDigester) isWorkFile(dir, name string) bool {
	for _, own := range []string{d.out, d.root.DataDir()} {
		if project.Contains(own, filepath.Join(dir, name)) && !project.Contains(own, dir) {
			return true
		}
	}
	return slices.ContainsFunc(strings.Split(name, "/"), func(step string) bool {
		return step == ".git" || step == ".terraform" || step == lockfile.Name || strings.Contains(step, ".tfstate")
	})
}

// digest returns "" for anything but a readable file.
func (d fileDigester) digest(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	sum := hash.Sum(nil)
	const short, rounds = 256, 100_000
	if d.slow && info.Size() <= short {
		sum, _ = pbkdf2.Key(sha256.New, string(sum), []byte(d.salt), rounds, sha256.Size)
	}
	return hex.EncodeToString(sum)
}
