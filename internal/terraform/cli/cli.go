// Package cli finds Terraform or OpenTofu, runs its commands, and reads what they print.
//
// A [Finder] chooses the [CLI] for a root, and each command runs in a [Workdir]. Plan and apply run under -json, so
// that no prose decides: each line is an [Event], and they add up to a [Transcript].
//
// Terraform is never killed, gets one interrupt, and outlives us. A second interrupt, or a closed stream, can cost it
// the state. So a plan writes to files, and an apply to a guardian process.
//
// The library terraform-exec would not do. It drops TF_WORKSPACE, runs version in every folder, and kills Terraform
// when its parent dies.
package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// CLI is a Terraform or OpenTofu program.
type CLI struct {
	// Path is absolute.
	Path string
	// OpenTofu is which of the two products it is.
	OpenTofu bool
	// KnownVersion is what [CLI.Version] said in the first root, if a [Finder] had to ask, and otherwise "".
	KnownVersion string
}

// Name is what users type to run the program.
func (c CLI) Name() string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(c.Path), ".exe"), "-bin")
}

// Run runs a command to its end. When ctx ends, the command gets one interrupt, and is never killed:
// a second signal would make it leave without saving its state. One that was not started has exit code -1.
func (c CLI) Run(ctx context.Context, workdir Workdir, stdout, stderr io.Writer, args ...string) (process.Exit, error) {
	if err := ctx.Err(); err != nil {
		return process.Exit{Code: -1}, err
	}
	child, err := process.Start(process.Command{
		Args: append([]string{c.Path}, args...), Dir: workdir.Dir, Env: workdir.Env,
		StdinFile: workdir.Claim, Stdout: stdout, Stderr: stderr,
	})
	if err != nil {
		return process.Exit{Code: -1}, err
	}
	defer context.AfterFunc(ctx, child.Interrupt)()
	return child.Wait()
}

// Capture is [CLI.Run] with the output kept in memory.
func (c CLI) Capture(ctx context.Context, workdir Workdir, args ...string) (Output, error) {
	var stdout, stderr strings.Builder
	exit, err := c.Run(ctx, workdir, &stdout, &stderr, args...)
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Exit: exit}, err
}

// Plan saves a plan in planFile, and hands each event to watch as it comes.
//
// Terraform writes to files and not to pipes, so that it still ends cleanly if we are killed.
// A closed pipe would end it on the spot, with the state locked and its providers running.
func (c CLI) Plan(ctx context.Context, workdir Workdir, planFile string, flags Flags, watch func(Event)) (*Transcript, error) {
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
	args := []string{"plan", "-json", "-input=false", "-no-color", "-detailed-exitcode", "-out=" + planFile}
	args = append(args, flags...)
	transcript.Exit, err = c.Run(ctx, workdir, stdout.file, stderr.file, args...)
	err = errors.Join(err, stdout.close(), stderr.close())
	events.flush()
	transcript.Stderr = stderrText.String()
	return transcript, err
}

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
func (c CLI) Apply(ctx context.Context, workdir Workdir, files ApplyFiles, flags Flags, watch func(Event)) (*Transcript, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{c.Path, "apply", "-json", "-input=false", "-no-color"}, flags, []string{files.Plan})
	task, err := json.Marshal(guardianTask{Args: args, Files: files}, lenient)
	if err != nil {
		return nil, err
	}

	transcript := &Transcript{}
	var ending *guardianReport
	events := &lineWriter{handle: func(line []byte) {
		event := parseEvent(line)
		if event.Type == guardianEvent {
			_ = json.Unmarshal(line, &ending, lenient)
			return
		}
		transcript.add(event)
		watch(event)
	}}
	var stderr strings.Builder
	guardian, err := process.Start(process.Command{
		Args: []string{self, guardianFlag}, Dir: workdir.Dir, Env: workdir.With(guardianVariable + "=" + string(task)).Env,
		StdinFile: workdir.Claim, Stdout: events, Stderr: &stderr,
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
		transcript.MayStillRun = true
		return transcript, err
	case ending.Error != "":
		return nil, errors.New("the apply was not started: " + ending.Error)
	}
	transcript.Exit, transcript.RescuedState = ending.Exit, ending.RescuedState
	return transcript, nil
}

// ShowJSON returns the JSON form of a saved plan. It must run in the initialised root that made it.
func (c CLI) ShowJSON(ctx context.Context, workdir Workdir, planFile string, variables ...string) ([]byte, error) {
	return c.show(ctx, workdir, planFile, append([]string{"-json"}, variables...))
}

// ShowText returns a saved plan as Terraform prints it for people.
func (c CLI) ShowText(ctx context.Context, workdir Workdir, planFile string, variables ...string) ([]byte, error) {
	return c.show(ctx, workdir, planFile, variables)
}

// show takes only variables from TF_CLI_ARGS_show. Any other flag could change the format, or reveal secrets.
func (c CLI) show(ctx context.Context, workdir Workdir, planFile string, args []string) ([]byte, error) {
	envFlags, err := EnvFlags(workdir.With("TF_CLI_ARGS="), "show")
	if err != nil {
		return nil, err
	}
	args = slices.Concat([]string{"show", "-no-color"}, envFlags.Variables(), args, []string{planFile})
	return c.query(ctx, workdir, args...)
}

// Version returns the product and its version, such as "OpenTofu v1.9.1".
func (c CLI) Version(ctx context.Context, workdir Workdir) (string, error) {
	out, err := c.query(ctx, workdir.With("CHECKPOINT_DISABLE=1"), "version")
	if version := regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v\S+`).Find(out); version != nil || ctx.Err() != nil {
		return string(version), err
	}
	if err != nil {
		return "", fmt.Errorf("%s is neither Terraform nor OpenTofu, or cannot run here: %w\n"+
			"Name the right program with --terraform PATH", c.Path, err)
	}
	return "", fmt.Errorf("%s is neither Terraform nor OpenTofu\nName the right program with --terraform PATH", c.Path)
}

// query runs a command that changes nothing. It gets no flags from the environment, since it would reject most.
func (c CLI) query(ctx context.Context, workdir Workdir, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	workdir = workdir.With("TF_CLI_ARGS=", "TF_CLI_ARGS_show=", "TF_CLI_ARGS_version=")
	exit, err := c.Run(ctx, workdir, &stdout, &stderr, args...)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("%s %s %s:\n%s", c.Name(), args[0], Ending(exit), strings.TrimSpace(stderr.String()))
	}
	return stdout.Bytes(), err
}

// HasDevOverrides reports whether the user runs providers from a build folder. An init would look for them in vain,
// and the lock file does not describe them.
func (c CLI) HasDevOverrides(workdir Workdir) bool {
	return slices.ContainsFunc(readCLIConfig(c, workdir).ProviderInstallation, func(methods map[string]any) bool {
		return methods["dev_overrides"] != nil
	})
}
