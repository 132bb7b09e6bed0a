package check

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

// DefaultConcurrency is how many attempts a runner has going at once, unless told otherwise.
const DefaultConcurrency = 32

const allowVariable = "TF_ASSERT_ALLOW_COMMANDS"

// Runner runs checks. It is safe for concurrent use.
type Runner struct {
	inherited []string
	slots     chan struct{}
	// refusal says why no check may run, if none may.
	refusal  string
	dialer   net.Dialer
	proxyFor func(*url.URL) (*url.URL, error)
}

// NewRunner returns a runner whose commands inherit env. It obeys TF_ASSERT_ALLOW_COMMANDS and the proxy variables.
func NewRunner(env []string, concurrency int) *Runner {
	return &Runner{
		inherited: env,
		slots:     make(chan struct{}, concurrency),
		refusal:   refusal(os.Getenv(allowVariable)),
		proxyFor:  httpproxy.FromEnvironment().ProxyFunc(),
	}
}

func refusal(setting string) string {
	allowed, err := strconv.ParseBool(strings.TrimSpace(setting))
	switch {
	case setting == "" || allowed:
		return ""
	case err != nil:
		return fmt.Sprintf("The check was not run, because %s is %q. Set it to true or false.", allowVariable, setting)
	}
	return fmt.Sprintf("The check was not run, because %s is false. Run this where commands are allowed, or remove the check.", allowVariable)
}

// A probe makes one attempt, and returns promptly once ctx ends. It writes what it receives to output.
type probe func(ctx context.Context, output *capture) attempt

// attempt is what a probe found. Its texts are not masked yet.
type attempt struct {
	status Status
	failure
	// code is the exit code or the HTTP status, if there is one.
	code    *int
	streams []namedText
	// cutShort is set when a stream may end in the middle of a secret.
	cutShort bool
}

// maskText stands in the place of a secret.
const maskText = "***"

// masked returns one of the attempt's streams without the secrets.
func (a attempt) masked(stream namedText, secrets *redact.Secrets) string {
	if a.cutShort {
		return secrets.HideTruncated(stream.text, maskText)
	}
	return secrets.Hide(stream.text, maskText)
}

// failure says why an attempt did not pass.
type failure struct {
	// reason quotes nothing that the probe received.
	reason string
	// explanation, if there is one, takes the place of reason in a log, and may quote what was received.
	explanation string
	// unmet names the argument whose expectation was missed.
	unmet string
}

type namedText struct{ name, text string }

// block is what the probes of one block share.
type block struct {
	*Runner
	Settings
	// secrets are masked everywhere, and unquotable in what a message quotes of the output.
	secrets, unquotable *redact.Secrets
	allowance           allowance
}

func (r *Runner) newBlock(s Settings, defaultTimeout time.Duration, sensitiveValues []string) *block {
	s.Timeout = cmp.Or(s.Timeout, defaultTimeout)
	s.Successes = max(s.Successes, 1)
	s.Attempts = max(s.Attempts, s.Successes)
	s.Interval = cmp.Or(s.Interval, DefaultInterval)
	s.MaxOutputBytes = cmp.Or(s.MaxOutputBytes, DefaultMaxOutputBytes)
	b := &block{Runner: r, Settings: s, secrets: redact.ForOutput(sensitiveValues)}
	b.unquotable = b.secrets
	b.allowance.left = s.MaxOutputBytes
	return b
}

// check makes attempts until enough have passed in a row, or too few are left for that.
func (b *block) check(ctx context.Context, subject string, p probe) Outcome {
	if b.refusal != "" {
		return b.outcome(subject, attempt{status: Forbidden, failure: failure{reason: b.refusal}}, "")
	}
	passesInARow := 0
	for number := 1; ; number++ {
		output := newCapture(&b.allowance)
		last := b.attempt(ctx, p, output)
		switch last.status {
		case Passed:
			if passesInARow++; passesInARow == b.Successes {
				return b.outcome(subject, last, "")
			}
		case Failed:
			if passesInARow = 0; b.Attempts-number < b.Successes {
				return b.outcome(subject, last, b.describeAttempts(number))
			}
		default:
			return b.outcome(subject, last, "")
		}
		b.allowance.refund(output.spent)
		select {
		case <-time.After(b.Interval):
		case <-ctx.Done():
		}
	}
}

func (b *block) describeAttempts(made int) string {
	switch {
	case b.Successes > 1:
		return fmt.Sprintf(" That was attempt %d of %d, which leaves too few for %d passes in a row.", made, b.Attempts, b.Successes)
	case made > 1:
		return fmt.Sprintf(" That was the last of %d attempts.", made)
	}
	return ""
}

// attempt waits for a free slot, and only then starts the timeout.
func (b *block) attempt(ctx context.Context, p probe, output *capture) (a attempt) {
	select {
	case b.slots <- struct{}{}:
		defer func() { <-b.slots }()
	case <-ctx.Done():
	}
	if ctx.Err() == nil {
		limited, cancel := context.WithTimeout(ctx, b.Timeout)
		defer cancel()
		a = p(limited, output)
	}
	if ctx.Err() != nil {
		a.status, a.code, a.cutShort = Cancelled, nil, true
		a.failure = failure{reason: "The run was interrupted before the check finished."}
	}
	return a
}
