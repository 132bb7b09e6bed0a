package project_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
)

// load takes source in which ";" stands for a line break.
func load(t *testing.T, source string) (*project.File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), project.FileName)
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(source, ";", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := project.Open(filepath.Dir(path), project.Sources{})
	if err != nil {
		return nil, err
	}
	return p.Current[0], nil
}

func TestMistakesInRules(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		`forbd "a" {}`:                         `Did you mean "forbid"?`,
		`forbid "a" {`:                         "Unclosed configuration block",
		`format_version = "2"`:                 "needs a newer tfassert",
		`forbid "" {}`:                         "must not be empty",
		`forbid "failed_gate" {}`:              "Reserved rule name",
		`forbid "a" {};require "a" {}`:         "tfassert.hcl:1. Rename one",
		`assert "a" {}`:                        `"condition" is required`,
		`forbid "a" { condition = true }`:      `"condition" is not expected`,
		`forbid "a" { type = [] }`:             "empty list",
		`forbid "a" { actions = toset([]) }`:   "empty list",
		`forbid "a" { roots = [""] }`:          "strings that are not empty",
		`require "a" { type = null }`:          "must be a string or a list of strings",
		`require "a" { type = { a = "b" } }`:   "must be a string or a list of strings",
		`forbid "a" { type = "aws_rds_.*" }`:   "is not a resource type",
		`forbid "a" { address = "t.a[b]" }`:    "a key without quotes",
		`forbid "a" { address = "t.a, t.b" }`:  "is not an address",
		`forbid "a" { provider = "aws.east" }`: "is not a provider's source address",
		`forbid "a" { provider = "hashi/*" }`:  "is not a provider's source address",
		`forbid "a" { actions = ["delte"] }`:   `did you mean "delete"?`,
		`forbid "a" { actions = "destroy" }`:   `is not "create", "delete", `,
		`forbid "a" { mode = "ephemeral" }`:    `is not "managed", "data"`,
		`forbid "a" { severity = "Error" }`:    `did you mean "error"?`,
		`forbid "a" { on_unknown = "pass" }`:   `must be "error" or "warning"`,
		`require "a" { min = 0 }`:              "could never fail",
		`require "a" { min = -1 }`:             "must not be negative",
		`require "a" { min = 1.5 }`:            "a whole number",
		`require "a" { max = 0 }`:              "use a forbid block",

		`forbid "a" {;mode = "data";actions = "delete";}`: "only a managed resource",

		// Inside try and can, evaluation would take these for an answer.
		`forbid "a" { where = can(slef.a) }`:                     `Did you mean "self"?`,
		`forbid "a" { where = can(resource.adress) }`:            `Did you mean "address"?`,
		`forbid "a" { where = can(regex("[", self.a)) }`:         "Invalid regular expression",
		`forbid "a" { where = can(regex(self.a)) }`:              `lacks the argument "string"`,
		`forbid "a" { where = can(lower(self.a, 1)) }`:           "Too many function arguments",
		`forbid "a" { where = can(nonsensitive(self.a)) }`:       "no function named",
		`forbid "a" { where = local.nmes };locals { names = 1 }`: `Did you mean "names"?`,
		`require "a" { error_message = self.a }`:                 `no variable named "self" here`,

		`locals {;a = local.b;b = local.a;}`: "depends on itself",
		`locals { a = 1 };locals { a = 2 }`:  "Duplicate local value",
		`locals { a = local }`:               "Name one local value",
		`locals { a = file("missing.txt") }`: "no file exists",

		`waive "check_block" {}`:                                      `"reason" is required`,
		`waive "check_block" { reason = " " }`:                        "must say why",
		`waive "check_block" { reason = null }`:                       "must say why",
		`waive "check_block" {;reason = "r";expires = 2027-06-30;}`:   "a date in quotes",
		`waive "check_block" {;reason = "r";expires = "06/07/2027";}`: "a date in quotes",

		"locals { a = " + strings.Repeat("(", 101) + " }":     "Expression too complex",
		"locals { a = " + strings.Repeat("!", 10_001) + "b }": "Expression too complex",
	} {
		_, err := load(t, source)
		if _, isLocated := errors.AsType[*hclfile.Error](err); !isLocated || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), "tfassert.hcl line ") {
			t.Errorf("%.80s: want %q, got %.400v", source, want, err)
		}
	}
}

func TestFilesThatAreNoRules(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"PK\x03\x04\x00":             "binary data",
		strings.Repeat("#", 4<<20+1): "larger than 4 MiB",
	} {
		if _, err := load(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %.200v", want, err)
		}
	}
	if _, err := project.Open(t.TempDir(), project.Sources{Paths: []string{"."}}); err == nil || !strings.Contains(err.Error(), "holds no .hcl file") {
		t.Errorf("an empty directory gave %v", err)
	}
}

func TestAnErrorShowsNoLocalValue(t *testing.T) {
	t.Parallel()
	_, err := load(t, `locals { token = strrev("2retnuh") };locals { a = local.token + 1 }`)
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAWaiverAsWindowsSavesIt(t *testing.T) {
	t.Parallel()
	cfg, err := load(t, strings.ReplaceAll("\uFEFF"+`format_version = "1";locals {;a = local.b;b = <<-X;  one;  two;  X;}
waive "check_block" {;reason = local.a;expires = "2027-06-30";}`, ";", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	waiver, midnight := cfg.Waivers[0], time.Date(2027, 7, 1, 0, 0, 0, 0, time.UTC)
	if waiver.Reason != "one\ntwo\n" || waiver.Expired(midnight.Add(-time.Second)) || !waiver.Expired(midnight) {
		t.Errorf("got %+v", waiver)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`locals { a = ["t", upper("b")] };assert "a" {;type = local.a;address = "m.a[\"k\"]";actions = ["move"];condition = can(regex("a", self.b[0]));}`)
	f.Add(`require "a" {;min = 2;max = 3;provider = "a/b";error_message = "%{if true}a%{endif}";};waive "a" {;reason = "r";roots = ["*"];expires = "2027-01-01";}`)
	f.Fuzz(func(t *testing.T, source string) {
		if cfg, err := load(t, source); (cfg == nil) == (err == nil) {
			t.Errorf("got %v and %v", cfg, err)
		}
	})
}

func TestACommentEndsAtALoneCarriageReturn(t *testing.T) {
	t.Parallel()
	cfg, err := load(t, "# Rules\rforbid \"a\" {\r  type = \"t\"\r}\r")
	if err != nil || len(cfg.Rules) != 1 {
		t.Errorf("got %+v, %v", cfg, err)
	}
}
