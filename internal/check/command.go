package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

type commandProbe struct {
	block     *block
	spec      *Commands
	args, env []string
}

func (p commandProbe) run(ctx context.Context, output *capture) attempt {
	stdout, stderr := output.newStream(), output.newStream()
	child, err := process.Start(process.Command{
		Args: p.args, Dir: p.spec.WorkingDir, Env: p.env, Stdin: p.spec.Stdin,
		Stdout: stdout, Stderr: stderr, EndWithParent: true,
	})
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return attempt{status: NotStarted, failure: failure{reason: reason, explanation: err.Error()}}
	}
	endedByUs := supervise(ctx, child, output)
	exit, err := child.Wait()

	out, errOut := stdout.text(), stderr.text()
	a := attempt{status: Failed, cutShort: true, streams: []namedText{{stdoutName, out}, {stderrName, errOut}}}
	switch {
	case output.overflowed():
		a.reason = fmt.Sprintf("The block's output passed max_output_bytes (%d), so the command was ended. "+
			"Print less, or raise the limit.", p.block.settings.MaxOutputBytes)
	case endedByUs:
		a.reason = fmt.Sprintf(
			"The command timed out after %s, and was ended with all that it had started.", p.block.settings.Timeout,
		)
	case err != nil:
		a.reason = fmt.Sprintf("The command's result could not be read: %v.", err)
	case exit.Signal != "":
		a.reason = fmt.Sprintf("The command was ended by the signal %s.", exit.Signal)
	default:
		a.code, a.cutShort = &exit.Code, false
		if a.failure = p.judge(exit.Code, out, errOut); a.reason == "" {
			a.status = Passed
		}
	}
	return a
}

// supervise waits for the child to exit, and reports whether it had to be ended.
func supervise(ctx context.Context, child *process.Child, output *capture) bool {
	select {
	case <-child.Exited():
		return false
	case <-output.overflow:
	case <-ctx.Done():
	}
	child.Kill()
	return true
}

// judge returns why a command that ran to its end fails, if it does.
func (p commandProbe) judge(exitCode int, stdout, stderr string) failure {
	// An exit code on Windows has 32 bits, and some tools show it with a sign.
	isExitCode := func(code int64) bool { return uint32(code) == uint32(exitCode) } //nolint:gosec // The overflow is the point.
	if !slices.ContainsFunc(p.spec.ExitCodes, isExitCode) {
		return failure{reason: fmt.Sprintf(
			"The command ended with exit code %d, and only %s passes.", exitCode, listCodes(p.spec.ExitCodes),
		)}
	}
	return firstFailure(
		expectPattern(stdoutWording, p.spec.ExpectStdout, stdout),
		expectPattern(stderrWording, p.spec.ExpectStderr, stderr),
		p.block.expectJSON(stdoutWording, p.spec.ExpectJSON, stdout),
	)
}
