package rules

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

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// A baseline is JSON Lines: its version, and then one sorted line for each finding. No line depends on its neighbours,
// as a comma would make it, so a diff shows only what changed, and git merges the changes of different roots.

const baselineVersion = "1"

type baselineHeader struct {
	FormatVersion string `json:"format_version"`
}

type baselineLine struct {
	baselineRoot
	baselineEntry
	// Count is left out if it is 1.
	Count int `json:"count,omitzero"`
}

// ReadBaseline takes a file that does not exist for an empty baseline. Its errors call the file by name.
func ReadBaseline(path, name string) (*Baseline, error) {
	content, err := lockedfile.Read(path)
	if err != nil {
		// Some file systems have no locks, and then no shard can be writing.
		content, err = os.ReadFile(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the baseline cannot be read: %w", err)
	}
	byRoot, err := parseBaseline(content, name)
	return &Baseline{Name: name, path: path, byRoot: byRoot}, err
}

// parseBaseline quotes nothing of the file, which may be another one that holds secrets.
func parseBaseline(content []byte, name string) (map[baselineRoot]baselineEntries, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	byRoot := map[baselineRoot]baselineEntries{}
	number, hasHeader := 0, false
	broken := func(problem string) error {
		return fmt.Errorf("the baseline is broken at %s:%d: %s\nMend that line, or delete the file and run with --write-baseline", name, number, problem)
	}
	for text := range bytes.Lines(content) {
		number++
		var header baselineHeader
		var line baselineLine
		switch {
		case len(bytes.TrimSpace(text)) == 0:
		case bytes.HasPrefix(text, []byte("<<<<<<<")):
			return nil, broken("it has a merge conflict")
		case !hasHeader:
			if json.Unmarshal(text, &header) != nil || header.FormatVersion == "" {
				return nil, broken(`it must start with the line {"format_version":"` + baselineVersion + `"}`)
			}
			if header.FormatVersion != baselineVersion {
				return nil, fmt.Errorf("a newer tfassert wrote the baseline %s\nUse that one", name)
			}
			hasHeader = true
		case json.Unmarshal(text, &line, json.RejectUnknownMembers(true)) != nil || line.Root == "" || line.Rule == "" || line.Count < 0:
			return nil, broken("a line must be a JSON object with root, rule, status and perhaps address, workspace, moved_from and count")
		case line.Status != result.Fail && line.Status != result.Unknown:
			return nil, broken(`the status must be "fail" or "unknown"`)
		case byRoot[line.baselineRoot] == nil:
			byRoot[line.baselineRoot] = baselineEntries{line.baselineEntry: max(line.Count, 1)}
		default:
			byRoot[line.baselineRoot][line.baselineEntry] = max(line.Count, 1)
		}
	}
	return byRoot, nil
}

// BaselineUpdate counts what [Baseline.Save] did.
type BaselineUpdate struct {
	Added, Dropped, Total int
}

// Save writes the entries of the roots that were reviewed since [Baseline.StartRecording], and keeps those of all others.
// It reads the file again under a lock, since another shard may have written it meanwhile.
func (b *Baseline) Save() (update BaselineUpdate, err error) {
	if err := os.MkdirAll(filepath.Dir(b.path), 0o750); err != nil {
		return update, fmt.Errorf("the baseline cannot be written: %w", err)
	}
	err = lockedfile.Transform(b.path, func(content []byte) ([]byte, error) {
		byRoot, err := parseBaseline(content, b.Name)
		if err != nil {
			return nil, err
		}
		for root, entries := range b.recorded {
			update.Added += entries.countMissingFrom(byRoot[root])
			update.Dropped += byRoot[root].countMissingFrom(entries)
			byRoot[root] = entries
		}
		lines := []any{baselineHeader{baselineVersion}}
		for _, root := range slices.SortedFunc(maps.Keys(byRoot), baselineRoot.compare) {
			for _, entry := range byRoot[root].sorted() {
				line := baselineLine{baselineRoot: root, baselineEntry: entry}
				if count := byRoot[root][entry]; count > 1 {
					line.Count = count
				}
				update.Total += byRoot[root][entry]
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

func (r baselineRoot) compare(other baselineRoot) int {
	return cmp.Or(cmp.Compare(r.Root, other.Root), cmp.Compare(r.Workspace, other.Workspace))
}

func (e baselineEntries) sorted() []baselineEntry {
	return slices.SortedFunc(maps.Keys(e), func(a, b baselineEntry) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Address, b.Address), cmp.Compare(a.MovedFrom, b.MovedFrom), cmp.Compare(a.Status, b.Status))
	})
}

func (e baselineEntries) countMissingFrom(other baselineEntries) (count int) {
	for entry := range e {
		count += max(e[entry]-other[entry], 0)
	}
	return count
}
