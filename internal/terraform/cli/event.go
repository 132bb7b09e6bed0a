package cli

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Event is one line that plan or apply prints under -json. Whatever a provisioner or a provider prints
// is quoted inside an event, and so cannot pass for Terraform's own word.
type Event struct {
	// Type is empty for a line that is not an event, such as one that a wrapper prints.
	Type    string `json:"type"`
	Message string `json:"@message"`

	Diagnostic *Diagnostic `json:"diagnostic,omitempty"`
	// Hook is the subject of a progress event.
	Hook Subject `json:"hook,omitzero"`
	// Counts holds the numbers of a change summary, and the name of its operation.
	Counts  map[string]any         `json:"changes,omitempty"`
	Outputs map[string]OutputValue `json:"outputs,omitempty"`
	// State is the whole state, which Terraform prints when it can save it nowhere.
	State jsontext.Value `json:"state,omitempty"`
}

// Subject is a resource, and what is done to it.
type Subject struct {
	Resource struct {
		Address string `json:"addr"`
	} `json:"resource"`
	// Action is a string, except in the events of an action block.
	Action any `json:"action"`
	// Step is what OpenTofu has in place of Action for an ephemeral resource.
	Step string `json:"Msg,omitempty"`
}

// OutputValue is an output of the root module. A plan gives its action, and an apply its value.
type OutputValue struct {
	Sensitive bool           `json:"sensitive"`
	Action    string         `json:"action"`
	Value     jsontext.Value `json:"value"`
}

// The types of event that are read outside this package.
const (
	ApplyStart      = "apply_start"
	ApplyComplete   = "apply_complete"
	ApplyErrored    = "apply_errored"
	RefreshStart    = "refresh_start"
	RefreshComplete = "refresh_complete"
	ResourceDrift   = "resource_drift"
)

// lenient takes whatever JSON Terraform prints. A line that we rejected could hold the only copy of a state.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func parseEvent(line []byte) Event {
	var event Event
	if json.Unmarshal(line, &event, lenient) == nil && event.Type != "" {
		return event
	}
	if bytes.HasPrefix(line, []byte(`{"@level"`)) {
		// It is Terraform's, in a shape that we do not know, and may tell of a change.
		return Event{Type: "unreadable", Message: event.Message}
	}
	return Event{Message: string(bytes.TrimRight(line, "\r\n"))}
}

// OpensEphemeral reports whether the event says that an ephemeral resource has been opened. One that waits for apply has no event.
func (e Event) OpensEphemeral() bool {
	return e.Type == "ephemeral_op_complete" && e.Hook.Action == "open" ||
		e.Type == "ephemeral_action_complete" && e.Hook.Step == "Open complete"
}

// Text returns the event as a log shows it, in whole lines. It can hold secrets.
func (e Event) Text() string {
	switch {
	case e.Diagnostic != nil:
		return "\n" + e.Diagnostic.Text() + "\n"
	case e.State != nil:
		return e.Message + ":\n" + string(e.State) + "\n"
	case e.Type == "outputs":
		return describeOutputs(e.Outputs)
	case e.Type == "version", e.Type == "planned_change", e.Counts["operation"] == "plan":
		return "" // The plan for people says it better.
	}
	return e.Message + "\n"
}

func describeOutputs(outputs map[string]OutputValue) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		switch output := outputs[name]; {
		case output.Action != "":
		case output.Sensitive:
			fmt.Fprintf(&text, "Output %s = (sensitive value)\n", name)
		default:
			fmt.Fprintf(&text, "Output %s = %s\n", name, output.Value)
		}
	}
	return text.String()
}

// showsChange reports whether a plan that printed the event may have something to apply.
// An event of a type that we do not know may.
func (e Event) showsChange() bool {
	switch e.Type {
	case "change_summary":
		for name, count := range e.Counts {
			if name != "operation" && count != 0.0 {
				return true
			}
		}
		return false
	case "outputs":
		for _, output := range e.Outputs {
			if output.Action != "noop" {
				return true
			}
		}
		return false
	case "", "version", "log", "diagnostic", ResourceDrift, RefreshStart, RefreshComplete,
		ApplyStart, "apply_progress", ApplyComplete, // A plan reads data sources under these names.
		"ephemeral_op_start", "ephemeral_op_progress", "ephemeral_op_complete",
		"ephemeral_action_started", "ephemeral_action_complete":
		return false
	}
	return true
}
