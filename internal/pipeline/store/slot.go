package store

import (
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// Slot holds the files of one root in the --out folder.
type Slot struct {
	dir string
}

// The files of a slot.
const (
	planName     = "tfplan"
	replanName   = "tfplan-again"
	lockCopyName = "terraform.lock.hcl"
	applyLogName = "apply.log"
	startedName  = "started"
	finishedName = "finished"
)

// Plan is the file of the plan that is reviewed first.
func (s Slot) Plan() PlanFile {
	return PlanFile(filepath.Join(s.dir, planName))
}

// Replan is the file of the plan that is made again once an upstream root has been applied.
func (s Slot) Replan() PlanFile {
	return PlanFile(filepath.Join(s.dir, replanName))
}

// ApplyLog is the path of the file that follows an apply.
func (s Slot) ApplyLog() string {
	return filepath.Join(s.dir, applyLogName)
}

// OutDir is the top of the --out folder, where a file outlasts later plans.
func (s Slot) OutDir() string {
	return filepath.Dir(filepath.Dir(s.dir))
}

// SaveLocks keeps a copy of the root's dependency lock file.
func (s Slot) SaveLocks(content []byte) error {
	return os.WriteFile(filepath.Join(s.dir, lockCopyName), content, 0o600)
}

// Locks returns what [Slot.SaveLocks] kept.
func (s Slot) Locks() ([]byte, error) {
	return regularfile.Read(filepath.Join(s.dir, lockCopyName))
}

// MarkStarted records that the plans of a run are about to be applied to the root.
func (s Slot) MarkStarted(run string) error {
	return private.WriteFile(filepath.Join(s.dir, startedName), []byte(run))
}

// MarkFinished records that the apply has succeeded. It only renames a file, which works on a full disk too.
func (s Slot) MarkFinished() error {
	return os.Rename(filepath.Join(s.dir, startedName), filepath.Join(s.dir, finishedName))
}

// IsFinished reports whether the plans of that run, and not of an earlier one, have been applied to the root.
func (s Slot) IsFinished(run string) bool {
	content, _ := regularfile.Read(filepath.Join(s.dir, finishedName))
	return string(content) == run
}
