package review_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// related is a plan in which the links follow from known ids.
func related(t *testing.T, secret string) *plan.Plan {
	t.Helper()
	made := func(address, values string) resource {
		return resource{address: address, actions: "create", change: fmt.Sprintf(`"after": {%s, "secret": %q}, "after_sensitive": {"secret": true}`, values, secret)}
	}
	blocks := []string{}
	for _, address := range []string{"vpc.a", "vpc.b", "log.a", "log.b", "data.log.c"} {
		steps, mode := strings.Split(address, "."), addrs.Managed
		if len(steps) == 3 {
			mode = addrs.Data
		}
		blocks = append(blocks, fmt.Sprintf(`{"address": %q, "mode": %q, "type": %q, "name": "n", "expressions": {"vpc_id": {"constant_value": "x"}}}`, address, mode, steps[len(steps)-2]))
	}
	return planWith(t, `"configuration": {"root_module": {"resources": [`+strings.Join(blocks, ",")+`]}}`,
		made("vpc.a", `"id": "vpc-0a1b2c", "size": 1, "rules": [{"port": 80, "open": true}, {"port": 22, "open": true}, {"port": 22, "open": false}], "tags": {"env": "dev"}, "policy": "{\"Action\": [\"*\"]}"`),
		made("vpc.b", `"id": "vpc-3d4e5f", "size": 2, "rules": [], "tags": null, "policy": ""`),
		made("log.a", `"vpc_id": "vpc-0a1b2c", "size": 3`),
		made("log.b", `"vpc_id": "vpc-0a1b2c", "size": 4`),
		made("data.log.c", `"vpc_id": "vpc-3d4e5f", "size": 5`),
		resource{address: "vpc.gone", actions: "delete", change: `"before": {"id": "vpc-999999"}, "after": null`, entry: `"action_reason": "delete_because_no_resource_config"`})
}

func TestRelations(t *testing.T) {
	t.Parallel()
	for condition, failing := range map[string]string{
		`length(used_by(resource, "log.vpc_id")) > 0`:                                       "vpc.b",
		`document(resource, "policy") == null`:                                              "vpc.a",
		`length(used_by(resource, "data.log.vpc_id")) > 0`:                                  "vpc.a",
		`resources("vpc")[*].name == ["a", "b"] && length(resources("*")) == 4`:             "",
		`resources("data.log")[0].after.size == 5`:                                          "",
		`self.size == max([for v in resources("vpc") : v.after.size]...)`:                   "vpc.a",
		`alltrue([for l in resources("log") : one(uses(l, "vpc_id")).after.id == self.id])`: "vpc.b",
		`[for plan in [self.size] : [length(resources("vpc")), plan]][0][1] == self.size`:   "",
	} {
		got := reviewWith(t, load(t, `assert "a" {;type = "vpc";condition = `+condition+`;}`), related(t, "hunter2"), review.Facts{})
		wantFindings(t, got, outcome, strings.FieldsFunc(strings.ReplaceAll(failing, "vpc.", "a fail error vpc."), func(r rune) bool { return r == ',' })...)
	}
}

func values(f result.Finding) string {
	var texts []string
	for _, value := range f.Values {
		texts = append(texts, value.Expression+" is "+value.Value)
	}
	return strings.Join(texts, "; ")
}

func TestAFailureShowsTheValuesThatDecidedIt(t *testing.T) {
	t.Parallel()
	for condition, want := range map[string]string{
		`self.size == 1 && self.tags.env == "prod"`:                               `self.tags.env is "dev"`,
		`self.size == 2 || self.secret == ""`:                                     "self.size is 1; self.secret is (sensitive value)",
		`try(self.tags.owner, self.tags.env, self.id) == local.team`:              `self.tags.owner is not set; self.tags.env is "dev"`,
		`self.size > 1 ? self.id == "" : length(self.rules) == 0`:                 "self.size is 1; self.rules is a list of 3 elements",
		`alltrue([for r in self.rules : r.port != 22 || !r.open])`:                "self.rules[1].port is 22; self.rules[1].open is true",
		`length([for r in self.rules : r if r.port == 80]) == 0`:                  "self.rules[0].port is 80; self.rules[0] is an object with open and port",
		`contains(self.rules[*].port, 443)`:                                       "self.rules[0].port is 80; self.rules[1].port is 22; self.rules[2].port is 22",
		`alltrue([for key in ["env", "owner"] : can(self.tags[key])])`:            `self.tags["owner"] is not set`,
		`alltrue([for key in ["env", "owner"] : contains(keys(self.tags), key)])`: `self.tags is an object with env; key is "owner"`,
		`alltrue([for l in used_by(resource, "log.vpc_id") : l.after.size < 4])`:  "log.b.size is 4",
		`length(used_by(resource, "log.vpc_id")) == 1`:                            `used_by(resource, "log.vpc_id") is log.a and log.b`,
		`alltrue([for a in document(resource, "policy").Action : a != "*"])`:      `document(resource, "policy").Action[0] is "*"`,
		`resources("log")[0].after.secret == resource.name`:                       `log.a.secret is (sensitive value); resource.name is "a"`,
	} {
		governing := load(t, `locals { team = "x" };assert "a" {;address = "vpc.a";description = "Why.";condition = `+condition+`;}`)
		got := reviewWith(t, governing, related(t, "hunter2"), review.Facts{})
		wantFindings(t, got, func(f result.Finding) string { return f.Description + " " + values(f) }, "Why. "+want)
	}
}

func TestWhatMayComeFromAFileIsNotShown(t *testing.T) {
	t.Parallel()
	governing := load(t, `locals { keys = [file("tfassert.hcl")] };assert "a" {;address = "vpc.a";condition = alltrue([for k in local.keys : can(self.tags[k])]);}`)
	wantFindings(t, reviewWith(t, governing, related(t, "hunter2"), review.Facts{}), values, "self.tags is an object with env")
}

// randomExpression passes a list of instances through some steps, and then reads from it.
func randomExpression(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	list := pick(`resources("log")`, `resources("*")`, `used_by(resource, "log.vpc_id")`, `[resource]`, `self.rules`, `[self]`)
	for range random.IntN(4) {
		list = strings.ReplaceAll(pick(
			`[for v in X : v]`, `[for v in X : v if try(v.after.size, 0) != 3]`, `flatten([X, [X]])`, `concat(X, resources("vpc"))`, `try(X, [])`,
			`(self.size == 1 ? X : X)`, `[X][0]`, `X[*]`, `reverse(X)`, `values({ for i, v in X : i => v })`, `[for v in X : { w = v }][*].w`,
			`flatten([for v in X : try(used_by(resources("vpc")[0], "log.vpc_id"), v)])`, `[one([X[0]])]`, `X[*].after`,
		), "X", list)
	}
	return strings.ReplaceAll(pick(
		`length(X)`, `X[0].after.size`, `X[*].after.secret`, `[for v in X : length(v)]`, `[for v in X : keys(v.after)]`, `X[0]`, `X[0][lower("NAME")]`,
		`[for v in X : [for k, w in v : k]]`, `[for v in X : lookup(v.after, "size", 0)]`, `X[*].size`, `[for v in X : try(v.after, v.before).size]`,
		`[for v in X : tonumber(v.after.secret)]`, `[for v in X : can(regex("^h", v.after.secret))]`,
	), "X", list)
}

// Only what an expression is seen to read is decoded for it. That must not change its value, and no secret may either.
func TestFindingsDependNeitherOnWhatIsDecodedNorOnSecrets(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	p, other, compared := related(t, "hunter2"), related(t, "swordfish42"), 0
	for range 150 {
		expression := randomExpression(random)
		rule := func(extra string) string {
			return fmt.Sprintf(`assert "a" {;address = "vpc.a";condition = [%[1]s, false][1];error_message = "${try(jsonencode(%[1]s), "error")}%s";}`, expression, extra)
		}
		governing, err := tryLoad(t, "", rule(""))
		if err != nil {
			continue // It reads what no instance has.
		}
		compared++
		got := reviewWith(t, governing, p, review.Facts{})
		if diff := cmp.Diff(got, reviewWith(t, governing, other, review.Facts{})); diff != "" {
			t.Errorf("%s: %s", expression, diff)
		}
		whole := reviewWith(t, load(t, rule(`${{ a = [resources("none")], b = self, c = resource, d = "" }.d}`)), p, review.Facts{})
		// With more decoded, try can meet a part that is unknown or hidden, and give up.
		givesUp := strings.Contains(expression, "try(") && strings.Contains(whole.Findings[0].Message, ": (")
		if got, want := got.Findings[0].Message, whole.Findings[0].Message; got != want && !givesUp {
			t.Errorf("%s\n got %s\nwant %s", expression, got, want)
		}
	}
	if compared < 90 {
		t.Errorf("only %d expressions were compared", compared)
	}
}

func TestIsKnownOfInstancesAsksOnlyWhetherTheListIsDecided(t *testing.T) {
	t.Parallel()
	p := planWith(t, emptyConfiguration, resource{address: "t.a", actions: "create", change: `"after": {}, "after_unknown": {"id": true}`})
	governing := load(t, `forbid "a" { error_message = "${isknown(resources("t")) ? resources("t")[0].address : "?"} is there" }`)
	wantFindings(t, reviewWith(t, governing, p, review.Facts{}), message, "t.a is there")
}

func TestAValueThatIsOnlyKnownIsNotShown(t *testing.T) {
	t.Parallel()
	got := judge(t, `forbid "a" { where = isknown(self.policy) && self.open }`, resource{address: "t.a", actions: "create", change: `"after": {"policy": "long", "open": true}`})
	if values := got.Findings[0].Values; len(values) != 1 || values[0].Expression != "self.open" {
		t.Errorf("got %v", values)
	}
}

func TestAnInstanceThatIsNotReadByNameIsWhole(t *testing.T) {
	t.Parallel()
	for _, size := range []string{
		`reverse(X)[1].after.size`,
		`X[0][lower("AFTER")].size`,
		`lookup(X[0], "after", null).size`,
		`[for name, side in X[0] : side.size if name == "after"][0]`,
		`{ for l in X : l.name => l }.a.after.size`,
		`concat([X]...)[0].after.size`,
		`flatten([X[0], X])[0].after.size`,
		`[X[0], X][1][0].after.size`,
		`(X[*].after)[0].size`,
		`(length(X[0]) > 10 ? 3 : 0)`,
	} {
		condition := strings.ReplaceAll(size, "X", `resources("log")`) + " == 3"
		governing := load(t, `assert "a" {;address = "vpc.a";condition = `+condition+`;}`)
		if got := reviewWith(t, governing, related(t, "hunter2"), review.Facts{}).Findings; got != nil {
			t.Errorf("%s: got %+v", size, got)
		}
	}
}
