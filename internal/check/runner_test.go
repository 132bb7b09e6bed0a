package check

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

func run(t *testing.T, spec Commands, steps ...string) Outcome {
	t.Helper()
	return runProgram(t, spec, tftest.Child(steps...)...)
}

func runProgram(t *testing.T, spec Commands, args ...string) Outcome {
	t.Helper()
	spec.ByName = map[string][]string{"": args}
	return NewRunner(os.Environ(), DefaultConcurrency).RunCommands(t.Context(), spec)[""]
}

func want(t *testing.T, got Outcome, status Status, details ...string) {
	t.Helper()
	if got.Status != status {
		t.Errorf("got status %d, want %d: %s", got.Status, status, got.Detail)
	}
	for _, detail := range details {
		if !strings.Contains(got.Detail, detail) {
			t.Errorf("the detail lacks %q:\n%s", detail, got.Detail)
		}
	}
}

func TestDetailGivesMessageThenReasonThenStreams(t *testing.T) {
	t.Parallel()
	got := run(t, Commands{Settings: Settings{ErrorMessage: "No.\n"}, ExitCodes: []int64{0, 2}}, "out=a\r\nb\r\n", "err=\x1b[31mc\x1b[0m", "exit=3")
	const detail = "No.\n\nThe command ended with exit code 3, and only 0 or 2 passes.\n\nstdout:\n  a\n  b\n\nstderr:\n  c"
	if got.Status != Failed || got.Detail != detail || *got.Code != 3 || got.Stdout != "a\r\nb\r\n" {
		t.Errorf("got %+v", got)
	}
}

func TestDetailShowsTheLastLinesOnly(t *testing.T) {
	t.Parallel()
	got := run(t, Commands{Stdin: "first\n" + strings.Repeat(strings.Repeat("é", 5000)+"\n", 98) + "last"}, "cat", "exit=1")
	want(t, got, Failed, "stdout (last 20 of 100 lines):", "é...\n  last")
	if strings.Contains(got.Detail, "first") || len(got.Detail) > 12_000 {
		t.Errorf("the detail has %d bytes", len(got.Detail))
	}
}

func TestOutputCannotCommandACIAgent(t *testing.T) {
	t.Parallel()
	got := run(t, Commands{}, "out= ::error::a\nb ##VSO[task.complete]\nc ##[d]\re\r::stop-commands::f", "exit=1")
	if found := regexp.MustCompile(`(?im)^\s*::|##(vso)?\[|\r`).FindString(got.Detail); found != "" {
		t.Errorf("found %q in:\n%s", found, got.Detail)
	}
}

func TestExpectStdout(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pattern, stdout string
		status          Status
	}{
		{"^ok$", "ok\n", Passed},
		{"^ok$", "ok\r\n", Passed},
		{"^ok\n$", "ok\r\n", Passed},
		{"(?m)^b$", "a\r\nb\r\nc", Passed},
		{"^$", "", Passed},
		{"^ok$", "ok\nnot really\n", Failed},
		{"^ok$", "ok\n\n", Failed},
		{"ok", "", Failed},
	} {
		if got := run(t, Commands{ExpectStdout: regexp.MustCompile(c.pattern)}, "out="+c.stdout, "err=ok"); got.Status != c.status {
			t.Errorf("%q on %q: got %+v", c.pattern, c.stdout, got)
		}
	}
}

func TestOutputIsDecoded(t *testing.T) {
	t.Parallel()
	for hex, text := range map[string]string{
		"efbbbfc3a9":   "é",
		"fffee9000a00": "é\n",
		"feff00e9":     "é",
		"65cc81":       "é",
		"61ff62":       "a\uFFFDb",
		"efbbbf61ff":   "a\uFFFD",
		"fffe610062":   "a\uFFFD",
		"61":           "a",
	} {
		if got := run(t, Commands{}, "hex="+hex); got.Stdout != text {
			t.Errorf("%s: got %q, want %q", hex, got.Stdout, text)
		}
	}
}

func TestDeathNeverPasses(t *testing.T) {
	t.Parallel()
	want(t, run(t, Commands{ExitCodes: []int64{-1, 0, 9, 137}}, "die"), Failed)
}

func TestTimeoutFailsWhateverTheExitCodes(t *testing.T) {
	t.Parallel()
	got := run(t, Commands{Settings: Settings{Timeout: 50 * time.Millisecond}, ExitCodes: []int64{-1, 0, 1, 143}}, "sleep=10m")
	want(t, got, Failed, "timed out after 50ms")
	if got.Code != nil {
		t.Errorf("got exit code %d", *got.Code)
	}
}

func TestCancellationEndsTheTreeAndTheRetries(t *testing.T) {
	t.Parallel()
	held := filepath.Join(t.TempDir(), "held")
	ctx, cancel := context.WithCancel(t.Context())
	outcomes := make(chan map[string]Outcome)
	go func() {
		command := tftest.Child("spawn=hold="+held+",sleep=10m", "sleep=10m")
		outcomes <- NewRunner(os.Environ(), 1).RunCommands(ctx, Commands{Settings: Settings{Attempts: 5, Interval: time.Hour}, ByName: map[string][]string{"a": command, "b": command}})
	}()
	tftest.AwaitHeld(t, held)
	cancel()
	got := <-outcomes
	want(t, got["a"], Cancelled, "interrupted")
	want(t, got["b"], Cancelled, "interrupted")
	tftest.AwaitReleased(t, held)
}

func TestRetry(t *testing.T) {
	t.Parallel()
	for attempts, status := range map[int]Status{2: Failed, 3: Passed, 9: Passed} {
		count := filepath.Join(t.TempDir(), "count")
		// Each attempt prints all that is allowed, so the earlier ones must not count.
		got := run(t, Commands{Settings: Settings{Attempts: attempts, Interval: time.Nanosecond, MaxOutputBytes: 4}}, "out=four", "mark="+count, "need=3:"+count)
		want(t, got, status)
		if marks, _ := os.ReadFile(count); len(marks) != min(attempts, 3) {
			t.Errorf("ran %d times with %d attempts", len(marks), attempts)
		}
		if status == Failed {
			want(t, got, Failed, "the last of 2 attempts")
		}
	}
	want(t, runProgram(t, Commands{Settings: Settings{Attempts: 2, Interval: time.Hour}}, "no-such-program"), NotStarted)
}

func TestOutputLimit(t *testing.T) {
	t.Parallel()
	want(t, run(t, Commands{Settings: Settings{MaxOutputBytes: 4}}, "out=ab", "err=cd"), Passed)
	want(t, run(t, Commands{Settings: Settings{MaxOutputBytes: 4}}, "out=ab", "err=cde"), Failed, "max_output_bytes (4)")

	endless := run(t, Commands{}, "flood")
	want(t, endless, Failed, "max_output_bytes (16777216)")
	if len(endless.Stdout) > keptAfterOverflow {
		t.Errorf("kept %d bytes", len(endless.Stdout))
	}

	three := tftest.Child("out=abc")
	got := NewRunner(os.Environ(), 2).RunCommands(t.Context(), Commands{Settings: Settings{MaxOutputBytes: 5}, ByName: map[string][]string{"a": three, "b": three}})
	if (got["a"].Status == Passed) == (got["b"].Status == Passed) {
		t.Errorf("exactly one command should fit: %+v", got)
	}
}

func TestCommandsRunTogetherUpToTheLimit(t *testing.T) {
	t.Parallel()
	count := filepath.Join(t.TempDir(), "count")
	commands := map[string][]string{}
	for i := range 3 {
		commands[fmt.Sprint(i)] = tftest.Child("mark="+count, "await=3:"+count)
	}
	for _, got := range NewRunner(os.Environ(), 3).RunCommands(t.Context(), Commands{ByName: commands}) {
		want(t, got, Passed)
	}

	// Alone, the first can only time out. The timeout of the others starts when they do.
	if err := os.Remove(count); err != nil {
		t.Fatal(err)
	}
	passed := 0
	for name := range commands {
		commands[name] = tftest.Child("mark="+count, "await=2:"+count)
	}
	for _, got := range NewRunner(os.Environ(), 1).RunCommands(t.Context(), Commands{Settings: Settings{Timeout: 3 * time.Second}, ByName: commands}) {
		if got.Status == Passed {
			passed++
		}
	}
	if passed != 2 {
		t.Errorf("%d passed, want 2", passed)
	}
}

func TestCommandsCanBeForbidden(t *testing.T) {
	for setting, status := range map[string]Status{"false": Forbidden, "FALSE": Forbidden, "0": Forbidden, "nope": Forbidden, "true": Passed, "": Passed} {
		t.Setenv(allowVariable, setting)
		mark := filepath.Join(t.TempDir(), "mark")
		want(t, run(t, Commands{}, "mark="+mark), status)
		if _, err := os.Stat(mark); (err == nil) != (status == Passed) {
			t.Errorf("%q: %v", setting, err)
		}
	}
}

func TestEnoughAttemptsMustPassInARow(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		answers := make([]byte, 1+random.IntN(8))
		for i := range answers {
			answers[i] = "++-"[random.IntN(3)]
		}
		successes, made := 1+random.IntN(len(answers)), 0
		b := newBlock(NewRunner(nil, 1), Settings{Attempts: len(answers), Successes: successes, Interval: time.Nanosecond}, time.Hour, nil)
		got := b.check(t.Context(), "", func(context.Context, *capture) attempt {
			if made++; answers[made-1] == '+' {
				return attempt{status: Passed}
			}
			return attempt{status: Failed, failure: failure{reason: "No."}}
		})
		start := strings.Index(string(answers), strings.Repeat("+", successes))
		if (got.Status == Passed) != (start >= 0) || start >= 0 && made != start+successes || start < 0 && !strings.HasPrefix(got.Reason, "No.") {
			t.Fatalf("%d in a row of %s: %d attempts gave %+v", successes, answers, made, got)
		}
	}
}

func TestExpectStderr(t *testing.T) {
	t.Parallel()
	spec := Commands{ExpectStderr: regexp.MustCompile("^ok$")}
	want(t, run(t, spec, "err=ok\r\n"), Passed)
	want(t, run(t, spec, "out=ok"), Failed, "printed nothing to stderr, which does not match expect_stderr")
}

func TestReasonQuotesNothingOfTheOutput(t *testing.T) {
	t.Parallel()
	got := run(t, Commands{ExpectJSON: []byte(`{"a":1}`)}, `out={"a":"hunter2"}`)
	want(t, got, Failed, `The output's a is "hunter2"`)
	if got.Reason != "The output does not match expect_json." {
		t.Error(got.Reason)
	}
}

func TestRetryUntilATimeout(t *testing.T) {
	t.Parallel()
	retry := func(fields map[string]any, steps ...string) Outcome {
		spec, problems := DecodeCommands(Arguments{"command": []any{"replaced"}, "retry": fields, "working_dir": t.TempDir()})
		if problems != nil {
			t.Fatal(problems)
		}
		return run(t, spec, steps...)
	}
	want(t, retry(map[string]any{"timeout": "1h", "interval": "1ms"}, "mark=runs", "need=4:runs"), Passed)
	want(t, retry(map[string]any{"timeout": "50ms", "interval": "1h"}, "exit=1"), Failed, "retry.timeout (50ms) is over")
	want(t, retry(map[string]any{"timeout": "1h", "interval": "1ms", "attempts": "2"}, "exit=1"), Failed, "the last of 2 attempts")
}

func TestAnEmptyPatternIsRefused(t *testing.T) {
	t.Parallel()
	_, problems := DecodeCommands(Arguments{"command": []any{"a"}, "expect_stdout": ""})
	if len(problems) != 1 || !strings.Contains(problems[0].Error(), "expect_stdout must not be empty") {
		t.Errorf("got %v", problems)
	}
}
