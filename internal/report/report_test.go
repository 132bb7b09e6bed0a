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
)

var update = flag.Bool("update", false, "rewrite the reports in testdata")

func TestReportsMatchTestdata(t *testing.T) {
	t.Parallel()
	for name, r := range map[string]*result.Result{"review": sampleReview(), "run": sampleRun()} {
		for format, extension := range map[Format]string{Text: ".txt", JSON: ".json", Markdown: ".md", JUnit: ".xml", SARIF: ".sarif"} {
			path, got := filepath.Join("testdata", name+extension), render(t, format, r)
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(strings.ReplaceAll(readFile(t, path), "\r\n", "\n"), got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", path, diff)
			}
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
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

type closedStream struct{}

func (closedStream) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestWriteReportsAClosedStream(t *testing.T) {
	t.Parallel()
	if err := Write(closedStream{}, JSON, sampleRun(), Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkWrite(b *testing.B) {
	for size, r := range map[string]*result.Result{"10k": largeRun(100, 10_000), "100k": largeRun(1000, 100_000)} {
		for _, format := range Formats() {
			b.Run(format+"/"+size, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := Write(io.Discard, Format(format), r, Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
