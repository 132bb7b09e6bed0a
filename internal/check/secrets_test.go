package check

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestSecretsAreJudgedThenMaskedThenCut(t *testing.T) {
	t.Parallel()
	const secret = "hunter2-hunter3"
	spec := Commands{Settings: Settings{ErrorMessage: "Bad " + secret}, SensitiveEnvironment: map[string]string{"S": secret}}
	with := func(change func(*Commands)) Commands {
		changed := spec
		change(&changed)
		return changed
	}

	judged := run(t, with(func(s *Commands) { s.ExpectStdout = regexp.MustCompile("^" + secret + "$") }), "env=S")
	want(t, judged, Passed)
	for name, got := range map[string]Outcome{
		"passed":      judged,
		"long line":   run(t, spec, "out="+strings.Repeat(".", shownLineLength-7), "env=S", "exit=1"),
		"overflow":    run(t, with(func(s *Commands) { s.MaxOutputBytes = 9 }), "env=S"),
		"signal":      run(t, spec, "out=hunter2-h", "die"),
		"found value": run(t, with(func(s *Commands) { s.ExpectJSON = []byte(`1`) }), `out="`+strings.Repeat(".", shownLineLength-8), "env=S", `out="`),
		"not started": runProgram(t, spec, "./"+secret),
	} {
		if all := fmt.Sprintf("%+v", got); strings.Contains(all, "hunt") || !strings.Contains(all, maskText) {
			t.Errorf("%s: %s", name, all)
		}
	}
}

func TestSensitiveOutputIsNowhere(t *testing.T) {
	t.Parallel()
	for _, stdout := range []string{`{"a":"hunter2"}`, `{"a":{"hunter2":1}}`, `hunter2`, `{"hunter2":1,"hunter2":2}`} {
		got := run(t, Commands{Settings: Settings{SensitiveOutput: true}, ExpectJSON: []byte(`{"a":1}`)}, "out="+stdout, "err=hunter2")
		want(t, got, Failed, "sensitive_output is set")
		if all := fmt.Sprintf("%+v", got); strings.Contains(all, "hunter2") {
			t.Error(all)
		}
	}
}
