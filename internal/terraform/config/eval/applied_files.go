package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Apply is what the apply of a plan evaluates.
type Apply struct {
	// Blocks holds the addresses of the resources whose arguments it evaluates, and "output.NAME".
	Blocks []string
	// Instances holds those that exist after apply, and Deleted the objects that it deletes, as they are before.
	Instances, Deleted []Planned
}

// FileSet is a call of fileset whose arguments are known. Dir is absolute.
type FileSet struct {
	Dir, Glob string
}

// Members returns what the call gives with the files that are there at present.
func (s FileSet) Members() (names []string, err error) {
	set, err := library().Functions["fileset"].Call([]cty.Value{cty.StringVal(s.Dir), cty.StringVal(s.Glob)})
	if err != nil {
		return nil, err
	}
	for _, name := range set.AsValueSlice() {
		names = append(names, name.AsString())
	}
	return names, nil
}

// provisionerFiles names the arguments in which a provisioner is given files to upload.
var provisionerFiles = map[string][]string{"file": {"source"}, "remote-exec": {"script", "scripts"}}

// FilesReadBy returns what an apply gives to file, templatefile and their kin, and what its provisioners upload.
// It leaves out the credentials of providers and connections.
func FilesReadBy(tree *config.Tree, apply Apply) (paths []pathpattern.Pattern, sets []FileSet) {
	if len(tree.FunctionCalls(fileFunctions...)) == 0 && !hasUploads(tree) {
		return nil, nil
	}
	e := WithPlan(tree, Plan{Instances: apply.Instances})
	finder := &pathFinder{
		evaluation: e, found: map[string]Path{}, searched: map[any]bool{}, sets: map[FileSet]bool{},
		validation: newPathFinder(tree, map[string]Path{}),
	}
	e.paths = finder
	for _, address := range apply.Blocks {
		node, block := tree.Find(address)
		if node == nil || node.Module == nil || !finder.isNew(declaration{node, block}) {
			continue
		}
		e.work.startQuestion()
		for _, module := range e.instancesOf(node) {
			finder.searchChange(module, block)
		}
	}
	for _, object := range apply.Deleted {
		e.work.startQuestion()
		finder.searchDeletion(object)
	}
	for _, path := range finder.sorted() {
		paths = append(paths, path.Pattern)
	}
	return paths, slices.SortedFunc(maps.Keys(finder.sets), func(a, b FileSet) int {
		return cmp.Or(cmp.Compare(a.Dir, b.Dir), cmp.Compare(a.Glob, b.Glob))
	})
}

func hasUploads(tree *config.Tree) bool {
	uploads := func(p *config.Provisioner) bool { return provisionerFiles[p.Type] != nil }
	for node := range tree.All() {
		if node.Module == nil {
			continue
		}
		for _, resource := range node.Module.Resources {
			if slices.ContainsFunc(resource.Provisioners, uploads) {
				return true
			}
		}
		for _, removed := range node.Module.Removed {
			if slices.ContainsFunc(removed.Provisioners, uploads) {
				return true
			}
		}
	}
	return false
}

// searchChange evaluates an output, or the arguments of a resource and the provisioners that run when it is created.
func (f *pathFinder) searchChange(m *module, block string) {
	if name, isOutput := strings.CutPrefix(block, "output."); isOutput && m.tree.Module.Outputs[name] != nil {
		m.output(m.tree.Module.Outputs[name])
	}
	resource := m.tree.Module.Resources[block]
	if resource == nil {
		return
	}
	for _, key := range m.expand(resource.Block).keys {
		scope := m.scopeOf(resource.Block, key)
		evaluateBody(scope, resource.Arguments())
		self := f.evaluation.instances[addrs.Within(m.address(), block+key.String())]
		if self != nil && len(resource.Provisioners) > 0 {
			scope = scope.bind("self", self.value(""))
		}
		f.searchProvisioners(scope, resource.Provisioners, false)
	}
}

// searchDeletion evaluates the provisioners that run when an object is destroyed. The keys come from its address,
// since count and for_each may no longer have them.
func (f *pathFinder) searchDeletion(object Planned) {
	address, block := addrs.Parse(object.Address()), addrs.WithoutKeys(object.Address())
	search := func(m *module, provisioners []*config.Provisioner) {
		if len(provisioners) == 0 {
			return
		}
		scope := m.scope().bind("self", attachUnknown(object.Attributes("")))
		if index, isIndex := address.Key.Index(); isIndex {
			scope = scope.bind("count", cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(int64(index))}))
		} else if name, isName := address.Key.Name(); isName {
			scope = scope.bind("each", cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(name)}))
		}
		f.searchProvisioners(scope, provisioners, true)
	}

	// A removed block may stand in any module on the way to the resource.
	m, provisioners := f.evaluation.root, []*config.Provisioner(nil)
	for calls := address.Module; ; calls = calls[1:] {
		for _, removed := range m.tree.Module.Removed {
			if addrs.Within(m.tree.Address, removed.From) == block {
				search(m, removed.Provisioners)
				provisioners = append(provisioners, removed.Provisioners...)
			}
		}
		if len(calls) == 0 {
			break
		}
		node := m.tree.Children[calls[0].Name]
		if node == nil || node.Module == nil {
			return
		}
		m = m.child(node, calls[0].Key)
	}
	if resource := m.tree.Module.Resources[address.Block]; resource != nil {
		provisioners = append(provisioners, resource.Provisioners...)
	}
	search(m, provisioners)
}

func (f *pathFinder) searchProvisioners(s scope, provisioners []*config.Provisioner, atDestroy bool) {
	for _, provisioner := range provisioners {
		if (provisioner.When == "destroy") != atDestroy {
			continue
		}
		arguments := evaluateArguments(s, config.Without(provisioner.Arguments(), "connection"))
		for _, name := range provisionerFiles[provisioner.Type] {
			if value, isSet := arguments[name]; isSet && !value.IsNull() {
				f.noteUpload(value, provisioner.Position)
			}
		}
	}
}

// noteUpload takes the path of a file or a folder, or a list of them.
func (f *pathFinder) noteUpload(value cty.Value, where config.Position) {
	if isCollection(value) {
		for _, element := range elementsOf(value) {
			f.noteUpload(element, where)
		}
		return
	}
	for _, form := range formsOf(value) {
		f.note(form, where)
		if form != "" && !strings.Contains(form, pathpattern.AnyText) {
			f.note(form+"/"+pathpattern.AnyText, where)
		}
	}
}

// noteFileSet reports whether the call could be recorded exactly, which a pattern cannot do.
func (f *pathFinder) noteFileSet(dir, glob string) bool {
	if f.sets == nil || strings.Contains(dir+glob, pathpattern.AnyText) {
		return false
	}
	f.sets[FileSet{Dir: f.patternOf(cmp.Or(dir, ".")).Base, Glob: glob}] = true
	return true
}
