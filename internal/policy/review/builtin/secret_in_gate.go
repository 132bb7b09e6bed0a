package builtin

import (
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// secretsInGates reports each block of gates that would print a sensitive value if it failed. A provider is not told
// which values are sensitive.
func secretsInGates(in Input, gates []*gateInstance) (findings []result.Finding) {
	if in.IsDestroy || len(gates) == 0 || in.Plan.Secrets().IsEmpty() {
		return nil
	}
	search := secretSearch{in: in, written: sync.OnceValue(func() map[string]bool { return writtenTexts(in) })}
	searched := map[string]bool{}
	for _, g := range gates {
		block := addrs.WithoutKeys(g.address)
		// A plan shows the marks of a resource only while it has the arguments, and some versions drop those of others.
		inSource := !searched[block] && (g.form != gate.Resource || g.isBlank) && search.findsInSource(block)
		searched[block] = true
		isReported := len(findings) > 0 && findings[len(findings)-1].Address == block
		hasMarks := g.planned != nil && (!g.isBlank || in.Source() == nil)
		if !isReported && (inSource || hasMarks && search.findsInMarks(g.planned.Select(plan.After, gateAttributes))) {
			findings = append(findings, result.Finding{
				Rule: policy.SecretInGate, Status: result.Fail, Severity: gate.Error, Address: block,
				Message: block + " has a sensitive value in a message, or in a key of checks or commands. " +
					"It would be printed if the gate failed, and may be stored in the state. Say what is wrong without the value.",
			})
		}
	}
	return findings
}

type secretSearch struct {
	in Input
	// written returns the texts that the source spells out. A secret may choose among them.
	written func() map[string]bool
}

func writtenTexts(in Input) map[string]bool {
	texts := map[string]bool{"": true}
	if tree := in.Source(); tree != nil {
		for _, literal := range tree.Literals() {
			texts[expr.Text(literal)] = true
		}
	}
	return texts
}

// findsInMarks takes the arguments of a gate.
func (s secretSearch) findsInMarks(arguments cty.Value) bool {
	checks, commands := expr.Field(arguments, "checks"), expr.Field(arguments, "commands")
	if checks.IsMarked() && s.hasComputedText(checks) || commands.IsMarked() && s.hasComputedText(commands) {
		return true
	}
	messages := []cty.Value{expr.Field(arguments, "error_message")}
	if !checks.IsMarked() {
		for _, entry := range entriesOf(checks) {
			messages = append(messages, expr.Field(entry, "error_message"))
		}
	}
	return slices.ContainsFunc(messages, func(message cty.Value) bool {
		plain, marks := message.Unmark()
		return len(marks) > 0 && (!plain.IsKnown() || !s.written()[expr.Text(plain)])
	})
}

// hasComputedText takes checks or commands that are sensitive as a whole. That also comes from a condition that chooses them.
func (s secretSearch) hasComputedText(checks cty.Value) bool {
	checks, _ = checks.UnmarkDeep()
	for name, entry := range entriesOf(checks) {
		if !s.written()[name] || !s.written()[expr.Text(expr.Field(entry, "error_message"))] {
			return true
		}
	}
	return false
}

// findsInSource evaluates a block with its secrets and without, and compares what it would print.
func (s secretSearch) findsInSource(address string) bool {
	block := s.in.Source().Resource(address)
	// The evaluation cannot follow a value that has been declared public.
	if block == nil || block.Calls("nonsensitive") {
		return false
	}
	node, _ := s.in.Source().Find(address)
	public := map[string]cty.Value{}
	for _, instance := range s.in.Finder().ArgumentsWithoutMarked(node, block.Block) {
		public[instance.Address] = instance.Arguments
	}
	for _, instance := range s.in.Finder().Arguments(node, block.Block) {
		without, found := public[instance.Address]
		if found && s.differs(instance.Arguments, without) {
			return true
		}
	}
	return false
}

func (s secretSearch) differs(with, without cty.Value) bool {
	losesMessage := func(with, without cty.Value) bool {
		return !s.written()[expr.Text(expr.Field(with, "error_message"))] && !expr.Field(without, "error_message").IsKnown()
	}
	if !expr.Field(without, "commands").IsKnown() && s.hasComputedText(expr.Field(with, "commands")) {
		return true
	}
	checks, publicChecks := expr.Field(with, "checks"), expr.Field(without, "checks")
	if !publicChecks.IsKnown() {
		return losesMessage(with, without) || s.hasComputedText(checks)
	}
	entries := entriesOf(checks)
	return losesMessage(with, without) || slices.ContainsFunc(slices.Collect(maps.Keys(entries)), func(name string) bool {
		return losesMessage(entries[name], expr.Field(publicChecks, name))
	})
}

// entriesOf returns those of an unmarked value of checks, if it is a known map.
func entriesOf(checks cty.Value) map[string]cty.Value {
	if !expr.IsPlain(checks) || !checks.Type().IsObjectType() && !checks.Type().IsMapType() {
		return nil
	}
	return checks.AsValueMap()
}
