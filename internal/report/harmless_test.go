package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestHarmlessTextHoldsNoCommand(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(20_000) {
		once := logtext.Harmless(reporttest.AwkwardText(random))
		reporttest.WantHarmless(t, once)
		if twice := logtext.Harmless(once); twice != once {
			t.Fatalf("%q changed again, to %q", once, twice)
		}
	}
}

func TestNoReportHoldsACommand(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(300) {
		r := reporttest.AwkwardResult(random)
		for _, format := range Formats() {
			reporttest.WantHarmless(t, render(t, Format(format), r))
		}
	}
}

// The agents are .NET programs, so let .NET split, trim and search the lines as they do.
func TestDotNetFindsNoCommandInHarmlessText(t *testing.T) {
	t.Parallel()
	pwsh := tftest.Tool(t, "pwsh")
	random := reporttest.Seeded()
	var raw strings.Builder
	for range reporttest.Rounds(5000) {
		raw.WriteString(reporttest.AwkwardText(random) + "\n")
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
