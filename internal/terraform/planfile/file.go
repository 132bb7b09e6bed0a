// Package planfile reads the file that "terraform plan -out" writes, for what "show -json" leaves out or is slow to
// give.
//
// The file is a zip archive. It holds the plan as a protocol buffer, the state before and after the refresh, the source
// of every module, and the lock file. That layout is private to Terraform, so a caller needs another way to its answer,
// or must fail, when this package returns an error. No error quotes the file's content.
package planfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// The entries of the archive.
const (
	planEntry          = "tfplan"
	stateEntry         = "tfstate"
	previousStateEntry = "tfstate-prev"
	lockEntry          = lockfile.Name
	manifestEntry      = "tfconfig/modules.json"
	// moduleFolderPrefix is followed by a module's key.
	moduleFolderPrefix = "tfconfig/m-"
)

// Field numbers of Terraform's planfile.proto. OpenTofu has the same, and adds the excludes.
const (
	planVariables    = 2
	planTargets      = 5
	planExcludes     = 6
	planBackend      = 13
	planMode         = 17
	planErrored      = 20
	backendWorkspace = 3
	mapKey           = 1
	mapValue         = 2
	valueMsgpack     = 1
)

// These limit the unpacked sizes, since a small archive can unpack to any size.
var (
	entrySize      = limit.Limit{Max: 1 << 30, Text: "is larger than 1 GiB, which is the limit"}
	sourceFileSize = limit.Limit{Max: 64 << 20, Text: "is larger than 64 MiB, which is the limit for one file"}
	sourceSize     = limit.Limit{Max: 1 << 30, Text: "its source is larger than 1 GiB, which is the limit"}
)

// ErrNotArchive is what [Open] returns for a plan that OpenTofu has encrypted, for one that only names a run in
// HCP Terraform, and for any other file that is not a zip archive.
var ErrNotArchive = zip.ErrFormat

// File is an open saved plan.
type File struct {
	archive *zip.ReadCloser
	entries map[string]*zip.File
}

// Open opens a saved plan, which the caller must close.
func Open(path string) (*File, error) {
	if err := regularfile.Check(path); err != nil {
		return nil, err
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	f := &File{archive: archive, entries: make(map[string]*zip.File, len(archive.File))}
	for _, entry := range archive.File {
		f.entries[entry.Name] = entry
	}
	return f, nil
}

// Read opens a saved plan for one call, as in Read(path, (*File).Source).
func Read[T any](path string, part func(*File) (T, error)) (T, error) {
	f, err := Open(path)
	if err != nil {
		return *new(T), err
	}
	defer f.Close()
	return part(f)
}

// IsOpaque reports whether the file can be read, but is not an archive. See [ErrNotArchive].
func IsOpaque(path string) bool {
	f, err := Open(path)
	if err == nil {
		f.Close()
	}
	return errors.Is(err, ErrNotArchive)
}

// MadeByOpenTofu tells the products apart by the plan's lock file, whose first lines name the command that wrote it.
// Only OpenTofu can encrypt a plan.
func MadeByOpenTofu(path string) (openTofu, known bool) {
	f, err := Open(path)
	if err != nil {
		content, _ := regularfile.Read(path)
		encrypted := bytes.Contains(content, []byte(`"encrypted_data"`))
		return encrypted, encrypted
	}
	defer f.Close()
	lock, _ := f.read(lockEntry, sourceFileSize)
	openTofu = bytes.Contains(lock, []byte(`"tofu init"`))
	return openTofu, openTofu || bytes.Contains(lock, []byte(`"terraform init"`))
}

// Close closes the file. What was read from it stays valid.
func (f *File) Close() {
	_ = f.archive.Close()
}

func (f *File) open(name string, size limit.Limit) (io.ReadCloser, error) {
	entry := f.entries[name]
	if entry == nil {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	// archive/zip refuses an entry that turns out longer than it claims.
	if err := size.Check(int(min(entry.UncompressedSize64, uint64(size.Max)+1))); err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return entry.Open()
}

func (f *File) read(name string, size limit.Limit) ([]byte, error) {
	content, err := f.open(name, size)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return io.ReadAll(content)
}

func (f *File) plan() (message, error) {
	encoded, err := f.read(planEntry, entrySize)
	if err != nil {
		return nil, err
	}
	return parseMessage(encoded)
}

// Options says how a plan was made. Its JSON does not.
type Options struct {
	Destroy bool
	// Targeted is set by -target and -exclude.
	Targeted bool
	// Workspace is empty if the plan does not say.
	Workspace string
	// Errored is set if the plan failed, and Terraform saved what it had by then.
	Errored bool
}

// Options reads how the plan was made.
func (f *File) Options() (*Options, error) {
	plan, err := f.plan()
	if err != nil {
		return nil, err
	}
	backend, err := parseMessage(plan.last(planBackend))
	if err != nil {
		return nil, err
	}
	const destroyMode = "\x01"
	return &Options{
		Destroy:   string(plan.last(planMode)) == destroyMode,
		Targeted:  plan.has(planTargets) || plan.has(planExcludes),
		Workspace: string(backend.last(backendWorkspace)),
		Errored:   plan.has(planErrored),
	}, nil
}

// Variables returns the values of the root module's variables, sensitive ones too, without marks.
// It leaves out a value that it cannot decode.
func (f *File) Variables() (map[string]cty.Value, error) {
	plan, err := f.plan()
	if err != nil {
		return nil, err
	}
	values := map[string]cty.Value{}
	for _, encoded := range plan[planVariables] {
		variable, _ := parseMessage(encoded)
		dynamic, _ := parseMessage(variable.last(mapValue))
		if value, err := msgpack.Unmarshal(dynamic.last(valueMsgpack), cty.DynamicPseudoType); err == nil {
			values[string(variable.last(mapKey))] = value
		}
	}
	return values, nil
}

// TerraformVersion returns the version that made the plan, which is the only one that can show it.
// It reads only the start of the state.
func (f *File) TerraformVersion() (string, error) {
	state, err := f.open(stateEntry, entrySize)
	if err != nil {
		return "", err
	}
	defer func() { _ = state.Close() }()
	for decoder := jsontext.NewDecoder(state); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return "", errDamagedState
		}
		if token.String() == "terraform_version" {
			var version string
			if json.UnmarshalDecode(decoder, &version) != nil {
				return "", errDamagedState
			}
			return version, nil
		}
	}
}

// State returns the state after the refresh, from which the changes were planned.
func (f *File) State() (StateJSON, error) {
	return f.read(stateEntry, entrySize)
}

// PreviousState returns the state as the last apply left it.
func (f *File) PreviousState() (StateJSON, error) {
	return f.read(previousStateEntry, entrySize)
}

// Source is the configuration that was planned.
type Source struct {
	// Modules is keyed as Terraform's modules.json is: by the names of the calls, joined with dots. The root module's
	// key is empty. Calls of the same folder share one Module.
	Modules map[string]*Module
	// Lock is the content of the lock file. It is empty, but not nil, if the plan has none.
	Lock []byte
}

// Module is one folder of source.
type Module struct {
	// Dir is the folder as Terraform recorded it, which is usually relative to the root module.
	Dir string
	// Files holds the content of each file by its name. It is nil if Err is set.
	Files map[string][]byte
	// Err says why the files could not be read.
	Err error
}

// Source reads the configuration. A module that cannot be read has its own error, so that the rest can still be used.
func (f *File) Source() (*Source, error) {
	encoded, err := f.read(manifestEntry, sourceFileSize)
	if err != nil {
		return nil, err
	}
	var manifest []struct{ Key, Dir string }
	if !rawjson.Value(encoded).Decode(&manifest) {
		return nil, errors.New("its list of modules is damaged")
	}
	source := &Source{Modules: make(map[string]*Module, len(manifest)), Lock: []byte{}}
	if f.entries[lockEntry] != nil {
		if source.Lock, err = f.read(lockEntry, sourceFileSize); err != nil {
			return nil, err
		}
	}

	entriesByKey := map[string][]string{}
	for name := range f.entries {
		if key, isSource := strings.CutPrefix(path.Dir(name), moduleFolderPrefix); isSource {
			entriesByKey[key] = append(entriesByKey[key], name)
		}
	}
	// The archive has a copy of the files for each call, of which one is enough.
	byDir, unpacked := map[string]*Module{}, sourceSize.Budget()
	for _, call := range manifest {
		if byDir[call.Dir] == nil {
			files, err := f.readFiles(entriesByKey[call.Key], &unpacked)
			byDir[call.Dir] = &Module{Dir: call.Dir, Files: files, Err: err}
		}
		source.Modules[call.Key] = byDir[call.Dir]
	}
	return source, nil
}

func (f *File) readFiles(entries []string, unpacked *limit.Budget) (map[string][]byte, error) {
	files := make(map[string][]byte, len(entries))
	for _, name := range entries {
		// A file that is too large is refused unread, so it costs the other modules no more than its own limit.
		size := min(f.entries[name].UncompressedSize64, uint64(sourceFileSize.Max))
		if err := unpacked.Spend(int(size)); err != nil {
			return nil, err
		}
		content, err := f.read(name, sourceFileSize)
		if err != nil {
			return nil, err
		}
		files[path.Base(name)] = content
	}
	return files, nil
}
