package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/planfile"
)

// PlanFile is the absolute path of a saved plan. Its text for people is in a file beside it.
type PlanFile string

// Reset makes the file's folder, and removes an earlier plan, which could be mistaken for the next.
func (p PlanFile) Reset() error {
	file := string(p)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.RemoveAll(file), os.RemoveAll(p.textFile()))
}

// Remove deletes the plan, which holds secrets, and leaves its text.
func (p PlanFile) Remove() {
	_ = os.Remove(string(p))
}

// Checksum returns the SHA-256 of the plan.
func (p PlanFile) Checksum() (string, error) {
	file, err := regularfile.Open(string(p))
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
	return planfile.IsOpaque(string(p))
}

// Keep makes the plan private, and saves its text, which must be fit to publish.
func (p PlanFile) Keep(text string) error {
	return errors.Join(os.Chmod(string(p), 0o600), os.WriteFile(p.textFile(), []byte(text), 0o600))
}

// Text returns as many whole lines of the plan's text as fit in limit bytes, and says if there were more.
func (p PlanFile) Text(limit int) string {
	file, err := regularfile.Open(p.textFile())
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(text) <= limit {
		return string(text)
	}
	wholeLines := text[:bytes.LastIndexByte(text[:limit], '\n')+1]
	return string(wholeLines) + "\n(The plan is cut short here. The log has all of it.)"
}

func (p PlanFile) textFile() string {
	return string(p) + ".txt"
}
