// Package gate holds what the provider and tfassert must agree on: which blocks are gates,
// what their severities are, and how a lowered failure can be recognised.
package gate

import (
	"slices"
	"strings"
)

// Provider is the provider's source address, without a registry's host.
const Provider = "terraformproviderassert/assert"

// IsProvider reports whether a source address names this provider, on any host.
func IsProvider(source string) bool {
	return source == Provider || strings.HasSuffix(source, "/"+Provider)
}

// The types of gate, as the first label of a block. Each comes in every [Form].
const (
	Assert  = "assert"
	Command = "check_command"
	HTTP    = "assert_http"
	TCP     = "assert_tcp"
)

// Types lists every type of gate.
func Types() []string {
	return []string{Assert, Command, HTTP, TCP}
}

// IsType reports whether a resource type has the name of a gate.
func IsType(resourceType string) bool {
	return slices.Contains(Types(), resourceType)
}

// FailureSummary returns what the summary of each failure of a type of gate starts with, or "" for another type.
func FailureSummary(resourceType string) string {
	return map[string]string{
		Assert: "Assertion failed", Command: "Command check failed", HTTP: "HTTP check failed", TCP: "TCP check failed",
	}[resourceType]
}

// WaitsSummary is that of the warning of a resource that is judged only during apply.
const WaitsSummary = "Check waits for apply"

// Form is the kind of block that declares a gate. Its value is the block's mode in a plan.
type Form string

const (
	// Data is read during plan, unless Terraform defers it.
	Data Form = "data"
	// Resource is judged in every plan. Only with on_unknown = "warning" can it wait for apply.
	Resource Form = "managed"
	// Ephemeral is opened during plan, unless Terraform defers it, and again during apply.
	Ephemeral Form = "ephemeral"
)
