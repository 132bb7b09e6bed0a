package rules

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
)

// severity is the worst that the gate can do to an apply. A postcondition stops it at any severity.
func (g *gateInstance) severity() gate.Severity {
	if g.hasConditions {
		return gate.Error
	}
	return worstSeverity(g.checks())
}

// severityOf takes the gate or one of its checks. What is unknown or invalid counts as an error.
func severityOf(object cty.Value, fallback gate.Severity) gate.Severity {
	value := field(object, "severity")
	if value.IsNull() {
		return fallback
	}
	if severity := gate.Severity(textOf(value)); severity == gate.Warning || severity == gate.None {
		return severity
	}
	return gate.Error
}

func isWorse(a, b gate.Severity) bool {
	order := []gate.Severity{gate.None, gate.Warning, gate.Error}
	return slices.Index(order, a) > slices.Index(order, b)
}

func worstSeverity(checks []gateCheck) gate.Severity {
	worst := gate.None
	for _, check := range checks {
		if isWorse(check.severity, worst) {
			worst = check.severity
		}
	}
	return worst
}
