package links_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// shapes are ways in which each of many users names its own target. A module wraps the user where there is one.
var shapes = map[string]struct{ config, user string }{
	"index":     {`resource "a_user" "u" {;count = COUNT;in = a_target.t[count.index].id;}`, "a_user.u[%d]"},
	"splat":     {`resource "a_user" "u" {;count = COUNT;in = element(concat(a_target.t[*].id, [""]), count.index);}`, "a_user.u[%d]"},
	"for_each":  {`resource "a_user" "u" {;for_each = { for i, t in a_target.t : i => t };in = each.value.id;}`, `a_user.u["%d"]`},
	"module":    {`module "m" {;source = "./m";count = COUNT;ids = a_target.t[*].id;i = count.index;}`, "module.m[%d].a_user.u"},
	"undecided": {`resource "a_user" "u" {;count = COUNT;in = a_target.t[length(a_target.t[count.index].id)].id;}`, "a_user.u[%d]"},
}

// relation returns a function that asks for the users of each target in a plan of that many resources.
func relation(t testing.TB, shape string, resources int) func() {
	t.Helper()
	dir := t.TempDir()
	mainTF := strings.NewReplacer(";", "\n", "COUNT", fmt.Sprint(resources/2)).Replace(`resource "a_target" "t" { count = COUNT };` + shapes[shape].config)
	for name, content := range map[string]string{
		"main.tf":   mainTF,
		"m/main.tf": "variable \"ids\" { type = list(string) }\nvariable \"i\" {}\nresource \"a_user\" \"u\" { in = var.ids[var.i] }",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	const change = `{"address": %q, "mode": "managed", "type": %q, "change": {"actions": ["create"], "after": {"name": "n%d", "tags": {"a": "b"}}, "after_unknown": {"id": true, "arn": true, "in": true}}}`
	var changes []string
	for i := range resources / 2 {
		changes = append(changes, fmt.Sprintf(change, fmt.Sprintf("a_target.t[%d]", i), "a_target", i), fmt.Sprintf(change, fmt.Sprintf(shapes[shape].user, i), "a_user", i))
	}
	p, err := plan.ParseOne([]byte(`{"format_version": "1.2", "planned_values": {}, "resource_changes": [` + strings.Join(changes, ",") + "]}"))
	if err != nil {
		t.Fatal(err)
	}
	tree, err := eval.Load(new(config.Loader), config.Root{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	return func() {
		finder := links.New(p, tree)
		for i := 0; i < resources; i += 2 {
			users, undecided := finder.UsedBy(p.Resources[i], "a_user", "in")
			if isExact := undecided == "" && len(users) == 1 && users[0] == p.Resources[i+1]; isExact == (shape == "undecided") {
				t.Fatalf("%s is used by %s", p.Resources[i].Address, describe(users, undecided))
			}
		}
	}
}

// The bytes that are allocated stand for the work, since they do not vary with the machine's load.
func TestWorkGrowsLinearly(t *testing.T) {
	allocated := func(run func()) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		run()
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for shape := range shapes {
		if growth := allocated(relation(t, shape, 4000)) / allocated(relation(t, shape, 400)); growth > 15 {
			t.Errorf("%s: ten times the resources take %.0f times the memory", shape, growth)
		}
	}
}

func BenchmarkUsedBy(b *testing.B) {
	for shape := range shapes {
		b.Run(shape, func(b *testing.B) {
			run := relation(b, shape, 20_000)
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}
