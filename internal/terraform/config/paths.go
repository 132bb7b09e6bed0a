package config

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// maxTemplateSearch limits the files that are looked at to find the templates that a pattern names.
const maxTemplateSearch = 2000

// pathSet collects the paths of one root.
type pathSet struct {
	found map[string]Path
	// searched holds the patterns that have been recorded, and the values, blocks and templates that have been searched.
	searched map[any]bool
	// validation evaluates the blocks that have no instance. Terraform still validates those, and fails if a file whose
	// path is constant is missing. It is nil in that evaluation itself, which records no patterns.
	validation *Evaluation
}

// Paths returns, sorted, what the root may read beside its modules: whatever file, templatefile, fileset and their kin
// can name, in templates too, and each argument that is built from path.module or its kin, or that leads out of the
// root's folder. It evaluates the whole configuration.
func (e *Evaluation) Paths() []Path {
	// These start afresh, since nothing was recorded of what earlier questions evaluated.
	planning, validation := e.tree.Evaluate(), e.tree.Evaluate()
	planning.given, validation.given = e.given, e.given
	found := map[string]Path{}
	planning.paths = &pathSet{found: found, validation: validation}
	validation.paths = &pathSet{found: found}
	for node := range e.tree.All() {
		if node.Module == nil {
			continue
		}
		instances := planning.instancesOf(node)
		if len(instances) == 0 {
			validation.anyInstance(node).findPaths()
		}
		for _, module := range instances {
			module.findPaths()
		}
	}
	e.report(planning.problems...)
	if slices.Contains(planning.problems, planning.tooComplex()) {
		planning.notePath(gap, Position{File: e.tree.Module.Dir})
	}
	var paths []Path
	for _, path := range inOrder(found) {
		paths = append(paths, path)
	}
	return paths
}

// isNew reports whether something has not been searched, and counts it as searched from now on.
func (p *pathSet) isNew(thing any) bool {
	if p.searched[thing] {
		return false
	}
	put(&p.searched, thing, true)
	return true
}

func (m *moduleInstance) findPaths() {
	module := m.tree.Module
	for _, local := range inOrder(module.Locals) {
		m.once(local, func() *value { return m.scope().evaluate(local.Expr) })
	}
	for _, variable := range inOrder(module.Variables) {
		if len(variable.Body.Blocks) > 0 {
			m.scope().body(variable.Body, []string{"type", "default"})
		}
	}
	for name, output := range inOrder(module.Outputs) {
		m.member(name)
		m.scope().body(output.Body, []string{"value", "depends_on"})
	}
	for _, resource := range inOrder(module.Resources) {
		m.findPathsIn(resource.Body, true)
	}
	for _, provider := range inOrder(module.Providers) {
		m.findPathsIn(provider.Body, true)
	}
	for name, call := range inOrder(module.Calls) {
		// A local module shows what becomes of its arguments. One that init installs may not be there.
		m.findPathsIn(call.Body, m.tree.Children[name].LocalDir == "")
	}
	if module.Backend != nil {
		m.findPathsIn(module.Backend.Body, false)
	}
	for _, block := range module.others {
		m.findPathsIn(block.Body, true)
	}
}

// findPathsIn evaluates each instance of a block, and searches its arguments if they go to something that may read files.
func (m *moduleInstance) findPathsIn(body *hclsyntax.Body, searchArguments bool) {
	keys := m.expand(body).keys
	switch {
	case m.paths.validation == nil:
		keys, searchArguments = unknownExpansion.keys, false
	case len(keys) == 0 && m.paths.isNew(body):
		m.paths.validation.anyInstance(m.tree).findPathsIn(body, false)
	}
	for _, key := range keys {
		if !m.spend(1) {
			return
		}
		arguments := m.scopeOf(body, key).body(body, []string{"count", "for_each", "depends_on", "provider", "providers"})
		if !searchArguments {
			continue
		}
		for _, argument := range arguments.entries() {
			where := positionOf(body.SrcRange)
			if attribute := body.Attributes[argument.name()]; attribute != nil {
				where = positionOf(attribute.SrcRange)
			}
			m.searchForPaths(argument.value, where)
		}
	}
}

func (e *Evaluation) searchForPaths(v *value, where Position) {
	if v.kind == primitiveKind || v.patterns != nil {
		for _, form := range v.forms() {
			e.searchText(form, v.isPath, where)
		}
		if v.kind == primitiveKind {
			return
		}
	}
	if !e.paths.isNew(v) {
		return
	}
	parts := slices.Concat(v.elements, v.keys)
	for _, part := range slices.Concat(v.embeds, v.inputs) {
		// A pattern says all about the strings that it is made of, but not about what its gaps hide.
		if v.kind == unknownKind && (v.patterns == nil || part.kind != primitiveKind && part.patterns == nil) {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		e.searchForPaths(part, where)
	}
}

// searchText finds paths in an argument, which may also be a command or a document that holds some.
func (e *Evaluation) searchText(text string, isPath bool, where Position) {
	if !isPath && !strings.Contains(text, "..") && !strings.HasPrefix(text, "./") {
		return
	}
	words := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(" \t\r\n\"'=,;:()<>|&@", c) })
	// A path may hold spaces.
	if !strings.Contains(text, "\n") && (isPath && !strings.HasPrefix(text, gap) || isRelativePath(text)) {
		e.notePath(text, where)
	}
	for _, word := range words {
		if word != text && (isRelativePath(word) && (isPath || word != "..") || isPath && filepath.IsAbs(word) && len(word) > 1) {
			e.notePath(word, where)
		}
	}
}

func isRelativePath(text string) bool {
	text = strings.ReplaceAll(text, `\`, "/")
	return strings.HasPrefix(text, "./") || strings.HasPrefix(path.Clean(text)+"/", "../")
}

// noteFiles records what a call reads, if it is one of fileFunctions.
func (s scope) noteFiles(call *hclsyntax.FunctionCallExpr, name string, arguments []*value) {
	if s.paths == nil || len(arguments) == 0 {
		return
	}
	where := positionOf(call.NameRange)
	if strings.HasPrefix(name, "provider::") {
		// A provider's function may read files too.
		for _, argument := range arguments {
			s.searchForPaths(argument, where)
		}
	}
	if !slices.Contains(fileFunctions, name) || arguments[0].kind != unknownKind && arguments[0].kind != primitiveKind {
		return
	}
	for _, form := range arguments[0].forms() {
		switch {
		case name == "fileset" && len(arguments) == 2:
			for _, glob := range arguments[1].forms() {
				s.notePath(cmp.Or(form, ".")+"/"+globPattern(glob), where)
			}
		case name == "templatefile" && len(arguments) == 2 && arguments[0].kind == unknownKind:
			s.notePath(form, where)
			s.searchTemplates(form, arguments[1], where)
		default:
			s.notePath(form, where)
		}
	}
}

func (e *Evaluation) notePath(pattern string, where Position) {
	if pattern == "" || e.paths.validation == nil && strings.Contains(pattern, gap) {
		return
	}
	if e.paths.isNew(pattern) {
		found := newPath(e.tree.root, pattern, where)
		if _, seen := e.paths.found[found.pattern]; !seen {
			e.paths.found[found.pattern] = found
		}
	}
}

// searchTemplates records what is read by any template that a pattern can name.
func (s scope) searchTemplates(pattern string, variables *value, where Position) {
	if s.paths.validation == nil {
		return
	}
	named := newPath(s.tree.root, pattern, where)
	complete, visited := named.Base != "", 0
	_ = filepath.WalkDir(named.Base, func(file string, entry fs.DirEntry, err error) error {
		if visited++; visited > maxTemplateSearch || !s.spend(stepsPerInstance) {
			complete = false
			return filepath.SkipAll
		}
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".terraform") {
			return filepath.SkipDir
		}
		if !named.Matches(file) || !s.paths.isNew(entered(file)) {
			return nil
		}
		defer delete(s.paths.searched, entered(file))
		// A file that cannot be read as a template is none, or fails the plan.
		content, _ := readRegularFile(file)
		if template, diags := parseTemplate(content, file, hcl.InitialPos); !diags.HasErrors() {
			s.render(template, variables)
		}
		return nil
	})
	if !complete {
		s.notePath(gap, where)
	}
}

// entered is a template that is being searched, which may name itself.
type entered string
