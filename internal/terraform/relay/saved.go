package relay

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxEntryBytes bounds a file that is read from a saved plan. A larger plan gets a plain "show".
const maxEntryBytes = 512 << 20

// savedPlan is the zip archive that "plan -out" writes.
type savedPlan struct{ archive *zip.ReadCloser }

func openSavedPlan(path string) (*savedPlan, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	return &savedPlan{archive}, nil
}

func (s *savedPlan) close() { _ = s.archive.Close() }

func (s *savedPlan) read(name string) ([]byte, error) {
	if info, err := fs.Stat(s.archive, name); err == nil && info.Size() > maxEntryBytes {
		return nil, fmt.Errorf("the plan's %s is too large", name)
	}
	return fs.ReadFile(s.archive, name)
}

// terraformVersion returns the version that made the plan, which heads its state. No other can show it.
func (s *savedPlan) terraformVersion() (string, error) {
	state, err := s.archive.Open("tfstate")
	if err != nil {
		return "", err
	}
	defer func() { _ = state.Close() }()
	for decoder := jsontext.NewDecoder(state); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return "", err
		}
		if token.String() == "terraform_version" {
			var version string
			err := json.UnmarshalDecode(decoder, &version)
			return version, err
		}
	}
}

// neededTypes returns the providers' types that occur as a word in the plan's source or states. Every change and
// all drift is to an object in one of those. A type too many does no harm, and a missing one fails the "show".
func (s *savedPlan) neededTypes(providers []*provider) ([]string, error) {
	types := map[string]bool{}
	for _, file := range s.archive.File {
		if !strings.HasPrefix(file.Name, "tfstate") && !strings.HasPrefix(file.Name, "tfconfig/") {
			continue
		}
		content, err := s.read(file.Name)
		if err != nil {
			return nil, err
		}
		for word := range bytes.FieldsFuncSeq(content, endsName) {
			if slices.ContainsFunc(providers, func(p *provider) bool { return p.hasType(word) }) {
				types[string(word)] = true
			}
		}
	}
	return slices.Collect(maps.Keys(types)), nil
}

func endsName(r rune) bool {
	return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// encryptedPlan is one that only OpenTofu can open. Serving all types is slower, and still beats starting a large provider.
type encryptedPlan struct {
	askVersion func() (string, error)
}

func (e encryptedPlan) terraformVersion() (string, error) {
	version, err := e.askVersion()
	return versionNumber(version), err
}

func (encryptedPlan) neededTypes(providers []*provider) (types []string, _ error) {
	for _, p := range providers {
		for _, schemas := range p.kinds() {
			types = slices.AppendSeq(types, maps.Keys(schemas))
		}
	}
	slices.Sort(types)
	return slices.Compact(types), nil
}
