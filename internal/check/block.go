package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

// block runs the probes of one Terraform block, which share its settings, its secrets and its allowance of output.
type block struct {
	runner   *Runner
	settings Settings
	// secrets are masked everywhere, and unquotable in what a message quotes of the output.
	secrets, unquotable *redact.Secrets
	allowance           allowance
}

func newBlock(r *Runner, s Settings, defaultTimeout time.Duration, sensitiveValues []string) *block {
	s.Timeout = cmp.Or(s.Timeout, defaultTimeout)
	s.Successes = max(s.Successes, 1)
	s.Attempts = max(s.Attempts, s.Successes)
	s.Interval = cmp.Or(s.Interval, DefaultInterval)
	s.MaxOutputBytes = cmp.Or(s.MaxOutputBytes, DefaultMaxOutputBytes)
	b := &block{runner: r, settings: s, secrets: redact.ForOutput(sensitiveValues)}
	b.unquotable = b.secrets
	b.allowance.left = s.MaxOutputBytes
	return b
}

// check makes attempts until enough have passed in a row, or too few are left for that.
func (b *block) check(ctx context.Context, subject string, p probe) Outcome {
	if b.runner.refusal != "" {
		return b.outcome(subject, attempt{status: Forbidden, failure: failure{reason: b.runner.refusal}}, "")
	}
	passesInARow, deadline := 0, time.Now().Add(b.settings.RetryTimeout)
	for number := 1; ; number++ {
		output := newCapture(&b.allowance)
		last := b.attempt(ctx, p, output)
		pause := b.settings.Interval
		switch last.status {
		case Passed:
			if passesInARow++; passesInARow == b.settings.Successes {
				return b.outcome(subject, last, "")
			}
		case Failed:
			if passesInARow = 0; b.settings.Attempts-number < b.settings.Successes {
				return b.outcome(subject, last, b.describeAttempts(number))
			}
			if b.settings.RetryTimeout > 0 {
				// The last attempt starts at the deadline, and a run of passes may go on past it.
				if pause = min(pause, time.Until(deadline)); pause <= 0 {
					return b.outcome(subject, last,
						fmt.Sprintf(" That was attempt %d, and retry.timeout (%s) is over.", number, b.settings.RetryTimeout))
				}
			}
		default:
			return b.outcome(subject, last, "")
		}
		b.allowance.refund(output.spent)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

func (b *block) describeAttempts(made int) string {
	switch {
	case b.settings.Successes > 1:
		return fmt.Sprintf(
			" That was attempt %d of %d, which leaves too few for %d passes in a row.", made, b.settings.Attempts,
			b.settings.Successes,
		)
	case made > 1:
		return fmt.Sprintf(" That was the last of %d attempts.", made)
	}
	return ""
}

// attempt waits for a free slot, and only then starts the timeout.
func (b *block) attempt(ctx context.Context, p probe, output *capture) (a attempt) {
	select {
	case b.runner.slots <- struct{}{}:
		defer func() { <-b.runner.slots }()
	case <-ctx.Done():
	}
	if ctx.Err() == nil {
		limited, cancel := context.WithTimeout(ctx, b.settings.Timeout)
		defer cancel()
		a = p(limited, output)
	}
	if ctx.Err() != nil {
		a.status, a.code, a.cutShort = Cancelled, nil, true
		a.failure = failure{reason: "The run was interrupted before the check finished."}
	}
	return a
}

// elapsedTimeout returns the timeout if an attempt has used it up, and otherwise zero.
// It asks the clock, because a socket can notice the deadline before the context does.
func (b *block) elapsedTimeout(ctx context.Context) time.Duration {
	if deadline, _ := ctx.Deadline(); time.Now().Before(deadline) {
		return 0
	}
	return b.settings.Timeout
}

func (b *block) expectJSON(w wording, expected []byte, text string) failure {
	if expected == nil {
		return failure{}
	}
	explanation := comparison{wording: w, describe: b.describeFound}.judge(expected, text)
	if explanation == "" {
		return failure{}
	}
	return failure{reason: w.subject + " does not match expect_json.", explanation: explanation, unmet: "expect_json"}
}

// describeFound words a value from the output, given as JSON, for a reason.
func (b *block) describeFound(value string) string {
	if b.settings.SensitiveOutput {
		return "(sensitive value)"
	}
	return printable(b.unquotable.Hide(value, maskText))
}

// outcome masks the last attempt. The subject must be masked already, and attempts is a sentence to follow the reason.
func (b *block) outcome(subject string, last attempt, attempts string) Outcome {
	o := Outcome{Status: last.status, Subject: subject, Code: last.code}
	if !b.settings.SensitiveOutput {
		fields := map[string]*string{stdoutName: &o.Stdout, stderrName: &o.Stderr, bodyName: &o.Body}
		for _, stream := range last.streams {
			*fields[stream.name] = last.masked(stream, b.secrets)
		}
		o.Headers = maskHeaders(last.headers, b.secrets)
	}
	if last.status == Passed {
		return o
	}
	o.Message = strings.TrimSpace(b.secrets.Hide(b.settings.ErrorMessage, maskText))
	o.Reason = b.secrets.Hide(last.reason, maskText) + attempts
	o.Unmet = last.unmet
	paragraphs := []string{o.Message, b.secrets.Hide(cmp.Or(last.explanation, last.reason), maskText) + attempts}
	for _, stream := range last.streams {
		if !b.settings.SensitiveOutput {
			paragraphs = append(paragraphs, excerpt(stream.name, last.masked(stream, b.unquotable)))
		} else if stream.text != "" {
			paragraphs = append(paragraphs, "The output is not shown, because sensitive_output is set.")
			break
		}
	}
	o.Detail = strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
	return o
}
