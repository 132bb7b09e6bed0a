package plan_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

const withSecret = `{"format_version": "1.2", "planned_values": {"note": "a \\\" } \\\\"}, "errored": false,
"variables": {"v": {"value": "hunter2"}}, "configuration": {"root_module": {"resources": [{"depends_on": ["t.a"]}], "variables": {"v": {"sensitive": true}}}},
"resource_changes": [{"address": "t.a[\"é\"]", "mode": "managed", "type": "t", "change": {
  "actions": ["update"], "before": {"p": "hunter2", "l": [1, {"k": null}]}, "after": {"p": "hunter2", "l": [1.5e3, null]},
  "after_unknown": {"l": [false, true], "id": true}, "before_sensitive": {"p": true}, "after_sensitive": false}}],
"prior_state": {"values": {"root_module": {"resources": [{"address": "t.b", "mode": "data", "type": "t", "values": {"a": "b"}}]}}}}`

func inUTF16(endianness unicode.Endianness, bom unicode.BOMPolicy) string {
	text, _ := unicode.UTF16(endianness, bom).NewEncoder().String(withSecret + "\r\n")
	return text
}

func TestInputsThatJustWork(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]int{
		"\uFEFF" + withSecret: 1,
		"\n\t " + strings.ReplaceAll(withSecret, ": ", " \r\n:\t") + "\n\n": 1,
		inUTF16(unicode.LittleEndian, unicode.UseBOM):                       1,
		inUTF16(unicode.BigEndian, unicode.UseBOM):                          1,
		withSecret + withSecret + "\n" + withSecret:                         3,
		strings.Repeat("\uFEFF"+withSecret+"\r\n", 2):                       2,
		strings.Repeat(inUTF16(unicode.LittleEndian, unicode.UseBOM), 2):    2,
	} {
		plans, err := plan.ReadAll(strings.NewReader(input))
		if err != nil || len(plans) != want || plans[want-1].Resources[0].Address != `t.a["é"]` {
			t.Errorf("%.40q: got %d plans and %v, want %d", input, len(plans), err, want)
		}
	}
}

func TestMistakenInputsAreNamedAndNotQuoted(t *testing.T) {
	t.Parallel()
	edited := func(old, replacement string) string { return strings.Replace(withSecret, old, replacement, 1) }
	for input, want := range map[string]string{
		" \n":                  "it is empty",
		"hunter2":              "but other text",
		`{"hunter2": 1}`:       "but other JSON",
		`{hunter2}`:            "not valid JSON",
		"[" + withSecret + "]": "a JSON array",
		"[command]/opt/terraform-bin show -json hunter2\n" + withSecret:                                      "log lines of a wrapper",
		withSecret + "\n::debug::stdout: hunter2":                                                            "log lines of a wrapper",
		inUTF16(unicode.LittleEndian, unicode.IgnoreBOM):                                                     "UTF-16 without a byte-order mark",
		withSecret + `{"format_version": "1.0", "values": "hunter2"}`:                                        "after plan 1, it is not a plan in JSON, but state",
		withSecret + edited("false", "true"):                                                                 "after plan 1, the plan errored",
		edited(`"1.2"`, `"0.1"`):                                                                             "made before Terraform 1.0",
		edited(`"1.2"`, `"2.0"`):                                                                             "Use a newer tfassert",
		edited(`false`, `"hunter2"`):                                                                         "its errored is not as Terraform writes it",
		edited(`["update"]`, `"hunter2"`):                                                                    "its resource_changes is not as Terraform writes it",
		edited(`{"p": "hunter2",`, `{"p": hunter2,`):                                                         "not valid JSON",
		edited(`{"p": "hunter2",`, `{"p": "hunter2", "\u0070": 1,`):                                          "the same key twice",
		edited(`"hunter2"`, "\"hunter2\xe9\""):                                                               "not in UTF-8",
		edited(`"mode": "data"`, `"mode": "hunter2"`):                                                        "whose mode is not",
		edited(`"mode": "managed"`, `"mode": "hunter2"`):                                                     "whose mode is not",
		edited(`"errored": false`, `"deferred_changes": [{"reason": "hunter2"}]`):                            "defers some changes",
		edited(`"errored": false`, `"deferred_action_invocations": [{}]`):                                    "defers some changes",
		`{"format_version": "1.2", "planned_values": {"root_module": {"resources": [{"mode": "managed"}]}}}`: "filtered or edited",
		edited(`{"note":`, `{"root_module": {"child_modules": [{"resources": [{"mode": "managed"}, {"mode": "managed"}]}]}, "note":`): "filtered or edited",
		edited(`"type": "t"`, `"Type": "hunter2"`):             "its resource_changes is not as Terraform writes it",
		edited(`{"address": "t.b"`, `null, {"address": "t.b"`): "its prior_state is not as Terraform writes it",
		edited(`"errored": false`, `"resource_changes": []`):   "the same key twice",
		document(`"a": ` + strings.Repeat("[", 10_000_000)):    "more than 10000 levels deep",
	} {
		_, err := plan.Parse([]byte(input))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %q", input, err, want)
		}
	}
	for _, saved := range []string{"PK\x03\x04", `{"meta": {}, "encrypted_data": "", "encryption_version": "v0"}`, `{"remote_plan_format": 1, "run_id": "run-a"}`} {
		if _, err := plan.Parse([]byte(saved)); !errors.Is(err, plan.ErrSavedPlan) {
			t.Errorf("%q: got %v", saved, err)
		}
	}
}

func TestShowMayPrintLinesAroundItsJSON(t *testing.T) {
	t.Parallel()
	const shown = `{"format_version":"1.2","planned_values":{}}` + "\r\n"
	for _, output := range []string{"Installing Terraform\n" + shown, "{shim}\n" + shown + "::debug::stdout: " + shown} {
		if _, err := plan.ParseOne([]byte(output)); err != nil {
			t.Errorf("%q: %v", output, err)
		}
	}
	if _, err := plan.ParseOne([]byte("Installing Terraform\n" + shown + shown)); err == nil {
		t.Error("one of two plans was chosen")
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	t.Parallel()
	for length := 1; length < len(withSecret); length++ {
		if _, err := plan.Parse([]byte(withSecret + withSecret[:length])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("at %d bytes: %v", length, err)
		}
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	nested := func(depth int) []byte {
		return []byte(document(`"a": ` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1)))
	}
	if _, err := plan.Parse(nested(plan.Depth.Max)); err != nil {
		t.Error(err)
	}
	if _, err := plan.Parse(nested(plan.Depth.Max + 1)); err == nil {
		t.Error("a plan past the limit of nesting was read")
	}

	file, err := os.Create(filepath.Join(t.TempDir(), "sparse"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if err := file.Truncate(int64(plan.Size.Max) + 1); err != nil {
		t.Fatal(err)
	}
	if _, err := plan.ReadAll(file); err == nil || !strings.Contains(err.Error(), "larger than 1 GiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(withSecret))
	f.Add([]byte(document(`"checks": [{"address": {"kind": "check"}, "instances": [{"status": "fail"}]}], "output_changes": {"o": {}}`)))
	f.Fuzz(func(t *testing.T, input []byte) {
		plans, err := plan.Parse(input)
		if err != nil && strings.Contains(err.Error(), "hunter2") || err == nil && len(plans) == 0 {
			t.Fatalf("got %d plans and %v", len(plans), err)
		}
		for _, p := range plans {
			p.Summary()
			p.Variables()
			p.Dependents("t.a")
			checkValues(t, p)
		}
	})
}
