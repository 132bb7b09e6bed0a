package lockfile

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
)

// Checksums reads each unpacked package at most once, however many links lead to it. A large one takes a second.
// Its zero value is ready, and it is safe for concurrent use.
type Checksums struct {
	computed once.Map[string, string]
	// candidates holds, by a package's real folder, some checksums of which one is sure to be its own.
	candidates sync.Map
}

// NoteInstalled takes the entry that init has just written or confirmed for the package in dir. Init has hashed it.
func (c *Checksums) NoteInstalled(locked Provider, dir string) {
	h1 := slices.DeleteFunc(slices.Clone(locked.Hashes), func(hash string) bool { return !strings.HasPrefix(hash, "h1:") })
	if dir, err := filepath.EvalSymlinks(dir); err == nil && len(h1) > 0 {
		c.candidates.Store(dir, h1)
	}
}

// Match reports whether a lock file's entry has the h1 checksum of the package in dir.
func (c *Checksums) Match(locked Provider, dir string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return false
	}
	isMissing := func(hash string) bool { return !slices.Contains(locked.Hashes, hash) }
	if candidates, found := c.candidates.Load(dir); found && !slices.ContainsFunc(candidates.([]string), isMissing) {
		return true
	}
	checksum, err := c.computed.Try(dir, func() (string, error) { return dirhash.HashDir(dir, "", dirhash.Hash1) })
	return err == nil && !isMissing(checksum)
}
