package provider

import (
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
)

func bug(cause string) diag.Diagnostics {
	return diag.Diagnostics{diag.NewErrorDiagnostic("Check cannot be decided", "Please report this bug in the provider: "+cause+".")}
}

func describeProblems(problems []check.Problem) (diags diag.Diagnostics) {
	for _, problem := range problems[:min(len(problems), shownApart)] {
		diags.AddAttributeError(sourcePath(problem), "Invalid "+problem.Argument, problem.Error())
	}
	return diags
}

// sourcePath keeps as much of a problem's place as every version of Terraform can find the source line of:
// an attribute, and a key or an index in it.
func sourcePath(problem check.Problem) path.Path {
	at := path.Root(problem.Argument)
	if len(problem.Steps) == 0 {
		return at
	}
	switch step := problem.Steps[0].(type) {
	case string:
		return at.AtMapKey(step)
	case int:
		return at.AtListIndex(step)
	}
	return at
}

// repeatCounter counts the diagnostics that a provider has given, by their text.
type repeatCounter struct {
	mu   sync.Mutex
	seen map[[2]string]int64
}

// distinguish keeps Terraform 1.15 from dropping a diagnostic that has the text and position of an earlier one, as
// those of a block's instances can. A provider does not know an instance's key, so a repeat ends in its number, spelt
// in white space.
func (c *repeatCounter) distinguish(diags diag.Diagnostics) diag.Diagnostics {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seen == nil {
		c.seen = map[[2]string]int64{}
	}
	for i, d := range diags {
		text := [2]string{d.Summary(), d.Detail()}
		if earlier := c.seen[text]; earlier > 0 {
			diags[i] = withDetail(
				d, d.Detail()+strings.NewReplacer("1", " ", "0", "\t").Replace(strconv.FormatInt(earlier, 2)),
			)
		}
		c.seen[text]++
	}
	return diags
}

func withDetail(d diag.Diagnostic, detail string) diag.Diagnostic {
	changed := newDiagnostic(d.Severity(), d.Summary(), detail)
	if located, ok := d.(diag.DiagnosticWithPath); ok {
		return diag.WithPath(located.Path(), changed)
	}
	return changed
}

func newDiagnostic(severity diag.Severity, summary, detail string) diag.Diagnostic {
	if severity == diag.SeverityWarning {
		return diag.NewWarningDiagnostic(summary, detail)
	}
	return diag.NewErrorDiagnostic(summary, detail)
}
