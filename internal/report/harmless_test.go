package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

var (
	lineEnd        = regexp.MustCompile("\r\n|\r|\n")
	loggingCommand = regexp.MustCompile(`^ *::|##\[|(?i:##vso\[)`)
)

// commandsIn returns the lines that an agent could take for a command, if it ignored all but printable ASCII.
func commandsIn(log string) []string {
	var commands []string
	for _, line := range lineEnd.Split(log, -1) {
		visible := strings.Map(func(r rune) rune {
			if r < ' ' || r > '~' {
				return -1
			}
			return r
		}, line)
		if loggingCommand.MatchString(visible) {
			commands = append(commands, line)
		}
	}
	return commands
}

func wantHarmless(t *testing.T, log string) {
	t.Helper()
	if commands := commandsIn(log); commands != nil {
		t.Fatalf("logging commands %q in %q", commands, log)
	}
	if strings.ContainsFunc(log, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Fatalf("a control character in %q", log)
	}
}

func TestHarmlessTextHoldsNoCommand(t *testing.T) {
	t.Parallel()
	random := seeded()
	for range 20_000 {
		once := logtext.Harmless(awkwardText(random))
		wantHarmless(t, once)
		if twice := logtext.Harmless(once); twice != once {
			t.Fatalf("%q changed again, to %q", once, twice)
		}
	}
}

func TestNoReportHoldsACommand(t *testing.T) {
	t.Parallel()
	random := seeded()
	for range 300 {
		r := awkwardResult(random)
		for _, format := range Formats() {
			wantHarmless(t, render(t, Format(format), r))
		}
	}
}

// The agents are .NET programs, so let .NET split, trim and search the lines as they do.
func TestDotNetFindsNoCommandInHarmlessText(t *testing.T) {
	t.Parallel()
	pwsh := tftest.Tool(t, "pwsh")
	random := seeded()
	var raw strings.Builder
	for range 5000 {
		raw.WriteString(awkwardText(random) + "\n")
	}
	dir := t.TempDir()
	for name, content := range map[string]string{"raw": raw.String(), "harmless": logtext.Harmless(raw.String())} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(pwsh, "-NoProfile", "-Command", `foreach ($name in 'raw', 'harmless') {
		[IO.File]::ReadAllLines("$PWD/$name").Where({
			$_.TrimStart().StartsWith('::') -or $_.IndexOf('##[') -ge 0 -or $_.IndexOf('##vso[', [StringComparison]'CurrentCultureIgnoreCase') -ge 0
		}).Count -gt 0
	}`)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "POWERSHELL_TELEMETRY_OPTOUT=1")
	out, err := cmd.CombinedOutput()
	if got := strings.Join(strings.Fields(string(out)), " "); err != nil || got != "True False" {
		t.Errorf("want commands in the raw text only, got %q, %v", got, err)
	}
}
