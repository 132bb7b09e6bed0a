package report

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

func wantRead(t *testing.T, content string, want *result.Result) {
	t.Helper()
	got, err := ReadJSON(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func TestJSONKeepsEveryValue(t *testing.T) {
	t.Parallel()
	random := reporttest.Seeded()
	for range reporttest.Rounds(300) {
		r := reporttest.AwkwardResult(random)
		wantRead(t, render(t, JSON, r), r)
	}
}

func TestJSONHasNoNull(t *testing.T) {
	t.Parallel()
	got := render(t, JSON, &result.Result{Command: "plan"})
	reporttest.WantAll(t, got, `"findings": []`, `"roots": []`, `"changes": false`)
	if strings.Contains(got, "null") {
		t.Error(got)
	}
}

func TestReadJSONAsUsersSaveIt(t *testing.T) {
	t.Parallel()
	content := strings.ReplaceAll(render(t, JSON, reporttest.SampleRun()), "\n", "\r\n")
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		encoded, err := e.NewEncoder().String(content)
		if err != nil {
			t.Fatal(err)
		}
		wantRead(t, encoded, reporttest.SampleRun())
	}
}

func TestReadJSONAcceptsAddedFields(t *testing.T) {
	t.Parallel()
	wantRead(t, `{"format_version": "1.3", "passed": true, "command": "plan", "rules_files": [], "novel": {}}`, &result.Result{Command: "plan"})
}

func TestReadJSONRefuses(t *testing.T) {
	t.Parallel()
	whole := render(t, JSON, reporttest.SampleRun())
	for content, want := range map[string]string{
		"":                   "cut short",
		"secret":             "not JSON",
		whole[:len(whole)/2]: "cut short",
		whole + whole:        "not JSON",
		strings.Replace(whole, `"command"`, `"roots": [], "command"`, 1): "not JSON",
		"null":       "lacks format_version",
		`["secret"]`: "lacks format_version",
		`{"format_version": "1.2", "planned_values": "secret"}`:                         "not a tfassert result",
		`{"format_version": "1", "passed": true}`:                                       "field is missing",
		`{"format_version": "1", "passed": true, "command": "plan", "roots": "secret"}`: "wrong type",
		`{"format_version": "2", "passed": true, "command": "plan", "roots": {}}`:       "newer tfassert",
		`{"format_version": "10", "passed": true, "command": "plan"}`:                   "newer tfassert",
		`{"format_version": "1", "passed": false, "command": "plan"}`:                   "records a failure",
	} {
		_, err := ReadJSON(strings.NewReader(content))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.80q: want an error with %q, got %v", content, want, err)
		}
	}
}

// Each folder of testdata/released has two shards, as the first and the second release wrote them.
func TestReleasedResultsOpenAndMerge(t *testing.T) {
	t.Parallel()
	for release, want := range map[string][]string{
		"first": {"4 roots: 1 blocked (data), 1 skipped, 1 changed, 1 unchanged.", "keep_data", "did not record which rules files"},
		"second": {
			"5 roots: 1 failed (broken), 1 blocked (data), 1 skipped, 2 changed.", "1 failed, 1 unknown, 1 waived, 2 known.",
			"Agreed with finance.", "terraform_data.gone", "Reference to undeclared input variable",
		},
	} {
		dir := filepath.Join("testdata", "released", release)
		merged, err := result.Merge([]*result.Result{
			readReleased(t, filepath.Join(dir, "shard1.json")), readReleased(t, filepath.Join(dir, "shard2.json")),
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range []Format{Text, Markdown} {
			reporttest.WantAll(t, render(t, format, merged), append(want, "The run failed.")...)
		}
	}
}

// readReleased also checks that the result loses nothing when it is written again.
func readReleased(t *testing.T, file string) *result.Result {
	t.Helper()
	content := reporttest.ReadFile(t, file)
	res, err := ReadJSON(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	var before, after any
	if err := errors.Join(json.Unmarshal([]byte(content), &before), json.Unmarshal([]byte(render(t, JSON, res)), &after)); err != nil {
		t.Fatal(err)
	}
	wantKept(t, file, before, after)
	return res
}

// wantKept wants every value of a JSON document at the same place in another.
func wantKept(t *testing.T, path string, before, after any) {
	t.Helper()
	switch before := before.(type) {
	case map[string]any:
		after, _ := after.(map[string]any)
		for key, value := range before {
			wantKept(t, path+"."+key, value, after[key])
		}
	case []any:
		after, _ := after.([]any)
		if len(after) != len(before) {
			t.Fatalf("%s had %d items, and has %d", path, len(before), len(after))
		}
		for i := range before {
			wantKept(t, path, before[i], after[i])
		}
	default:
		if before != after {
			t.Errorf("%s was %v, and is %v", path, before, after)
		}
	}
}
