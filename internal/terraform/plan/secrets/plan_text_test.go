package secrets_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

func TestAFoldedSecretIsFound(t *testing.T) {
	t.Parallel()
	set := secretsOf("correct horse  battery")
	for text, want := range map[string]string{
		"a: \"correct\n      horse battery\"":                        `a: "*"`,
		`"a: \"correct horse\n  \\ battery\"\n"`:                     `"a: \"*\"\n"`,
		"  + correct\n  +   horse battery\n  + b":                    "  + *\n  + b",
		"    correct horse\n  -   staple\n  +   battery\n    b":      "    *\n    b",
		"    correct horse\n  -   battery\n  +   staple\n    b":      "    *\n  +   staple\n    b",
		"correct horse, battery. C:\\correct\\horse battery \\ \\\\": "correct horse, battery. C:\\correct\\horse battery \\ \\\\",
	} {
		if got := published(set, text); got != want || set.AppearIn(text) != (want != text) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAPlanKeepsTerraformsOwnWords(t *testing.T) {
	t.Parallel()
	set := secretsOf("true", "false", "create", "resource", "name", "after", "change", "replacement", "4711")
	// Each word between angle brackets is to be hidden.
	const plan = `  + create
  # t.a will be updated in-place
  # (imported from "<name>")
  ~ resource "t" "a" {
      ~ name    = "<create>" -> (known after apply) # forces replacement
      + protect = true
      + text    = "false"
      + pin     = <4711>
      ~ script  = EOT
            <name> = <create>

          + # <resource> will be
        EOT -> <4711>
      + map     = {
          + <name> = <4711>
        }
      + block {
          + name = 1
        }
    }

Plan: 0 to add, 1 to change.

Warning: Check block assertion failed

It is <create>.`
	got := strings.ReplaceAll(set.PublishPlan(strings.NewReplacer("<", "", ">", "", "->", "->").Replace(plan)), secrets.Hidden, "*")
	want := plan
	for _, word := range []string{"name", "create", "4711", "resource"} {
		want = strings.ReplaceAll(want, "<"+word+">", "*")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASentenceKeepsAShortWordOutsideQuotes(t *testing.T) {
	t.Parallel()
	text := `The list has no "my list" or "1" at hunter2hunter2, in 1 list.`
	secretsOf("list", "1", "hunter2hunter2").PublishWords(&text)
	if got := strings.ReplaceAll(text, secrets.Hidden, "*"); got != `The list has no "my *" or * at *, in 1 list.` {
		t.Errorf("got %q", got)
	}
}

func TestAShortSecretIsHiddenOnlyWhereItCanBeACopy(t *testing.T) {
	t.Parallel()
	var changes []string
	for name, before := range map[string]string{"free": "null", "reached": "null", "was_reached": `{"old": "a-prod"}`} {
		changes = append(changes, fmt.Sprintf(`{"address": "t.%s", "mode": "managed", "type": "t",
"change": {"actions": ["update"], "before": %s, "after": {"v": "prod"}}}`, name, before))
	}
	p := parse(t, document(`"variables": {"m": {"value": {"a": "prod", "b": "long-secret"}}},
"configuration": {"root_module": {"variables": {"m": {"sensitive": true}}}}, "resource_changes": [`+strings.Join(changes, ",")+`]`))
	p.Origin.IsFreeOfSecrets = func(address string) bool { return address != "t.reached" }
	for address, want := range map[string]string{"t.free": "prod *", "t.reached": "* *", "t.was_reached": "* *"} {
		if got := published(p.Secrets().For(address), "prod long-secret"); got != want {
			t.Errorf("%s: got %q", address, got)
		}
	}
}

func TestTheKeysOfAMapFromAnotherStateAreHidden(t *testing.T) {
	t.Parallel()
	p := parse(t, document(`"prior_state": {"values": {"root_module": {"resources": [{"address": "data.terraform_remote_state.up",
"mode": "data", "type": "terraform_remote_state", "name": "up", "values": {"outputs": {"m": {"alice": "a"}, "ids": {"a": "10.0.0.1"}}}}]}}}`))
	of := func(key, value string) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{key: cty.StringVal(value)})
	}
	if p.Redact(of("alice", "a")).IsKnown() || !p.Redact(of("alice", "b")).IsWhollyKnown() || !p.Redact(of("a", "10.0.0.1")).IsKnown() {
		t.Error("the map must be hidden whole, and no other")
	}
}

// The time for each byte must not grow with the size.
func BenchmarkALargeSecretChanges(b *testing.B) {
	for _, words := range []int{5_000, 50_000} {
		var before, after strings.Builder
		for i := range words {
			fmt.Fprintf(&before, "a%08d ", i*7919)
			fmt.Fprintf(&after, "b%08d ", i*7919)
		}
		shown := document(fmt.Sprintf(`"output_changes": {"o": {"actions": ["update"], "before": %q, "after": %q, "after_sensitive": true}}`, &before, &after))
		b.Run(fmt.Sprint(words), func(b *testing.B) {
			b.SetBytes(int64(len(shown)))
			for b.Loop() {
				if got := parse(b, shown).Secrets().PublishPlan(`  + a = "` + after.String() + `"`); len(got) > 100 {
					b.Fatal("it is shown")
				}
			}
		})
	}
}
