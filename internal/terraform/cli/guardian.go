package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-json-experiment/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/private"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// A guardian is a second copy of this program, which does nothing but read the streams of one apply.
//
// Terraform prints the state when neither its backend nor its folder will take it. A file for that stream would
// lose the state on a full disk, and a pipe to us would end Terraform if we were killed. So the pipe goes to
// a guardian, which has a session of its own, outlives us, and saves that state itself.

const (
	guardianFlag     = "-guard-apply"
	guardianEvent    = "tfassert_guardian"
	guardianVariable = "TFASSERT_GUARDIAN_TASK"
)

// guardianTask is what a guardian finds in its variable. Its stdin is for Terraform: see [Workdir.Claim].
type guardianTask struct {
	Args  []string
	Files ApplyFiles
}

// guardianReport is the last line of a guardian's stdout, after Terraform's events.
type guardianReport struct {
	Type         string `json:"type"`
	Exit         process.Exit
	RescuedState string
	// Error says why Terraform was not started.
	Error string
}

// This makes every program that can call [CLI.Apply] able to be its guardian, test binaries too.
func init() {
	if len(os.Args) != 2 || os.Args[1] != guardianFlag {
		return
	}
	// Under another name, Linux's "killall tfassert" passes it over.
	_ = os.WriteFile("/proc/self/comm", []byte("apply-guardian"), 0)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)

	report := guardianReport{Type: guardianEvent}
	if err := guard(ctx, &report); err != nil {
		report.Error = err.Error()
	}
	line, _ := json.Marshal(report, lenient)
	_, _ = os.Stdout.Write(append(line, '\n'))
	os.Exit(0)
}

func guard(ctx context.Context, report *guardianReport) error {
	var task guardianTask
	if err := json.Unmarshal([]byte(os.Getenv(guardianVariable)), &task); err != nil {
		return err
	}
	_ = os.Unsetenv(guardianVariable)
	log, err := os.OpenFile(task.Files.Log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return fmt.Errorf("its log cannot be written: %w", err)
	}
	defer func() { _ = log.Close() }()

	// From here on, no write that fails may disturb the apply.
	events := &lineWriter{handle: func(line []byte) {
		event := parseEvent(line)
		if event.State != nil {
			if report.RescuedState = rescue(event.State, task.Files.Rescue); report.RescuedState != "" {
				event = Event{Type: "log", Message: "The state is saved in " + report.RescuedState + "."}
				line, _ = json.Marshal(event, lenient)
			}
		}
		_, _ = log.WriteString(event.Text())
		_, _ = os.Stdout.Write(withLineEnd(line))
	}}
	// A file would go to Terraform as it is, so this one is wrapped.
	stderr := struct{ io.Writer }{os.Stderr}
	child, err := process.Start(process.Command{Args: task.Args, StdinFile: os.Stdin, Stdout: events, Stderr: stderr})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, child.Interrupt)()
	report.Exit, _ = child.Wait()
	events.flush()
	return nil
}

func withLineEnd(line []byte) []byte {
	if line[len(line)-1] != '\n' {
		return append(line, '\n')
	}
	return line
}

// rescue returns the first of the files that takes the state, or "".
func rescue(state []byte, files []string) string {
	for _, file := range files {
		if private.WriteFile(file, withLineEnd(state)) == nil {
			return file
		}
	}
	return ""
}
