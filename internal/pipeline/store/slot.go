package store

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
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

// Slot returns that of the root with the given ID. Nothing is made until something is written.
func (f *Folder) Slot(id string) Slot {
	return Slot{dir: filepath.Join(f.dir, plansName, id)}
}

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
	return os.ReadFile(filepath.Join(s.dir, lockCopyName))
}

// MarkStarted records that the plans of a run are about to be applied to the root.
func (s Slot) MarkStarted(run string) error {
	return private.WriteFile(filepath.Join(s.dir, startedName), []byte(run))
}

// MarkFinished only renames the mark, which works even if the disk has filled up since.
func (s Slot) MarkFinished() error {
	return os.Rename(filepath.Join(s.dir, startedName), filepath.Join(s.dir, finishedName))
}

// IsFinished reports whether the plans of that run, and not of an earlier one, have been applied to the root.
func (s Slot) IsFinished(run string) bool {
	content, _ := os.ReadFile(filepath.Join(s.dir, finishedName))
	return string(content) == run
}

// PlanFile is the absolute path of a saved plan. Its text for people lies beside it.
type PlanFile string

// Reset makes the file's folder, and leaves no earlier plan that could pass for the next.
func (p PlanFile) Reset() error {
	return errors.Join(os.MkdirAll(filepath.Dir(string(p)), 0o700), os.RemoveAll(string(p)), os.RemoveAll(p.textFile()))
}

// Remove deletes the plan, which holds secrets, and leaves its text.
func (p PlanFile) Remove() {
	_ = os.Remove(string(p))
}

// Checksum returns the SHA-256 of the plan.
func (p PlanFile) Checksum() (string, error) {
	file, err := os.Open(string(p))
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// IsEncrypted reports whether the plan is anything but the zip archive that Terraform writes.
func (p PlanFile) IsEncrypted() bool {
	archive, err := zip.OpenReader(string(p))
	if err == nil {
		_ = archive.Close()
	}
	return errors.Is(err, zip.ErrFormat)
}

// Keep makes the plan private, and saves its text, which must be fit to publish.
func (p PlanFile) Keep(text string) error {
	return errors.Join(os.Chmod(string(p), 0o600), os.WriteFile(p.textFile(), []byte(text), 0o600))
}

// Text returns as many whole lines of the plan's text as fit in limit bytes, and says if there were more.
func (p PlanFile) Text(limit int) string {
	file, err := os.Open(p.textFile())
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(text) <= limit {
		return string(text)
	}
	return string(text[:bytes.LastIndexByte(text[:limit], '\n')+1]) + "\n(The plan is cut short here. The log has all of it.)"
}

func (p PlanFile) textFile() string {
	return string(p) + ".txt"
}
