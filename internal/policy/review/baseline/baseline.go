// Package baseline reads and writes the files of known findings, which let a project adopt a rule that old resources break.
//
// A baseline is JSON Lines: its version, and then one sorted line for each finding. No line depends on its neighbours,
// as a comma would make it, so a diff shows only what changed, and git merges the changes of different roots.
package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// Baseline is a file of known findings, which stop no plan. It is safe for concurrent use.
type Baseline struct {
	// Name is the file as messages give it.
	Name  string
	path  string
	known map[stateKey]entries

	mutex sync.Mutex
	// recorded is nil unless the baseline is being written. It holds the entries of the roots that were reviewed since.
	recorded map[stateKey]entries
}

// stateKey stands for one state. The default workspace is empty.
type stateKey struct {
	Root      string `json:"root"`
	Workspace string `json:"workspace,omitempty"`
}

// entry is a finding without its root. The message is no part of it, since it changes with the values.
type entry struct {
	Rule    string `json:"rule"`
	Address string `json:"address,omitempty"`
	// MovedFrom is in some files, on the entry of a deletion. No finding has it, so that entry excuses nothing.
	MovedFrom string               `json:"moved_from,omitempty"`
	Status    result.FindingStatus `json:"status"`
}

// entries counts the findings of each entry. The provisioners of a resource share its address, as its deposed objects do.
type entries map[entry]int

const formatVersion = "1"

type headerLine struct {
	FormatVersion string `json:"format_version"`
}

type entryLine struct {
	stateKey
	entry
	// Count is left out if it is 1.
	Count int `json:"count,omitzero"`
}

func (l entryLine) isComplete() bool {
	return l.Root != "" && l.Rule != "" && l.Count >= 0
}

// String describes the entry for people.
func (l entryLine) String() string {
	text := strings.TrimSpace(l.Rule+" "+l.Address) + " in " + l.Root
	if l.Workspace != "" {
		text += ", workspace " + l.Workspace
	}
	if l.Count > 1 {
		return fmt.Sprintf("%s (%s, %d times)", text, l.Status, l.Count)
	}
	return fmt.Sprintf("%s (%s)", text, l.Status)
}

// Read takes a file that does not exist for an empty baseline. Its errors call the file by name.
func Read(path, name string) (*Baseline, error) {
	if err := regularfile.Check(path); err != nil {
		return nil, fmt.Errorf("the baseline cannot be read: %w", err)
	}
	content, err := lockedfile.Read(path)
	if err != nil {
		// Some file systems have no locks, and then no shard can be writing.
		content, err = os.ReadFile(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the baseline cannot be read: %w", err)
	}
	known, err := parse(content, name)
	return &Baseline{Name: name, path: path, known: known}, err
}

// parse quotes nothing of the file, which may be another one that holds secrets.
func parse(content []byte, name string) (map[stateKey]entries, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	known := map[stateKey]entries{}
	number, hasHeader := 0, false
	broken := func(problem string) error {
		const advice = "Mend that line, or delete the file and run with --write-baseline"
		return fmt.Errorf("the baseline is broken at %s:%d: %s\n%s", name, number, problem, advice)
	}
	for text := range bytes.Lines(content) {
		number++
		var header headerLine
		var line entryLine
		switch {
		case len(bytes.TrimSpace(text)) == 0:
		case bytes.HasPrefix(text, []byte("<<<<<<<")):
			return nil, broken("it has a merge conflict")
		case !hasHeader:
			if json.Unmarshal(text, &header) != nil || header.FormatVersion == "" {
				return nil, broken(`it must start with the line {"format_version":"` + formatVersion + `"}`)
			}
			if header.FormatVersion != formatVersion {
				return nil, fmt.Errorf("a newer tfassert wrote the baseline %s\nUse that one", name)
			}
			hasHeader = true
		case json.Unmarshal(text, &line, json.RejectUnknownMembers(true)) != nil || !line.isComplete():
			return nil, broken("a line must be a JSON object with root, rule, status " +
				"and perhaps address, workspace and count")
		case line.Status != result.Fail && line.Status != result.Unknown:
			return nil, broken(`the status must be "fail" or "unknown"`)
		case known[line.stateKey] == nil:
			known[line.stateKey] = entries{line.entry: max(line.Count, 1)}
		default:
			known[line.stateKey][line.entry] = max(line.Count, 1)
		}
	}
	return known, nil
}

// StartRecording makes every later review replace the entries of its root, until [Baseline.Save] writes them.
// It must be called before any review starts.
func (b *Baseline) StartRecording() {
	b.recorded = map[stateKey]entries{}
}

// record adds to what this run has found, since one review can have several plans of a root.
func (b *Baseline) record(key stateKey, found entries) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for entry, count := range b.recorded[key] {
		found[entry] = max(found[entry], count)
	}
	b.recorded[key] = found
}

// Update says what [Baseline.Save] did.
type Update struct {
	Added, Dropped, Total int
	// Additions describes each entry that was added, in the order of the file.
	Additions []string
}

// Save writes the entries of the roots that were reviewed since [Baseline.StartRecording], and keeps those of all others.
// It reads the file again under a lock, since another shard may have written it meanwhile.
func (b *Baseline) Save() (update Update, err error) {
	if err := os.MkdirAll(filepath.Dir(b.path), 0o750); err != nil {
		return update, fmt.Errorf("the baseline cannot be written: %w", err)
	}
	err = lockedfile.Transform(b.path, func(content []byte) ([]byte, error) {
		known, err := parse(content, b.Name)
		if err != nil {
			return nil, err
		}
		for _, root := range slices.SortedFunc(maps.Keys(b.recorded), stateKey.compare) {
			found := b.recorded[root]
			for _, entry := range found.sorted() {
				if found[entry] > known[root][entry] {
					update.Additions = append(update.Additions, entryLine{root, entry, found[entry]}.String())
				}
			}
			update.Added += found.countMissingFrom(known[root])
			update.Dropped += known[root].countMissingFrom(found)
			known[root] = found
		}
		lines := []any{headerLine{formatVersion}}
		for _, root := range slices.SortedFunc(maps.Keys(known), stateKey.compare) {
			for _, entry := range known[root].sorted() {
				line := entryLine{stateKey: root, entry: entry}
				if count := known[root][entry]; count > 1 {
					line.Count = count
				}
				update.Total += known[root][entry]
				lines = append(lines, line)
			}
		}
		var text bytes.Buffer
		for _, line := range lines {
			if err := json.MarshalWrite(&text, line); err != nil {
				return nil, err
			}
			text.WriteByte('\n')
		}
		return text.Bytes(), nil
	})
	if err != nil {
		return update, fmt.Errorf("the baseline cannot be written: %w", err)
	}
	return update, nil
}

func (r stateKey) compare(other stateKey) int {
	return cmp.Or(cmp.Compare(r.Root, other.Root), cmp.Compare(r.Workspace, other.Workspace))
}

func (e entries) sorted() []entry {
	return slices.SortedFunc(maps.Keys(e), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Address, b.Address),
			cmp.Compare(a.MovedFrom, b.MovedFrom), cmp.Compare(a.Status, b.Status))
	})
}

func (e entries) countMissingFrom(other entries) (count int) {
	for entry := range e {
		count += max(e[entry]-other[entry], 0)
	}
	return count
}
