package config

import (
	"slices"
	"strings"
)

// FilesReadBy returns the absolute paths that file, templatefile and their kin are given for some resources and
// for "output.NAME". It leaves out a path that is not wholly known, and the credentials of a connection.
func (t *Tree) FilesReadBy(addresses []string) (files []string) {
	if !slices.ContainsFunc(fileFunctions, func(name string) bool { return t.FunctionCalls(name) != nil }) {
		return nil
	}
	e, validation := t.Evaluate(), t.Evaluate()
	validation.paths = &pathSet{found: map[string]Path{}}
	e.paths = &pathSet{found: map[string]Path{}, validation: validation}
	for _, address := range addresses {
		node, rest := t.Find(address)
		if node == nil || node.Module == nil {
			continue
		}
		block, _ := cutKey(rest)
		if !e.paths.isNew([1]string{node.prefix() + block}) {
			continue
		}
		e.steps = 0
		for _, module := range e.instancesOf(node) {
			module.findFilesOf(block)
		}
	}
	for _, path := range inOrder(e.paths.found) {
		if !path.IsPattern() {
			files = append(files, path.Base)
		}
	}
	return files
}

func (m *moduleInstance) findFilesOf(block string) {
	if name, isOutput := strings.CutPrefix(block, "output."); isOutput && m.tree.Module.Outputs[name] != nil {
		m.member(name)
	}
	resource := m.tree.Module.Resources[block]
	if resource == nil {
		return
	}
	for _, key := range m.expand(resource.Body).keys {
		scope := m.scopeOf(resource.Body, key)
		scope.body(resource.Body, resourceSettings)
		for _, provisioner := range resource.Provisioners {
			scope.body(provisioner.Body, []string{"when", "on_failure", "connection"})
		}
	}
}
