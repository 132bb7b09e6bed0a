package progress

import (
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
)

// rootStatus is what a root is doing at one moment. Its texts hold no logging command.
type rootStatus struct {
	name, phase, elapsed string
	// action and address are those of the resource that it has waited on longest, if any.
	action, address string
	// waited says for how long, and how many others are running.
	waited string
}

// sentence is the status as a line of a log.
func (s rootStatus) sentence() string {
	line := fmt.Sprintf("%s: %s for %s", s.name, s.phase, s.elapsed)
	if s.address != "" {
		line += fmt.Sprintf(", %s %s (%s)", s.action, s.address, s.waited)
	}
	// Two harmless texts can make a logging command where they meet.
	return logtext.OneLine(line)
}

// resource names the resource in the room that there is. Its address is the last thing to go.
func (s rootStatus) resource(room int) string {
	const shortestAddress = 8
	if s.address == "" || room < shortestAddress+2 {
		return ""
	}
	withTime := fmt.Sprintf("%s (%s)", s.address, s.waited)
	for _, text := range []string{"  " + s.action + " " + withTime, "  " + withTime} {
		if terminal.Width(text) <= room {
			return text
		}
	}
	return "  " + terminal.KeepEnd(s.address, room-2)
}
