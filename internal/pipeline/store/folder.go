// Package store reads and writes the --out folder, which carries a plan run to its apply. Start at [Folder].
//
//	tfassert.lock          held by the run that uses the folder
//	plans/manifest.json    the verdict on each plan, and the digests that apply checks: a [Manifest]
//	plans/ID/              one root's saved plan, which holds secrets, and its other files: a [Slot]
//	results/               the result of the last command, which is fit to publish
//
// A folder that any release has written must still open.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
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

// NewFolder locks the folder for a new plan, and removes the plans and results that an earlier run left in it.
func NewFolder(name string) (*Folder, error) {
	if err := os.MkdirAll(name, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the --out folder: %w", err)
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the --out folder: %w", err)
	}
	// A CI system may have brought back the results of an earlier job, and nothing else.
	holds := func(file string) bool { return regularfile.PathExists(filepath.Join(ResultsDir(name), file)) }
	hasResult := holds(resultName) && holds(selectionName)
	hasGitLabReports := holds("gitlab.env") && holds("gitlab-terraform.json")
	onlyResults := len(entries) == 1 && (hasResult || hasGitLabReports)
	if len(entries) > 0 && !onlyResults && !regularfile.PathExists(filepath.Join(name, lockName)) {
		return nil, fmt.Errorf("--out %s holds files that tfassert did not write, such as %s\n"+
			"Name a new or empty folder", name, entries[0].Name())
	}
	f, err := lockFolder(name)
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

// OpenFolder locks a folder in which a plan has run.
func OpenFolder(name string) (*Folder, error) {
	if !regularfile.PathExists(filepath.Join(name, lockName)) && !regularfile.PathExists(filepath.Join(name, plansName, manifestName)) {
		return nil, errNoPlans(name)
	}
	return lockFolder(name)
}

func errNoPlans(name string) error {
	return fmt.Errorf("%s holds no finished plan\n"+
		"Run tfassert plan first, and give apply its whole --out folder", name)
}

func lockFolder(name string) (*Folder, error) {
	dir, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	f := &Folder{name: name, dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the --out folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another tfassert is using %s\n"+
			"Wait for it to end, or name another folder with --out", name)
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

// Slot returns the files of the root with the given ID. Nothing is made until something is written.
func (f *Folder) Slot(id string) Slot {
	return Slot{dir: filepath.Join(f.dir, plansName, id)}
}

// ResultsDir returns the part of an --out folder that holds no secrets.
func ResultsDir(out string) string {
	return filepath.Join(out, resultsName)
}

// ClearResults removes the results of the last command.
func (f *Folder) ClearResults() error {
	return os.RemoveAll(ResultsDir(f.dir))
}

// WriteManifest saves the verdicts, without which no plan in the folder is applied.
func (f *Folder) WriteManifest(m *Manifest) error {
	content, err := m.encode()
	if err == nil {
		err = private.WriteFile(f.manifestFile(), content)
	}
	if err != nil {
		return fmt.Errorf("the plans cannot be applied, because their verdicts were not saved: %w", err)
	}
	return nil
}

// ReadManifest returns what the last plan run saved.
func (f *Folder) ReadManifest() (*Manifest, error) {
	content, err := regularfile.Read(f.manifestFile())
	if errors.Is(err, os.ErrNotExist) {
		return nil, errNoPlans(f.name)
	}
	if err != nil {
		return nil, err
	}
	return decodeManifest(content, f.name)
}

// WriteResult saves a command's result, with the digest that all shards of its run have in common.
func (f *Folder) WriteResult(res *result.Result, selection string) error {
	var content bytes.Buffer
	err := errors.Join(
		report.Write(&content, res, report.Options{Format: report.JSON}),
		private.WriteFile(filepath.Join(ResultsDir(f.dir), selectionName), []byte(selection+"\n")),
	)
	if err == nil {
		err = private.WriteFile(filepath.Join(ResultsDir(f.dir), resultName), content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("the results were not saved: %w", err)
	}
	return nil
}

func (f *Folder) manifestFile() string {
	return filepath.Join(f.dir, plansName, manifestName)
}
