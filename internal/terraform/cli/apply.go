package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// ApplyFiles names the files of an apply, each by its absolute path.
type ApplyFiles struct {
	Plan string
	// Log receives the progress as text.
	Log string
	// Rescue lists where a state may go that Terraform can save nowhere. The first that takes it is used.
	Rescue []string
}

// Apply applies a saved plan, and hands each event to watch as it comes. It runs Terraform under
// a guardian, which sees the apply to its end whatever becomes of us.
func (c CLI) Apply(ctx context.Context, place Place, files ApplyFiles, flags Flags, watch func(Event)) (*Transcript, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	task, err := json.Marshal(guardianTask{
		Args:  slices.Concat([]string{c.Path, "apply", "-json", "-input=false", "-no-color"}, flags, []string{files.Plan}),
		Files: files,
	})
	if err != nil {
		return nil, err
	}

	transcript := &Transcript{}
	var ending *guardianReport
	events := &lineWriter{handle: func(line []byte) {
		event := parseEvent(line)
		if event.Type == guardianEvent {
			_ = json.Unmarshal(line, &ending)
			return
		}
		transcript.add(event)
		watch(event)
	}}
	var stderr strings.Builder
	guardian, err := process.Start(process.Command{
		Args: []string{self, guardianFlag}, Dir: place.Dir, Env: place.Env, Stdin: string(task), Stdout: events, Stderr: &stderr,
	})
	if err != nil {
		return nil, fmt.Errorf("the apply was not started: %w", err)
	}
	defer context.AfterFunc(ctx, guardian.Interrupt)()
	transcript.Exit, err = guardian.Wait()
	events.flush()
	transcript.Stderr = stderr.String()

	switch {
	case ending == nil:
		// The guardian was ended, so its own exit is all that is known.
		return transcript, err
	case ending.Error != "":
		return nil, errors.New("the apply was not started: " + ending.Error)
	}
	transcript.Exit, transcript.RescuedState = ending.Exit, ending.RescuedState
	return transcript, nil
}
