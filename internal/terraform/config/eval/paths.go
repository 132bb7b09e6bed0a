package eval

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Path is a file or folder that a configuration may read, or a pattern of them.
type Path struct {
	Pattern pathpattern.Pattern
	// Position is where the configuration names it.
	Position  config.Position
	Certainty Certainty
}

// Certainty says how sure it is that a configuration reads what a [Path] matches.
type Certainty int

// The degrees of certainty, in rising order.
const (
	// Doubtful is for a path of which a part could not be evaluated. The wildcards of a fileset are no such part.
	Doubtful Certainty = iota
	// Given is for a known path in an argument, which may only be a label.
	Given
	// Read is for a known path that a function reads, or a folder that is packed into an archive.
	Read
)

// pathFinder collects the paths that an evaluation of its own comes across.
type pathFinder struct {
	evaluation *Evaluation
	found      map[string]Path
	// searched holds the patterns that have been recorded, and the origins, blocks and templates that have been
	// searched.
	searched map[any]bool
	// validation evaluates the blocks that have no instance. Terraform still validates those, and fails if a file whose
	// path is constant is missing. It is nil in that finder itself, which records no patterns.
	validation *pathFinder
	// cache may be nil.
	cache *PathCache
	// isPacking is set during the search of an argument that names the folder for an archive.
	isPacking bool
	// sets is nil unless the calls of fileset are wanted as they are.
	sets map[FileSet]bool
}

func newPathFinder(tree *config.Tree, found map[string]Path) *pathFinder {
	finder := &pathFinder{evaluation: New(tree), found: found, searched: map[any]bool{}}
	finder.evaluation.paths = finder
	return finder
}

func (f *pathFinder) sorted() (paths []Path) {
	for _, text := range slices.Sorted(maps.Keys(f.found)) {
		paths = append(paths, f.found[text])
	}
	return paths
}

// isNew reports whether something has not been searched, and counts it as searched from now on.
func (f *pathFinder) isNew(thing any) bool {
	isNew := !f.searched[thing]
	f.searched[thing] = true
	return isNew
}

func (f *pathFinder) searchModule(m *module) {
	source := m.tree.Module
	for _, local := range config.InOrder(source.Locals) {
		m.local(local)
	}
	for _, variable := range config.InOrder(source.Variables) {
		if len(variable.Body.Blocks) > 0 {
			evaluateBody(m.scope(), config.Without(variable.Body, "type", "default"))
		}
	}
	for _, output := range config.InOrder(source.Outputs) {
		m.output(output)
		evaluateBody(m.scope(), config.Without(output.Body, "value", "type", "depends_on"))
	}
	for _, resource := range config.InOrder(source.Resources) {
		f.searchBlock(m, resource.Block, true)
	}
	for _, provider := range config.InOrder(source.Providers) {
		f.searchBlock(m, *provider, true)
	}
	for name, call := range config.InOrder(source.Calls) {
		// A local module shows what becomes of its arguments. One that init installs may not be there.
		f.searchBlock(m, call.Block, m.tree.Children[name].LocalDir == "")
	}
	if source.Backend != nil {
		f.searchBlock(m, source.Backend.Block, false)
	}
	for _, block := range source.Others {
		f.searchBlock(m, config.Block{Body: block.Body}, true)
	}
}

// searchBlock evaluates each instance of a block, and searches its arguments if they go to something that may read
// files.
func (f *pathFinder) searchBlock(m *module, block config.Block, mayReadArguments bool) {
	keys := m.expand(block).keys
	switch {
	case f.validation == nil:
		keys, mayReadArguments = []addrs.Key{addrs.AnyKey}, false
	case len(keys) == 0 && f.isNew(block.Body):
		f.validation.searchBlock(f.validation.evaluation.anyInstance(m.tree), block, false)
	}
	body := config.Without(block.Body, "count", "for_each", "depends_on", "provider", "providers")
	for _, key := range keys {
		if !f.evaluation.work.spend(1) {
			return
		}
		arguments := evaluateArguments(m.scopeOf(block, key), body)
		if !mayReadArguments {
			continue
		}
		for name, argument := range config.InOrder(arguments) {
			where := body.SrcRange
			if attribute := body.Attributes[name]; attribute != nil {
				where = attribute.SrcRange
			}
			f.isPacking = name == "source_dir" || name == "source_path"
			f.searchValue(argument, config.PositionOf(where))
			f.isPacking = false
		}
	}
}

func (f *pathFinder) searchValue(value cty.Value, where config.Position) {
	plain, from := unwrap(value)
	hasForms := !plain.IsKnown() && from.forms != nil
	if _, isText := textOf(plain); isText || hasForms {
		for _, form := range formsOf(value) {
			f.searchText(form, from.isPath, where)
		}
	}
	if isPrimitive := plain.IsKnown() && !isCollection(plain); isPrimitive || from != noOrigin && !f.isNew(from) {
		return
	}
	parts := elementsOf(value)
	if entries, _ := entriesOf(value); isMapping(plain.Type()) {
		for _, entry := range entries {
			parts = append(parts, entry.key)
		}
	}
	for _, part := range slices.Concat(from.embeds, from.inputs) {
		// A pattern says all about the strings that it is made of, but not about what its unknown parts hide.
		partFrom := originOf(part)
		isInForms := hasForms && (part.IsKnown() && !isCollection(part) || partFrom.forms != nil)
		if !plain.IsKnown() && !isInForms {
			f.searchValue(part, where)
		}
	}
	for _, part := range parts {
		f.searchValue(part, where)
	}
}

// searchText finds paths in an argument, which may also be a command or a document that holds some.
func (f *pathFinder) searchText(text string, isPath bool, where config.Position) {
	if !isPath && !strings.Contains(text, "..") && !strings.HasPrefix(text, "./") {
		return
	}
	// A path may hold spaces.
	isWholePath := isPath && !strings.HasPrefix(text, pathpattern.AnyText) || isRelativePath(text)
	if isWholePath && !strings.Contains(text, "\n") {
		f.note(text, where)
	}
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" \t\r\n\"'=,;:()<>|&@", c) }) {
		isRelative := isRelativePath(word) && (isPath || word != "..")
		isAbsolute := isPath && filepath.IsAbs(word) && len(word) > 1
		if word != text && (isRelative || isAbsolute) {
			f.note(word, where)
		}
	}
}

func isRelativePath(text string) bool {
	text = strings.ReplaceAll(text, `\`, "/")
	return strings.HasPrefix(text, "./") || strings.HasPrefix(path.Clean(text)+"/", "../")
}

// noteCall records what a function reads.
func (f *pathFinder) noteCall(s scope, name string, arguments []cty.Value, where config.Position) {
	if strings.HasPrefix(name, "provider::") {
		// A provider's function may read files too.
		for _, argument := range arguments {
			f.searchValue(argument, where)
		}
	}
	if !slices.Contains(fileFunctions, name) || len(arguments) == 0 {
		return
	}
	// An unknown value without an origin is what is left of an error.
	first := arguments[0]
	if hasFailed := !first.IsKnown() && !first.IsMarked(); hasFailed || first.IsNull() || isCollection(first) {
		return
	}
	if !first.IsKnown() {
		// What is unknown in the path may be made of a text that leads out of the folder.
		for _, part := range unknownPartsOf(first) {
			f.searchValue(part, where)
		}
	}
	for _, form := range formsOf(arguments[0]) {
		if name == "fileset" && len(arguments) == 2 {
			for _, glob := range formsOf(arguments[1]) {
				if !f.noteFileSet(form, glob) {
					f.record(cmp.Or(form, ".")+"/"+pathpattern.GlobText(glob), where, certaintyOf(form+glob, true))
				}
			}
			continue
		}
		f.record(form, where, certaintyOf(form, true))
		if isTemplate := name == "templatefile" && len(arguments) == 2; isTemplate && !first.IsKnown() && f.validation != nil {
			f.searchTemplates(s, form, arguments[1], where)
		}
	}
}

func unknownPartsOf(text cty.Value) []cty.Value {
	from := originOf(text)
	return slices.DeleteFunc(slices.Concat(from.embeds, from.inputs), func(part cty.Value) bool {
		return part.IsKnown() || originOf(part).forms != nil
	})
}

func (f *pathFinder) patternOf(text string) pathpattern.Pattern {
	return pathpattern.New(f.evaluation.tree.Root.Dir, expandHome(text))
}

func certaintyOf(text string, isRead bool) Certainty {
	switch {
	case strings.ContainsAny(text, pathpattern.AnyText+pathpattern.AnyName):
		return Doubtful
	case isRead:
		return Read
	}
	return Given
}

func (f *pathFinder) note(text string, where config.Position) {
	f.record(text, where, certaintyOf(text, f.isPacking))
}

func (f *pathFinder) record(text string, where config.Position, certainty Certainty) {
	if text == "" || f.validation == nil && strings.Contains(text, pathpattern.AnyText) || !f.isNew([2]any{text, certainty}) {
		return
	}
	pattern := f.patternOf(text)
	if earlier, seen := f.found[pattern.Text()]; !seen || earlier.Certainty < certainty {
		f.found[pattern.Text()] = Path{Pattern: pattern, Position: where, Certainty: certainty}
	}
}

// maxTemplateSearch limits the files that are looked at to find the templates that a pattern names.
const maxTemplateSearch = 2000

// openTemplate is one that is being searched, which may name itself.
type openTemplate string

// searchTemplates records what is read by any template that a pattern can name.
func (f *pathFinder) searchTemplates(s scope, text string, variables cty.Value, where config.Position) {
	pattern := f.patternOf(text)
	isComplete, visited := pattern.Base != "", 0
	_ = filepath.WalkDir(pattern.Base, func(file string, entry fs.DirEntry, err error) error {
		if visited++; visited > maxTemplateSearch || !s.work.spend(stepsPerInstance) {
			isComplete = false
			return filepath.SkipAll
		}
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".terraform") {
			return filepath.SkipDir
		}
		if !pattern.Matches(file) || !f.isNew(openTemplate(file)) {
			return nil
		}
		defer delete(f.searched, openTemplate(file))
		// A file that cannot be read as a template is none, or fails the plan.
		content, _ := config.ReadFile(file)
		if template, _ := config.ParseTemplate(file, content); template != nil {
			render(s, template, variables)
		}
		return nil
	})
	if !isComplete {
		f.note(pathpattern.AnyText, where)
	}
}
