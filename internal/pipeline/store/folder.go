// Package store keeps the --out folder: the saved plans, the manifest that vouches for them, and the results.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
)

// The entries of the --out folder. The lock also marks the folder as ours. It is not a hidden file,
// since CI systems leave those out of an artifact.
const (
	lockName     = "tfassert.lock"
	plansName    = "plans"
	resultsName  = "results"
	manifestName = "manifest.json"
)

// Folder is the --out folder, which one run at a time has to itself.
type Folder struct {
	// name is the path as the user gave it.
	name, dir string
	lock      *flock.Flock
}

// NewFolder takes the folder for a new plan, and voids whatever an earlier run left in it.
func NewFolder(name string) (*Folder, error) {
	if err := os.MkdirAll(name, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the --out folder: %w", err)
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the --out folder: %w", err)
	}
	// A CI system may have brought back the results of an earlier job, and nothing else.
	holds := func(file string) bool { return exists(filepath.Join(ResultsDir(name), file)) }
	onlyResults := len(entries) == 1 && (holds(resultName) && holds(selectionName) || holds("gitlab.env") && holds("gitlab-terraform.json"))
	if len(entries) > 0 && !onlyResults && !exists(filepath.Join(name, lockName)) {
		return nil, fmt.Errorf("--out %s holds files that tfassert did not write, such as %s\nName a new or empty folder", name, entries[0].Name())
	}
	f, err := takeFolder(name)
	if err != nil {
		return nil, err
	}
	// The manifest goes first, since no plan is applied without it.
	err = errors.Join(os.RemoveAll(f.manifestFile()), os.RemoveAll(filepath.Join(f.dir, plansName)), f.ClearResults())
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("cannot remove the earlier plans: %w", err)
	}
	return f, nil
}

// OpenFolder takes a folder in which a plan has run.
func OpenFolder(name string) (*Folder, error) {
	if !exists(filepath.Join(name, lockName)) && !exists(filepath.Join(name, plansName, manifestName)) {
		return nil, errNoPlans(name)
	}
	return takeFolder(name)
}

func errNoPlans(name string) error {
	return fmt.Errorf("%s holds no finished plan\nRun tfassert plan first, and give apply its whole --out folder", name)
}

func takeFolder(name string) (*Folder, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	f := &Folder{name: name, dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the --out folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another tfassert is using %s\nWait for it to end, or name another folder with --out", name)
	}
	// A copy through a CI system loses modes and hidden files. A mounted folder may refuse a new mode.
	_ = os.Chmod(dir, 0o700)
	_ = os.Chmod(filepath.Join(dir, plansName), 0o700)
	_ = private.MakeDir(dir)
	return f, nil
}

// Close lets the next run have the folder.
func (f *Folder) Close() {
	_ = f.lock.Close()
}

// ResultsDir returns the part of an --out folder that holds no secrets.
func ResultsDir(out string) string {
	return filepath.Join(out, resultsName)
}

// ClearResults removes those of the last command.
func (f *Folder) ClearResults() error {
	return os.RemoveAll(ResultsDir(f.dir))
}

func (f *Folder) manifestFile() string {
	return filepath.Join(f.dir, plansName, manifestName)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
