package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// Plan saves a plan in planFile, and hands each event to watch as it comes.
//
// Terraform writes to files and not to pipes, so that it still ends cleanly if we are killed.
// A closed pipe would end it on the spot, with the state locked and its providers running.
func (c CLI) Plan(ctx context.Context, place Place, planFile string, flags Flags, watch func(Event)) (*Transcript, error) {
	transcript := &Transcript{}
	events := &lineWriter{handle: func(line []byte) {
		event := parseEvent(line)
		transcript.add(event)
		watch(event)
	}}
	var stderrText strings.Builder

	stdout, err := newSpool(filepath.Dir(planFile), events)
	if err != nil {
		return nil, err
	}
	stderr, err := newSpool(filepath.Dir(planFile), &stderrText)
	if err != nil {
		return nil, errors.Join(err, stdout.close())
	}
	args := slices.Concat([]string{"plan", "-json", "-input=false", "-no-color", "-detailed-exitcode", "-out=" + planFile}, flags)
	transcript.Exit, err = c.Run(ctx, place, stdout.file, stderr.file, args...)
	err = errors.Join(err, stdout.close(), stderr.close())
	events.flush()
	transcript.Stderr = stderrText.String()
	return transcript, err
}
