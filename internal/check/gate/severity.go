package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity is what a gate's failure does.
type Severity string

const (
	// Error stops the plan. It is the default.
	Error Severity = "error"
	// Warning is only shown.
	Warning Severity = "warning"
	// None only sets the gate's passed attribute.
	None Severity = "none"
)

// Severities lists every severity, the worst first.
func Severities() []Severity {
	return []Severity{Error, Warning, None}
}

// IsValid reports whether s is one of [Severities].
func (s Severity) IsValid() bool {
	return slices.Contains(Severities(), s)
}

// WorseThan reports whether s is strictly worse than other. Any valid severity is worse than an invalid one,
// so the zero value can start a search for the worst.
func (s Severity) WorseThan(other Severity) bool {
	return s.rank() > other.rank()
}

func (s Severity) rank() int {
	return slices.Index([]Severity{None, Warning, Error}, s)
}

// MaxSeverityVariable names the environment variable that can lower errors to warnings.
const MaxSeverityVariable = "TF_ASSERT_MAX_SEVERITY"

// ParseMaxSeverity reads the value of [MaxSeverityVariable], which is [Error] if it is empty.
func ParseMaxSeverity(text string) (Severity, error) {
	limit := cmp.Or(Severity(strings.ToLower(strings.TrimSpace(text))), Error)
	if limit != Error && limit != Warning {
		return Error, fmt.Errorf("%s is %q, but must be %q or %q", MaxSeverityVariable, text, Error, Warning)
	}
	return limit, nil
}
