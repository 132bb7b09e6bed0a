// Package check probes something with a command, an HTTP request or a TCP connection, judges the answer,
// and explains a failure without giving away a secret.
//
// A provider cannot see which of its arguments are sensitive. So nothing here quotes an argument or an
// expected value, but for the name of the program or the host.
package check

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// Defaults and limits of [Settings].
const (
	DefaultCommandTimeout = 5 * time.Minute
	DefaultNetworkTimeout = 30 * time.Second
	DefaultInterval       = time.Second
	DefaultMaxOutputBytes = 16 << 20
	// LargestMaxOutputBytes leaves room below the 256 MiB that one reply to Terraform can hold.
	LargestMaxOutputBytes = 128 << 20
)

// Settings is what every kind of check has. A zero field means its default.
type Settings struct {
	// Timeout is for each attempt.
	Timeout  time.Duration
	Attempts int
	// RetryTimeout is for how long to try again. Zero sets no limit beside Attempts.
	RetryTimeout time.Duration
	// Successes is how many attempts in a row must pass.
	Successes       int
	Interval        time.Duration
	MaxOutputBytes  int64
	SensitiveOutput bool
	// ErrorMessage opens the detail of a failure.
	ErrorMessage string
}

func (s *Settings) decodeRetry(retry argument) {
	const shape = `an object such as { attempts = 5, timeout = "5m", interval = "10s", successes = 2 }`

	fields, ok := retry.value.(map[string]any)
	if !ok {
		retry.refuse("must be " + shape)
		return
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains([]string{"attempts", "timeout", "interval", "successes"}, name) {
			retry.refuse(fmt.Sprintf("cannot have %q. It must be %s", name, shape))
			return
		}
	}
	field := func(name Field) argument { return retry.part(name, fields[string(name)]) }

	s.Attempts = int(field("attempts").integer(1, math.MaxInt32))
	s.RetryTimeout = field("timeout").duration(`"30s", "5m" or "1h30m"`)
	switch {
	case fields["attempts"] != nil:
	case fields["timeout"] == nil:
		retry.refuse("must have attempts or timeout")
	default:
		s.Attempts = math.MaxInt32
	}
	s.Successes = int(field("successes").integer(1, math.MaxInt32))
	if s.Attempts > 0 && s.Successes > s.Attempts {
		field("successes").refuse("must not be more than retry.attempts")
	}
	if interval := field("interval"); interval.isSet() {
		text, _ := AsText(interval.value)
		duration, err := time.ParseDuration(text)
		if err != nil || duration < 0 {
			interval.refuse(`must be a duration with a unit, such as "500ms", "10s" or "1m"`)
		}
		// Zero would mean the default.
		s.Interval = max(duration, time.Nanosecond)
	}
}
