package provider

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// shownApart is the most failures of one severity that get a diagnostic each. More share one,
// because Terraform parses the source file again for every diagnostic.
const shownApart = 20

// failure is one check that did not pass.
type failure struct {
	// name is that of the entry, the program or the host. A lone condition has none.
	name string
	// isEntry is set for an entry of checks or commands.
	isEntry bool
	// message is the user's, and detail all that there is to say.
	message, detail string
	severity        gate.Severity
	// neverLowered is set for a failure that max_severity does not apply to.
	neverLowered bool
	// attribute is the one that Terraform should point at, instead of the block's first line.
	attribute string
}

func diagnose(summary string, failures []failure, severity diag.Severity) diag.Diagnostics {
	if len(failures) > shownApart {
		var list strings.Builder
		for _, f := range failures {
			detail := strings.ReplaceAll(f.detail, "\n\n", "\n")
			fmt.Fprintf(&list, "  %s: %s\n", f.name, strings.ReplaceAll(detail, "\n", "\n    "))
		}
		summary = fmt.Sprintf("%s: %s and %d more", summary, failures[0].name, len(failures)-1)
		return diag.Diagnostics{newDiagnostic(severity, summary, strings.TrimSuffix(list.String(), "\n"))}
	}
	diags := make(diag.Diagnostics, len(failures))
	for i, f := range failures {
		if diags[i] = newDiagnostic(severity, f.summary(summary), f.detail); f.attribute != "" {
			diags[i] = diag.WithPath(path.Root(f.attribute), diags[i])
		}
	}
	return diags
}

// summary ends in the start of a warning's message, because Terraform shows only one of the warnings that share a
// summary.
func (f failure) summary(start string) string {
	const longest = 80

	headline, _, _ := strings.Cut(f.message, "\n")
	headline = logtext.Shorten(strings.TrimRight(headline, ". \r"), longest)
	for _, part := range []string{f.name, headline} {
		if part != "" {
			start += ": " + part
		}
	}
	return start
}
