package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

// headingInLog stands for a heading that cannot be published.
const headingInLog = "The provider's message may hold a secret, so it is only in the log"

const longestHeading = 200

// diagnosticFilter says what of a root's errors and warnings may be published. A detail never may: it can quote any
// value, and only a CI system's log masks those.
type diagnosticFilter struct {
	known *secrets.Set
	// tree is nil if the configuration or the plan cannot be read.
	tree *config.Tree
	// planned holds the instances of each block in the plan.
	planned         map[string][]*plan.Resource
	isFreeOfSecrets func(address string) bool
}

// diagnosticFilter reads the job's plan if p is nil, since Terraform also saves a plan that fails midway.
func (j *job) diagnosticFilter(ctx context.Context, p *plan.Plan) diagnosticFilter {
	f := diagnosticFilter{known: variableSecrets(j.root), planned: map[string][]*plan.Resource{}}
	f.isFreeOfSecrets = j.root.FreeOfSecrets()
	if _, err := os.Stat(string(j.file)); p == nil && !errors.Is(err, os.ErrNotExist) {
		shown, err := j.workdir.Show(ctx, j.file, false)
		if p = plan.ParseUnchecked(shown.JSON); err != nil || p == nil {
			return f
		}
		p.Origin = j.originOf(j.file)
	}
	if p != nil {
		f.known = secrets.Join(f.known, p.Secrets())
		for _, resource := range p.Resources {
			block := addrs.WithoutKeys(resource.Address)
			f.planned[block] = append(f.planned[block], resource)
		}
	}
	if j.root.Tree != nil {
		f.tree, _ = eval.WithInstalled(j.root.Tree, j.root.DataDir())
	}
	return f
}

// heading returns one line for the summary of an error or a warning, which is fit to publish.
// A provider can put any value in a summary, so that is given only if the search knows all of the provider's secrets.
func (f diagnosticFilter) heading(d cli.Diagnostic) string {
	fixed := fixedHeading.FindString(d.Summary)
	if fixed == d.Summary {
		return fixed
	}
	heading := d.Summary
	switch {
	case isTerraformsOwn(d):
		f.known.PublishWords(&heading)
	case strings.HasSuffix(heading, "...") && !f.isFreeOfSecrets(d.Address):
		// It was cut short, as a gate does with a long message. The search cannot find half a secret.
		return cmp.Or(fixed, headingInLog)
	case f.knowsSecretsOf(d.Address):
		// A gate drops the full stop after its message, which may be the end of a secret.
		rest := heading[len(fixed):] + "."
		f.known.Publish(&rest)
		heading = fixed + strings.TrimSuffix(rest, ".")
	default:
		return cmp.Or(fixed, headingInLog)
	}
	heading, _, _ = strings.Cut(heading, "\n")
	return logtext.Shorten(heading, longestHeading)
}

// errorHeading is [diagnosticFilter.heading], with the message of a gate that failed.
func (f diagnosticFilter) errorHeading(d cli.Diagnostic) string {
	if f.tree == nil || f.tree.Resource(d.Address) == nil {
		return f.heading(d)
	}
	block := f.tree.Resource(d.Address)
	failure := gate.FailureSummary(block.Type)
	if failure == "" || !strings.HasPrefix(d.Summary, failure) {
		return f.heading(d)
	}
	// A probe is named after a part of one of these, and the search cannot find a part of a secret.
	for _, argument := range []string{"command", "url"} {
		if !f.tree.SecretsInArgument(d.Address, argument).IsEmpty() {
			d.Summary = failure
		}
	}
	heading := f.heading(d)
	if message := f.gateMessage(block, d); !strings.Contains(heading, message) {
		heading = logtext.Shorten(heading+": "+message, longestHeading)
	}
	return heading
}

// gateMessage returns the first line of a gate's error_message, if no secret can be in it.
// The detail of a probe without a message starts with what the probe has answered.
func (f diagnosticFilter) gateMessage(block *config.Resource, d cli.Diagnostic) string {
	message := ""
	if written := block.Expression("error_message"); block.Type == gate.Assert && f.isFreeOfSecrets(d.Address) {
		message = d.Detail
	} else if written != nil {
		if value, _ := written.Value(nil); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
			message = value.AsString()
		}
	}
	line, _, _ := strings.Cut(message, "\n")
	// One of the block's checks may have a message of its own.
	if !strings.HasPrefix(d.Detail, strings.TrimRight(line, ". \r")) {
		return ""
	}
	f.known.Publish(&line)
	return strings.TrimRight(line, ". \r")
}

// fixedHeading matches the start of a summary that quotes no value, whoever wrote it. It lists those of gates, and
// those of Terraform's that look like a provider's.
var fixedHeading = regexp.MustCompile(`^(` + gateHeadings() +
	`|Check cannot be decided during plan` +
	`|(local-exec|remote-exec|file) provisioner error|Resource (pre|post)condition failed` +
	`|Provider produced (inconsistent (final plan|result after apply)|invalid plan)` +
	`|Missing required argument|Conflicting configuration arguments|Invalid provider configuration` +
	`|Error (acquiring|releasing) the state lock|Saved plan is stale|Failed to (save|persist) state( to backend)?` +
	`|Inconsistent dependency lock file|Resource targeting is in effect|Applied changes may be incomplete` +
	`|Values? for undeclared variables?|Argument is deprecated|Deprecated attribute` +
	`)\b`)

// gateHeadings returns a pattern for the start of any gate's failure.
func gateHeadings() string {
	var headings []string
	for _, gateType := range gate.Types() {
		headings = append(headings, regexp.QuoteMeta(gate.FailureSummary(gateType)))
	}
	return strings.Join(headings, "|")
}

// isTerraformsOwn relies on Terraform to add an address whenever it gives a provider's diagnostic a place.
func isTerraformsOwn(d cli.Diagnostic) bool {
	isInProvider := d.Snippet != nil && strings.HasPrefix(d.Snippet.Context, "provider ")
	return d.Address == "" && d.Range != nil && !isInProvider
}

// knowsSecretsOf reports whether the search knows each secret that a provider was given for a resource. Any other
// address, or none, may be about any provider block.
func (f diagnosticFilter) knowsSecretsOf(address string) bool {
	if f.tree == nil || f.getsTransformedSecret(address) {
		return false
	}
	if provider := f.tree.SecretsInProviders(address); provider.Inline || !f.knows(provider) {
		return false
	}
	if address == "" || strings.Contains(address, `provider["`) {
		return true
	}
	isPlanned := slices.ContainsFunc(f.planned[addrs.WithoutKeys(address)], func(r *plan.Resource) bool {
		return r.Address == address
	})
	if f.tree.Resource(address) == nil {
		return isPlanned // Its block is gone, so it was given only its state.
	}
	block := f.tree.SecretsInBlock(address)
	return f.knows(block) && (isPlanned || !block.Inline)
}

// getsTransformedSecret reports whether a provider is given a secret in a form that no search can find, as after upper.
func (f diagnosticFilter) getsTransformedSecret(address string) bool {
	isSensitive := func(read config.Reading) bool {
		return slices.ContainsFunc(f.planned[read.Address], func(r *plan.Resource) bool {
			return secrets.IsMarked(read, r.SensitiveMask())
		})
	}
	mayBeHidden := func(config.Reading) bool { return !f.isFreeOfSecrets(address) }
	return slices.ContainsFunc(f.tree.TransformedFor(address), func(sources config.SecretSources) bool {
		return sources.HasSecret(isSensitive, mayBeHidden)
	})
}

// knows reports whether the plan has all that is read from other blocks. It has nothing of an ephemeral resource.
func (f diagnosticFilter) knows(sources config.SecretSources) bool {
	isMissing := func(read config.Reading) bool {
		instances := f.planned[read.Address]
		return instances == nil || slices.ContainsFunc(instances, func(r *plan.Resource) bool {
			return r.Mode == addrs.Ephemeral || r.IsUnknown(read.Name)
		})
	}
	isUnread := func(read config.Reading) bool { return isMissing(config.Reading{Address: read.Address}) }
	return !sources.Unread &&
		!slices.ContainsFunc(sources.Attributes, isMissing) && !slices.ContainsFunc(sources.StateOutputs, isUnread)
}

// list gives the first of Terraform's errors, each with its heading and its place.
func (f diagnosticFilter) list(errs cli.Diagnostics) string {
	const most = 5
	var list strings.Builder
	for _, e := range errs[:min(len(errs), most)] {
		list.WriteString("\nError: " + f.errorHeading(e))
		if where := strings.Trim(e.Address+", "+e.Location(), ", "); where != "" {
			f.known.PublishWords(&where)
			fmt.Fprintf(&list, " (%s)", where)
		}
	}
	if len(errs) > most {
		fmt.Fprintf(&list, "\nand %d more", len(errs)-most)
	}
	return list.String()
}
