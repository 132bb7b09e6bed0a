package eval

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/pathpattern"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// fileFunctions are those whose first argument is the path of a file that they read, or for fileset of a folder.
var fileFunctions = []string{
	"file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "fileset",
	"filesha1", "filesha256", "filesha512", "templatefile",
}

// callWithFiles calls a function that has to do with files, paths or templates, and returns false for any other.
func callWithFiles(c call) (outcome, bool) {
	e := c.scope.module.evaluation
	if len(c.arguments) == 0 {
		return outcome{}, false
	}
	first, isText := textOf(c.arguments[0])
	switch {
	case c.name == "abspath" || c.name == "pathexpand":
		return resolvePath(c), true
	case c.name == "templatestring" && len(c.arguments) == 2 && isText:
		return render(c.scope, e.template(e.tree.Module.Dir, first), c.arguments[1]), true
	case !slices.Contains(fileFunctions, c.name):
		return outcome{}, false
	case !isText || !e.mayReadFiles():
		return unreadFile(c), true
	}
	return readFile(c, e.tree.Root.Path(expandHome(first))), true
}

// unreadFile stands for what a file holds, which depends on nothing that its path does.
func unreadFile(c call) outcome {
	unknown := amend(unknownFrom(c.arguments[1:]...), func(o *origin) { o.notNull = true })
	if c.name == "templatefile" && !c.scope.module.evaluation.mayReadFiles() {
		// The template may call timestamp.
		unknown = amend(unknown, func(o *origin) { o.readiness = max(o.readiness, CannotTell) })
	}
	return c.scope.work.unsure(chosenBy(unknown, c.arguments[0]))
}

func readFile(c call, path string) outcome {
	e := c.scope.module.evaluation
	switch {
	case c.name == "fileset" || c.name == "fileexists":
		c.arguments = append([]cty.Value{cty.StringVal(path)}, c.arguments[1:]...)
		c.traits = traitsOf(c.arguments...)
		return c.opaque()
	case c.name != "file" && (c.name != "templatefile" || len(c.arguments) != 2):
		return unreadFile(c)
	}
	content, err := e.files.Try(path, func() (string, error) {
		content, err := config.ReadFile(path)
		return string(content), err
	})
	switch {
	case errors.Is(err, fs.ErrNotExist) && e.paths == nil:
		return failure
	case errors.Is(err, fs.ErrNotExist):
		// An error would hide the other paths in the same argument.
		return unreadFile(c)
	case err != nil || !c.scope.work.spend(len(content)/bytesPerStep):
		if c.name == "templatefile" {
			e.report(config.Unreadable(path))
		}
		return unreadFile(c)
	case c.name == "file":
		return outcome{value: cty.StringVal(content)}
	}
	return render(c.scope, e.template(path, content), c.arguments[1])
}

func expandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + rest
		}
	}
	return path
}

// resolvePath is abspath and pathexpand. Both depend on the machine, which may not be the one that planned.
func resolvePath(c call) outcome {
	e, path := c.scope.module.evaluation, c.arguments[0]
	if _, isText := textOf(path); path.IsKnown() && !isText {
		return c.scope.work.unsure(unknownFrom(path))
	}
	from, forms := derivedFrom(path), formsOf(path)
	if !e.mayReadFiles() || slices.Contains(forms, pathpattern.AnyText) {
		return c.scope.work.unsure(cty.UnknownVal(cty.String).RefineNotNull().Mark(from))
	}
	for _, form := range forms {
		switch {
		case c.name == "pathexpand":
			form = expandHome(form)
		case !strings.HasPrefix(form, pathpattern.AnyText):
			form = filepath.ToSlash(e.tree.Root.Path(form))
		}
		from.forms = append(from.forms, form)
	}
	if path.IsKnown() {
		return outcome{value: cty.StringVal(from.forms[0]).Mark(from)}
	}
	return c.scope.work.unsure(cty.UnknownVal(cty.String).RefineNotNull().Mark(from))
}

// render evaluates a template, which sees only the given variables. It is nil if it could not be parsed.
func render(s scope, template hclsyntax.Expression, variables cty.Value) outcome {
	if template == nil {
		return s.work.unsure(unknownFromAny)
	}
	inner := s
	for _, reference := range template.Variables() {
		variable := s.step(outcome{value: variables}, hcl.TraverseAttr{Name: reference.RootName()})
		if variable.failed() {
			return failure
		}
		inner = inner.bind(reference.RootName(), variable.value)
	}
	return inner.evaluate(template)
}
