package config

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// maxSavedBytes limits the source in a saved plan once it is unpacked.
const maxSavedBytes = 1 << 30

// ReadSaved reads the configuration that a saved plan holds, which is the one that was planned. It fails for a plan
// that is encrypted. Of the root, Dir says where positions start, and Product is not needed.
func ReadSaved(planFile string, root Root) (*Tree, error) {
	archive, err := zip.OpenReader(planFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the source in %s: %w", planFile, err)
	}
	defer func() { _ = archive.Close() }()
	saved, err := openSaved(&archive.Reader, &root)
	if err != nil {
		return nil, fmt.Errorf("cannot read the source in %s: %w", planFile, err)
	}
	module, err := saved.module("")
	if err != nil {
		return nil, fmt.Errorf("cannot read the source in %s: %w", planFile, err)
	}
	tree := &Tree{Module: module, root: &root, savedLock: saved.lock}
	tree.grow(tree.EvaluatePlan(Plan{}), func(node *Tree) (*Module, error) {
		if isLocalSource(node.Source) && (node.Parent.Parent == nil || node.Parent.LocalDir != "") {
			node.LocalDir = fromDir(node.Parent.Module.Dir, node.Source)
		}
		return saved.module(node.key())
	})
	return tree, nil
}

// savedSource is the tfconfig folder of a saved plan, which has a copy of a module's files for each call.
type savedSource struct {
	root *Root
	// dirs and entries are keyed as in modules.json, and modules by folder.
	dirs    map[string]string
	entries map[string]map[string]*zip.File
	modules map[string]*Module
	lock    []byte
	// unpacked counts the bytes read so far.
	unpacked uint64
}

func openSaved(archive *zip.Reader, root *Root) (*savedSource, error) {
	saved := &savedSource{root: root, entries: map[string]map[string]*zip.File{}, modules: map[string]*Module{}, lock: []byte{}}
	for _, entry := range archive.File {
		folder, name := path.Split(entry.Name)
		if key, isModule := strings.CutPrefix(path.Clean(folder), "tfconfig/m-"); isModule {
			files := saved.entries[key]
			put(&files, name, entry)
			saved.entries[key] = files
		} else if entry.Name == lockFile {
			var err error
			if saved.lock, err = saved.unpack(entry); err != nil {
				return nil, err
			}
		} else if entry.Name == "tfconfig/modules.json" {
			manifest, err := saved.unpack(entry)
			if err != nil {
				return nil, err
			}
			if saved.dirs, err = decodeManifest(manifest); err != nil {
				return nil, errors.New("its list of modules is damaged")
			}
		}
	}
	return saved, nil
}

func (s *savedSource) module(key string) (*Module, error) {
	dir, listed := s.dirs[key]
	if !listed {
		return nil, errors.New("the saved plan does not list the module")
	}
	if module := s.modules[dir]; module != nil {
		return module, nil
	}
	var names []string
	for name := range s.entries[key] {
		names = append(names, name)
	}
	slices.Sort(names)
	var files []file
	for _, name := range inReadingOrder(names) {
		content, err := s.unpack(s.entries[key][name])
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, content: content})
	}
	// Terraform saves no .tofu file, so OpenTofu's choice of files suits both.
	s.modules[dir] = decodeModule(s.root.path(dir), files, OpenTofu)
	return s.modules[dir], nil
}

// unpack relies on archive/zip to refuse an entry that is longer than it claims.
func (s *savedSource) unpack(entry *zip.File) ([]byte, error) {
	if entry.UncompressedSize64 > maxFileBytes {
		return nil, fmt.Errorf("%s %w", entry.Name, errTooLarge)
	}
	if s.unpacked += entry.UncompressedSize64; s.unpacked > maxSavedBytes {
		return nil, errors.New("its source is larger than 1 GiB, which is the limit")
	}
	reader, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	return io.ReadAll(reader)
}
