package config

import (
	"encoding/json"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// maxModuleCalls limits a tree, which a few folders that each call the next twice would make enormous.
const maxModuleCalls = 100_000

// Root is a root module, with what a run gives it.
type Root struct {
	// Dir should be absolute and free of symbolic links.
	Dir     string
	Product Product
	// DataDir is where init has installed modules, absolute or from Dir. If it is empty, only local modules are read.
	DataDir string
	// Workspace is unknown if it is empty.
	Workspace string
	// Env is the environment, in which a later entry wins. Only its TF_VAR_ entries count.
	Env []string
	// Variables holds the -var and -var-file flags, in order.
	Variables []VariableFlag
	// JustPlanned says that the files in Dir are those from which the plan was made, so that [Tree.EvaluatePlan]
	// may read what the function file and its kin name. A saved plan does not hold them.
	JustPlanned bool
}

// VariableFlag is a -var-file flag if File is set, and otherwise a -var flag.
type VariableFlag struct {
	// File is absolute, or from the root's folder.
	File        string
	Name, Value string
}

// Tree is a module at one place in a configuration, with the modules that it calls.
type Tree struct {
	// Address is as in "module.a.module.b", without instance keys, and empty for the root module.
	Address string
	// Module is nil if it is not installed, or could not be read.
	Module *Module
	// Err says why a module that should be there could not be read.
	Err error

	// Parent and Call are nil for the root module.
	Parent *Tree
	Call   *Call
	// Source and Version are those of [Evaluation.Source]. In a tree from a saved plan, they are empty if they use a
	// variable of the root.
	Source, Version string
	// LocalDir is the folder that a local source names, whether or not it exists, before symbolic links are followed.
	// It is empty for a module that init installs, and for those inside such a module.
	LocalDir string
	// Children is keyed by the name of the call.
	Children map[string]*Tree

	root *Root
	// savedLock is the lock file of a saved plan, and nil for a tree from disk.
	savedLock []byte
}

// All yields this module and those below it, each before its children, in the order of their names.
func (t *Tree) All() iter.Seq[*Tree] {
	return func(yield func(*Tree) bool) { t.visit(yield) }
}

func (t *Tree) visit(yield func(*Tree) bool) bool {
	if !yield(t) {
		return false
	}
	for _, child := range inOrder(t.Children) {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// Problems returns what could not be read in the whole tree. A module that is not installed is no problem.
func (t *Tree) Problems() (problems []Problem) {
	seen := map[*Module]bool{}
	for node := range t.All() {
		switch {
		case node.Err != nil:
			problems = append(problems, Problem{Position: node.Call.Position, Summary: node.Address + ": " + node.Err.Error()})
		case node.Module != nil && !seen[node.Module]:
			seen[node.Module] = true
			problems = append(problems, node.Module.Problems...)
		}
	}
	return problems
}

// prefix is what stands before the address of anything in the module.
func (t *Tree) prefix() string {
	if t.Address == "" {
		return ""
	}
	return t.Address + "."
}

// key is the module's name in modules.json.
func (t *Tree) key() string {
	if t.Parent.Parent == nil {
		return t.Call.Name
	}
	return t.Parent.key() + "." + t.Call.Name
}

// Tree reads a root and the modules that it calls. The error is that of [Loader.Module] for the root's own folder.
func (l *Loader) Tree(root Root) (*Tree, error) {
	module, err := l.Module(root.Dir, root.Product)
	if err != nil {
		return nil, err
	}
	var installed map[string]string
	if root.DataDir != "" && len(module.Calls) > 0 {
		manifest, _ := os.ReadFile(filepath.Join(root.path(root.DataDir), "modules", "modules.json"))
		installed, _ = decodeManifest(manifest)
	}
	tree := &Tree{Module: module, root: &root}
	tree.grow(tree.Evaluate(), func(node *Tree) (*Module, error) {
		dir, isInstalled := installed[node.key()]
		switch {
		case isLocalSource(node.Source):
			dir = fromDir(node.Parent.Module.Dir, node.Source)
			if node.Parent.Parent == nil || node.Parent.LocalDir != "" {
				node.LocalDir = dir
			}
		case isInstalled:
			dir = root.path(dir)
		case node.Source == "":
			return nil, errors.New("its source cannot be evaluated")
		default:
			return nil, nil
		}
		dir = l.resolve(dir)
		module, err := l.Module(dir, root.Product)
		if _, isEmpty := errors.AsType[*EmptyFolderError](err); isEmpty {
			return &Module{Dir: dir}, nil
		}
		return module, err
	})
	return tree, nil
}

// grow follows the calls of a root module, whose sources it evaluates. The function find gives the module of a call, or nil.
func (t *Tree) grow(e *Evaluation, find func(*Tree) (*Module, error)) {
	calls := 0
	for queue := []*Tree{t}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for name, call := range inOrder(parent.Module.Calls) {
			node := &Tree{Address: parent.prefix() + "module." + name, Parent: parent, Call: call, root: t.root}
			node.Source, node.Version = e.Source(node)
			put(&parent.Children, name, node)
			if calls++; calls > maxModuleCalls {
				node.Err = errors.New("the root has more than 100,000 module calls, which is the limit")
				continue
			}
			node.Module, node.Err = find(node)
			for above := parent; above != nil && node.Module != nil; above = above.Parent {
				if above.Module == node.Module {
					node.Module, node.Err = nil, errors.New("it calls itself")
				}
			}
			if node.Module != nil {
				queue = append(queue, node)
			}
		}
	}
}

// isLocalSource includes an absolute path, which init links to and does not copy.
func isLocalSource(source string) bool {
	slashed := strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../") || filepath.IsAbs(source)
}

// path returns the file that Terraform would find under that name.
func (r *Root) path(name string) string {
	return fromDir(r.Dir, name)
}

func fromDir(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, strings.ReplaceAll(name, `\`, "/"))
}

// decodeManifest returns the folder of each module by its key. A data folder wraps the list that a saved plan has bare.
func decodeManifest(content []byte) (map[string]string, error) {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	err := json.Unmarshal(content, &manifest)
	if err != nil {
		err = json.Unmarshal(content, &manifest.Modules)
	}
	dirs := make(map[string]string, len(manifest.Modules))
	for _, module := range manifest.Modules {
		dirs[module.Key] = module.Dir
	}
	return dirs, err
}

// InstalledDigests maps the key of the root module, which is empty, and of each module that init has recorded, to the
// [Digest] of its folder as it is now. The digest is empty for a folder that cannot be read.
func InstalledDigests(dir, dataDir string) map[string]string {
	// A root that calls no module has no such file.
	manifest, _ := os.ReadFile(filepath.Join(fromDir(dir, dataDir), "modules", "modules.json"))
	dirs, _ := decodeManifest(manifest)
	dirs[""] = "."
	digests := make(map[string]string, len(dirs))
	for key, moduleDir := range dirs {
		digests[key], _ = Digest(fromDir(dir, moduleDir))
	}
	return digests
}

// WithInstalled returns the tree with the modules that init has put in a data directory.
func (t *Tree) WithInstalled(dataDir string) (*Tree, error) {
	for node := range t.All() {
		if node.Module == nil {
			root := *t.root
			root.DataDir = dataDir
			return new(Loader).Tree(root)
		}
	}
	return t, nil
}
