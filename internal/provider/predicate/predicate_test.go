package predicate_test

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/provider/predicate"
)

type (
	list   = []any
	object = map[string]any
)

// call returns "true", "false", "unknown", or "error" and the argument's index. Go numbers stand for Terraform's.
func call(t *testing.T, name string, args ...any) string {
	t.Helper()
	table := predicate.All()
	row := slices.IndexFunc(table, func(p predicate.Predicate) bool { return p.Name == name })
	if row < 0 {
		t.Fatalf("there is no predicate %s", name)
	}
	return callRow(t, table[row], args)
}

func callRow(t *testing.T, p predicate.Predicate, args list) string {
	t.Helper()
	args = slices.Clone(args)
	for i, arg := range args {
		switch number := arg.(type) {
		case int:
			args[i] = big.NewFloat(float64(number))
		case float64:
			args[i] = big.NewFloat(number)
		}
	}
	answer, err := p.Call(args...)
	if err != nil {
		var bad *predicate.ArgumentError
		if !errors.As(err, &bad) || strings.Contains(err.Error(), "hunter2") {
			t.Fatalf("%s%v: %v", p.Name, args, err)
		}
		return fmt.Sprint("error ", bad.Index)
	}
	return map[predicate.Answer]string{predicate.Yes: "true", predicate.No: "false", predicate.Undecided: "unknown"}[answer]
}

// These are the names and parameters that the docs of hashicorp/assert give. Its users' calls depend on them.
func TestSignaturesAreThoseOfHashicorpAssert(t *testing.T) {
	t.Parallel()
	const boolean, number, text = predicate.Bool, predicate.Number, predicate.String
	got := map[string][]predicate.Kind{}
	for _, p := range predicate.All() {
		if got[p.Name] != nil {
			t.Errorf("%s is in the table twice", p.Name)
		}
		for _, parameter := range p.Parameters {
			got[p.Name] = append(got[p.Name], parameter.Kind)
		}
	}
	count := 0
	for names, want := range map[string][]predicate.Kind{
		"null not_null": {predicate.Any},
		"true false":    {boolean},
		"positive negative http_success http_redirect http_client_error http_server_error": {number},
		"equal not_equal greater greater_or_equal less less_or_equal":                      {number, number},
		"between": {number, number, number},
		"empty not_empty lowercased uppercased valid_json valid_yaml expired ip ipv4 ipv6 cidr cidrv4 cidrv6": {text},
		"starts_with ends_with regex": {text, text},
		"contains":                    {predicate.Strings, text},
		"key value":                   {text, predicate.Map},
	} {
		for name := range strings.FieldsSeq(names) {
			if count++; !slices.Equal(got[name], want) {
				t.Errorf("%s takes %v, want %v", name, got[name], want)
			}
		}
	}
	if count != 36 {
		t.Errorf("compared %d functions", count)
	}
}

// The provider's tests run the two examples of each row. These are the edges.
func TestEdges(t *testing.T) {
	t.Parallel()
	later := predicate.Unknown{}
	for _, test := range []struct {
		name string
		args list
		want string
	}{
		{"greater", list{5, 5}, "false"},
		{"less", list{5, 5}, "false"},
		{"greater_or_equal", list{5, 6}, "true"},
		{"less_or_equal", list{5, 4}, "true"},
		{"not_equal", list{4, 3}, "true"},
		{"not_equal", list{1, nil}, "false"},
		{"greater", list{nil, nil}, "error 0"},
		{"between", list{1, 100, 1}, "true"},
		{"between", list{1, 100, 100.5}, "false"},
		{"between", list{100, 1, 50}, "false"},
		{"between", list{later, 10, 11}, "false"},
		{"between", list{later, 10, 9}, "unknown"},
		{"http_success", list{200}, "true"},
		{"http_success", list{299}, "true"},
		{"http_success", list{300}, "false"},
		{"http_success", list{199}, "false"},
		{"http_success", list{200.5}, "error 0"},
		{"http_client_error", list{499}, "true"},
		{"http_server_error", list{522}, "true"},
		{"lowercased", list{""}, "true"},
		{"lowercased", list{"straße"}, "true"},
		{"lowercased", list{"Évian"}, "false"},
		{"uppercased", list{"東京"}, "false"},
		{"regex", list{"(hunter2", later}, "error 0"},
		{"ip", list{"fd00::1"}, "true"},
		{"ip", list{"010.0.0.1"}, "false"},
		{"ip", list{" 10.0.0.1"}, "false"},
		{"ipv6", list{"fe80::1%eth0"}, "false"},
		{"ipv6", list{"garbage"}, "false"},
		{"ipv4", list{"::ffff:10.0.0.1"}, "true"},
		{"cidr", list{"10.0.0.1/16"}, "true"},
		{"cidr", list{"10.0.0.0/33"}, "false"},
		{"contains", list{list{nil, "a"}, "a"}, "true"},
		{"contains", list{list{nil}, nil}, "false"},
		{"contains", list{list{nil}, later}, "false"},
		{"key", list{"a", object{"a": nil}}, "true"},
		{"value", list{"", object{"a": nil}}, "false"},
		{"expired", list{"hunter2"}, "error 0"},
		{"expired", list{"2020-01-01"}, "error 0"},
		{"expired", list{"2020-01-01T00:00:00.5+02:00"}, "true"},
		{"valid_json", list{""}, "false"},
		{"valid_json", list{"{} {}"}, "false"},
		{"valid_json", list{"5"}, "true"},
		{"valid_json", list{`{"a": 1, "a": "\ud800"}`}, "true"},
		{"valid_yaml", list{"[1, 2]"}, "true"},
		{"valid_yaml", list{""}, "true"},
		{"valid_yaml", list{"1: one"}, "true"},
		{"valid_yaml", list{"\ufeffa: 1\r\nb: 2\r\n"}, "true"},
		{"valid_yaml", list{"a: 1\n---\nb: 2\n---\n"}, "true"},
		{"valid_yaml", list{"a: 1\n---\nb: ["}, "false"},
		{"valid_yaml", list{"a: 1\na: 2"}, "false"},
		{"valid_yaml", list{"- {a: 1, b: a, a: 2}"}, "false"},
		{"valid_yaml", list{"a: &base {b: a}\nb: {<<: *base, b: 2}\nc: !Ref name"}, "true"},
		{"valid_yaml", list{"a: *missing"}, "false"},
		{"valid_yaml", list{"a: !!int one"}, "false"},
		{"valid_yaml", list{"just words"}, "false"},
		{"version_matches", list{"1.10.0", "> 1.9"}, "true"},
		{"version_matches", list{" v1.2\r\n", "1.2.0"}, "true"},
		{"version_matches", list{"5.9.0", "~> 5"}, "true"},
		{"version_matches", list{"6.0.0", "~> 5"}, "false"},
		{"version_matches", list{"6.0.0", "~>5 , != 5.1.0"}, "false"},
		{"version_matches", list{"1.3.0", "~> 1.2.3"}, "false"},
		{"version_matches", list{"1.2.0-rc1", ">= 1.0"}, "false"},
		{"version_matches", list{"1.2.0-rc2", ">= 1.2.0-rc1"}, "true"},
		{"version_matches", list{"hunter2", ">= 1"}, "error 0"},
		{"version_matches", list{"1.0.0", ""}, "error 1"},
		{"version_matches", list{"1.0.0", "^1.0"}, "error 1"},
		{"version_matches", list{"3abc123", "!= 1.0.0"}, "error 0"},
		{"version_matches", list{"2026-01-02", "!= 1.0.0"}, "error 0"},
		{"version_matches", list{"v20", ">= 18"}, "true"},
		{"cidrs_overlap", list{list{"::ffff:10.0.0.0/104", "10.1.0.0/16"}}, "true"},
		{"cidrs_overlap", list{list{"::ffff:10.0.0.0/112", "10.1.0.0/16", "::/0"}}, "false"},
		{"cidrs_overlap", list{list{}}, "false"},
		{"cidrs_overlap", list{list{"0.0.0.0/0", "::/0"}}, "false"},
		{"cidrs_overlap", list{list{"fd00::/8", "10.0.0.0/8", "fd00:1::/32"}}, "true"},
		{"cidrs_overlap", list{list{"10.0.0.0/8", "10.0.0.0/8", "hunter2"}}, "error 0"},
		{"cidrs_overlap", list{list{"10.0.0.0/8", later}}, "unknown"},
	} {
		if got := call(t, test.name, test.args...); got != test.want {
			t.Errorf("%s%#v: got %s, want %s", test.name, test.args, got, test.want)
		}
	}
}

// A condition negates these, so false for a null would let it pass.
func TestNullIsAnErrorWhereFalseWouldPass(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"empty", "negative", "expired", "http_client_error", "http_server_error", "cidrs_overlap"} {
		if got := call(t, name, nil); got != "error 0" {
			t.Errorf("%s(null): got %s", name, got)
		}
	}
}
