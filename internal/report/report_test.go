package report

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

var update = flag.Bool("update", false, "rewrite the reports in testdata")

func TestReportsMatchTestdata(t *testing.T) {
	t.Parallel()
	for name, r := range map[string]*result.Result{"review": reporttest.SampleReview(), "run": reporttest.SampleRun()} {
		for format, extension := range map[Format]string{Text: ".txt", JSON: ".json", Markdown: ".md", JUnit: ".xml", SARIF: ".sarif"} {
			path, got := filepath.Join("testdata", name+extension), render(t, format, r)
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(strings.ReplaceAll(reporttest.ReadFile(t, path), "\r\n", "\n"), got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", path, diff)
			}
		}
	}
}

func TestParseFormat(t *testing.T) {
	t.Parallel()
	if format, err := ParseFormat("JUnit"); format != JUnit || err != nil {
		t.Errorf("got %q, %v", format, err)
	}
	if _, err := ParseFormat("md"); err == nil || !strings.Contains(err.Error(), "text, json, markdown, comment, junit, sarif") {
		t.Errorf("want the formats listed, got %v", err)
	}
}

func TestWriteReportsAClosedStream(t *testing.T) {
	t.Parallel()
	if err := Write(reporttest.ClosedStream{}, reporttest.SampleRun(), Options{Format: JSON}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkWrite(b *testing.B) {
	for size, r := range map[string]*result.Result{"10k": reporttest.LargeRun(100, 10_000), "100k": reporttest.LargeRun(1000, 100_000)} {
		for _, format := range Formats() {
			b.Run(format+"/"+size, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := Write(io.Discard, r, Options{Format: Format(format)}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func render(t testing.TB, format Format, r *result.Result) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, r, Options{Format: format}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
