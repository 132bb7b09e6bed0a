package workdir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// A claim keeps the user's other runs on this machine away from a root, since a backend may have no lock.
//
// It is an empty file that counts for as long as any process has it open. Terraform gets it as its stdin, so the claim
// lasts until Terraform ends, even if we are killed. A provisioner has a stdin of its own, so a daemon that one starts
// does not keep the claim.
//
// Claims are kept outside the checkout, which may be read-only, and outside --out, which differs from run to run.
// Each folder of roots has a folder of claims.
type claim struct {
	file *os.File
	path string
	// guard is the folder that stands in the place of errored.tfstate. It is empty for a root with a folder to itself.
	guard string
	// unattended is set if a Terraform may still be running that we can no longer wait for.
	unattended bool
}

// wholeFolder names the claim of a root that has its folder to itself.
const wholeFolder = "all"

// Claim takes the roots for this run until [Run.Close]. It takes none if another run has one of them.
func (r *Run) Claim(specs []Spec) error {
	if len(specs) == 0 {
		return nil
	}
	var err error
	if r.claimsDir, err = claimsDir(); err != nil {
		return err
	}
	turn := r.claimsTurn()
	if err := turn.Lock(); err != nil {
		return fmt.Errorf("cannot tell whether another run is working on these roots: %w", err)
	}
	r.claims = map[string]*claim{}
	for _, spec := range specs {
		if err = r.claim(spec); err != nil {
			break
		}
	}
	if err = errors.Join(err, turn.Close()); err != nil {
		r.releaseClaims()
	}
	return err
}

// claimsTurn is locked by the run that is adding, testing or removing claims.
func (r *Run) claimsTurn() *flock.Flock {
	return flock.New(filepath.Join(r.claimsDir, "turn"))
}

func (r *Run) claim(spec Spec) error {
	dir := filepath.Join(r.claimsDir, digest.Of(spec.Workdir.Dir))
	c := &claim{path: filepath.Join(dir, wholeFolder)}
	if spec.SharesDir {
		c.path, c.guard = filepath.Join(dir, "root-"+spec.ID), spec.Workdir.Path(erroredState)
	}
	if isHeld(c.path) || isHeld(filepath.Join(dir, wholeFolder)) || !spec.SharesDir && holdsAny(dir) {
		return fmt.Errorf("another tfassert, or a Terraform that one started, is working in %s\n"+
			"Wait for it to end. Terraform finishes its work even if its tfassert was killed", spec.Path)
	}
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		c.file, err = openExclusive(c.path)
	}
	if err != nil {
		return fmt.Errorf("cannot keep other runs out of %s: %w", spec.Path, err)
	}
	r.claims[spec.ID] = c
	return nil
}

// releaseClaims also removes the guard of each folder in which no other run is working.
func (r *Run) releaseClaims() {
	if len(r.claims) == 0 {
		return
	}
	turn := r.claimsTurn()
	hasTurn := turn.Lock() == nil
	defer func() { _ = turn.Close() }()
	guards := map[string]string{}
	for _, c := range r.claims {
		_ = c.file.Close()
		if hasTurn && !c.unattended {
			// A provider that outlives a crashed Terraform still has the file open.
			_ = os.Remove(c.path)
			guards[filepath.Dir(c.path)] = c.guard
		}
	}
	r.claims = nil
	for dir, guard := range guards {
		if holdsAny(dir) {
			continue
		}
		_ = os.Remove(dir)
		if info, err := os.Stat(guard); err == nil && info.IsDir() {
			_ = os.Remove(guard)
		}
	}
}

// isHeld reports whether a claim counts, and removes one that does not.
func isHeld(path string) bool {
	if !regularfile.PathExists(path) {
		return false
	}
	file, err := openExclusive(path)
	if err != nil {
		return true
	}
	_ = file.Close()
	_ = os.Remove(path)
	return false
}

func holdsAny(dir string) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isHeld(filepath.Join(dir, entry.Name())) {
			return true
		}
	}
	return false
}

// claimsDir makes the user's folder of claims. TMPDIR comes last, since it can differ from job to job.
func claimsDir() (string, error) {
	var err error
	for _, parent := range []string{sharedTempDir(), os.TempDir()} {
		dir := filepath.Join(parent, fmt.Sprint("tfassert-claims-", os.Geteuid()))
		if err = os.Mkdir(dir, 0o700); err != nil && !os.IsExist(err) {
			continue
		}
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && private.IsOurs(info) {
			return dir, nil
		}
		err = fmt.Errorf("%s is not a folder of this user", dir)
	}
	return "", fmt.Errorf("cannot keep other runs out of these roots: %w\nSet TMPDIR to a folder that you can write", err)
}
