package config

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/lockfile"
)

// callLimit limits a tree, which a few folders that each call the next twice would make enormous.
var callLimit = limit.Limit{Max: 100_000, Text: "the root has more than 100,000 module calls, which is the limit"}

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
	// Source and Version are those of [Sources]. In a tree from a saved plan, they are empty if they use a
	// variable of the root.
	Source, Version string
	// LocalDir is the folder that a local source names, whether or not it exists, before symlinks are followed.
	// It is empty for a module that init installs, and for those inside such a module.
	LocalDir string
	// Children is keyed by the name of the call.
	Children map[string]*Tree

	// Root is the same in the whole tree.
	Root *Root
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
	for _, child := range InOrder(t.Children) {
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

// Sources evaluates the source and the version of a module's call, which may use variables and locals.
type Sources interface {
	Source(node *Tree) (source, version string)
}

// grow follows the calls of a root module. The function find gives the module of a call, or nil.
func (t *Tree) grow(sources Sources, find func(*Tree) (*Module, error)) {
	calls := callLimit.Budget()
	for queue := []*Tree{t}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for name, call := range InOrder(parent.Module.Calls) {
			node := &Tree{Address: parent.prefix() + "module." + name, Parent: parent, Call: call, Root: t.Root}
			node.Source, node.Version = sources.Source(node)
			if dir := localDir(node.Source); dir != "" && (parent.Parent == nil || parent.LocalDir != "") {
				node.LocalDir = fromDir(parent.Module.Dir, dir)
			}
			put(&parent.Children, name, node)
			if node.Err = calls.Spend(1); node.Err != nil {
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

// Find returns the module that an address lies in, or nil, and the block's address within that module.
// The address may have instance keys.
func (t *Tree) Find(address string) (node *Tree, block string) {
	parsed := addrs.Parse(address)
	for _, call := range parsed.Module {
		if t != nil {
			t = t.Children[call.Name]
		}
	}
	return t, parsed.Block
}

// Resource returns the block that declares a resource, a data source or an action, or nil.
func (t *Tree) Resource(address string) *Resource {
	node, block := t.Find(address)
	if node == nil || node.Module == nil {
		return nil
	}
	return node.Module.Resources[block]
}

// Position returns where something is declared: a resource, a module call, "output.NAME", "var.NAME" or "check.NAME".
func (t *Tree) Position(address string) (Position, bool) {
	node, block := t.Find(address)
	if node != nil && node.Call != nil && block == "" {
		return node.Call.Position, true
	}
	if node == nil || node.Module == nil {
		return Position{}, false
	}
	switch kind, name, _ := strings.Cut(block, "."); {
	case node.Module.Resources[block] != nil:
		return node.Module.Resources[block].Position, true
	case kind == "output" && node.Module.Outputs[name] != nil:
		return node.Module.Outputs[name].Position, true
	case kind == "var" && node.Module.Variables[name] != nil:
		return node.Module.Variables[name].Position, true
	}
	for _, other := range node.Module.Others {
		if other.Type == "check" && block == "check."+other.Labels[0] {
			return PositionOf(other.TypeRange), true
		}
	}
	return Position{}, false
}

// FunctionCalls returns the sorted positions at which the tree calls one of some functions, such as
// "provider::assert::that".
func (t *Tree) FunctionCalls(names ...string) (positions []Position) {
	seen := map[*Module]bool{nil: true}
	for node := range t.All() {
		if seen[node.Module] {
			continue
		}
		seen[node.Module] = true
		node.Module.eachExpression(func(expr hclsyntax.Expression) {
			positions = append(positions, callsIn(expr, names...)...)
		})
	}
	slices.SortFunc(positions,
		func(a, b Position) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return positions
}

// LockedVersions returns the version of each provider in the root's lock file, by its full source address.
// A tree from a saved plan has the lock file that the plan holds. One that is missing or damaged locks nothing.
func (t *Tree) LockedVersions() map[string]string {
	providers, _ := lockfile.Parse(t.savedLock)
	if t.savedLock == nil {
		providers, _ = lockfile.Read(t.Root.Dir)
	}
	versions := map[string]string{}
	for _, provider := range providers {
		versions[provider.Address] = provider.Version
	}
	return versions
}

// callsIn returns where an expression calls any of the functions.
func callsIn(expr hclsyntax.Expression, names ...string) (positions []Position) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall &&
			slices.Contains(names, strings.TrimPrefix(call.Name, "core::")) {
			positions = append(positions, PositionOf(call.NameRange))
		}
		return nil
	})
	return positions
}

// MayManageResources is false only if every module was read, and none declares a managed resource.
func (t *Tree) MayManageResources() bool {
	for node := range t.All() {
		if node.Module == nil || node.Module.Problems != nil {
			return true
		}
		for _, resource := range node.Module.Resources {
			if resource.Mode == addrs.Managed {
				return true
			}
		}
	}
	return false
}
