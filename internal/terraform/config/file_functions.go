package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// fileFunctions are those whose first argument is the path of a file that they read, or for fileset of a folder.
var fileFunctions = []string{
	"file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "fileset",
	"filesha1", "filesha256", "filesha512", "templatefile",
}

// callFileFunction returns nil for a function that has nothing to do with files, paths or templates.
func (s scope) callFileFunction(name string, arguments []*value) *value {
	switch {
	case len(arguments) == 0:
		return nil
	case name == "abspath" || name == "pathexpand":
		return s.resolvePath(name, arguments[0])
	case name == "templatestring" && len(arguments) == 2 && arguments[0].isString():
		return s.render(s.parseTemplate(s.tree.Module.Dir, []byte(arguments[0].textOrEmpty())), arguments[1])
	case !slices.Contains(fileFunctions, name):
		return nil
	}
	// What a file holds owes nothing to its path.
	unread := derived(arguments[1:]...)
	unread.notNull, unread.waits = true, unread.waits || arguments[0].waits
	if !arguments[0].isString() || s.plan != nil && !s.tree.root.JustPlanned {
		return s.risky(unread)
	}
	path := s.tree.root.path(expandHome(arguments[0].textOrEmpty()))
	switch {
	case name == "fileset" && len(arguments) == 2:
		return s.callLibrary(name, []*value{stringValue(path), arguments[1]})
	case name == "fileexists":
		return s.callLibrary(name, []*value{stringValue(path)})
	case name != "file" && (name != "templatefile" || len(arguments) != 2):
		return s.risky(unread)
	}
	content, err := readRegularFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && s.paths != nil:
		// An error would hide the other paths in the same argument.
		return s.risky(unread)
	case errors.Is(err, fs.ErrNotExist):
		return failure
	case err != nil || !s.spend(len(content)/bytesPerStep):
		if name == "templatefile" {
			s.report(unreadable(path))
		}
		return s.risky(unread)
	case name == "file":
		return stringValue(string(content))
	}
	return s.render(s.parseTemplate(path, content), arguments[1])
}

func expandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return path
}

func (e *Evaluation) resolvePath(name string, path *value) *value {
	if path.kind != unknownKind && !path.isString() {
		return failure
	}
	result := derived(path)
	result.notNull, result.isPath = true, path.isPath
	// Both functions depend on the machine, which may not be the one that planned.
	if e.plan != nil && !e.tree.root.JustPlanned || slices.Contains(path.forms(), gap) {
		return result
	}
	for _, form := range path.forms() {
		switch {
		case name == "pathexpand":
			form = expandHome(form)
		case !strings.HasPrefix(form, gap):
			form = filepath.ToSlash(e.tree.root.path(form))
		}
		result.patterns = append(result.patterns, form)
	}
	if path.isString() {
		return result.withPrimitive(stringValue(result.patterns[0]))
	}
	return result
}

// parseTemplate returns nil for a template with an error, and reports it.
func (e *Evaluation) parseTemplate(path string, content []byte) hclsyntax.Expression {
	template, found := e.templates[string(content)]
	if !found {
		var diags hcl.Diagnostics
		if template, diags = parseTemplate(content, path, hcl.InitialPos); diags.HasErrors() {
			e.report(firstProblem(path, diags)...)
			template = nil
		}
		put(&e.templates, string(content), template)
	}
	return template
}

// render evaluates a template, which sees only the given variables.
func (s scope) render(template hclsyntax.Expression, variables *value) *value {
	if template == nil {
		return s.risky(anything)
	}
	inner := s
	for _, traversal := range template.Variables() {
		inner = inner.bind(traversal.RootName(), s.attributeOf(variables, traversal.RootName()))
	}
	return inner.evaluate(template)
}
