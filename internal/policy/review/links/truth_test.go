package links_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

var seed = flag.Uint64("seed", 1, "of the generated configuration")

func TestMain(m *testing.M) { tftest.Main(m) }

// planned is a saved plan, with its links as the source and as the JSON alone give them.
type planned struct {
	*plan.Plan
	tree        *config.Tree
	saved, json *links.Finder
	byAddress   map[string]*plan.Resource
}

// makePlan leaves the plan in the file tfplan.
func makePlan(t *testing.T, module *tftest.Module, flags ...string) planned {
	t.Helper()
	module.Want(0, append([]string{"plan", "-out=tfplan"}, flags...)...)
	p, err := plan.ParseOne([]byte(module.Want(0, "show", "-json", "tfplan").Stdout))
	if err != nil {
		t.Fatal(err)
	}
	tree, err := eval.LoadSaved(filepath.Join(module.Dir, "tfplan"), config.Root{Dir: module.Dir, Workspace: "default"})
	if err != nil || len(tree.Problems()) > 0 {
		t.Fatal(err, tree.Problems())
	}
	made := planned{Plan: p, tree: tree, saved: links.New(p, tree), json: links.New(p, nil), byAddress: map[string]*plan.Resource{}}
	for _, resource := range p.Resources {
		made.byAddress[resource.Address] = resource
	}
	return made
}

func addresses(resources []*plan.Resource) (all []string) {
	for _, resource := range resources {
		all = append(all, resource.Address)
	}
	slices.Sort(all)
	return all
}

var argumentOf = map[string]string{"terraform_data": "input", "tls_cert_request": "subject.street_address"}

// realLinks takes a plan that follows an apply, and returns for each user the instances whose ids stand in its argument.
func realLinks(t *testing.T, applied planned) map[string][]string {
	t.Helper()
	text := func(r *plan.Resource, name string) string {
		value, _ := r.Value(plan.After).GetAttr(name).UnmarkDeep()
		encoded, err := ctyjson.Marshal(value, cty.DynamicPseudoType)
		if err != nil {
			t.Fatalf("%s.%s: %v", r.Address, name, err)
		}
		return string(encoded)
	}
	ids := map[*plan.Resource]string{}
	for _, resource := range applied.Resources {
		if resource.Type == "terraform_data" {
			ids[resource] = resource.Value(plan.After).GetAttr("id").AsString()
		}
	}
	truth := map[string][]string{}
	for _, user := range applied.Resources {
		if !strings.HasPrefix(user.Name, "user") {
			continue
		}
		name, _, _ := strings.Cut(argumentOf[user.Type], ".")
		argument := text(user, name)
		var used []*plan.Resource
		for other, id := range ids {
			if strings.Contains(argument, id) {
				used = append(used, other)
			}
		}
		truth[user.Address] = addresses(used)
	}
	return truth
}

// compare fails for a link that is wrong, missing or extra, in either direction, and returns the share that is decided.
func compare(t *testing.T, name string, p planned, finder *links.Finder, truth map[string][]string) float64 {
	t.Helper()
	check := func(what string, got []*plan.Resource, undecided string, want []string) {
		certain := addresses(got)
		isExtra := func(address string) bool { return !slices.Contains(want, address) }
		if slices.ContainsFunc(certain, isExtra) || undecided == "" && !slices.Equal(certain, want) {
			t.Errorf("%s: %s\n got %v %s\nwant %v", name, what, certain, undecided, want)
		}
	}
	decided := 0
	users := map[[2]string][]string{}
	for _, address := range slices.Sorted(maps.Keys(truth)) {
		user := p.byAddress[address]
		got, undecided := finder.Uses(user, argumentOf[user.Type])
		check(address+" uses", got, undecided, truth[address])
		if undecided == "" {
			decided++
		} else if finder == p.saved && !strings.Contains(address, "undecidable") {
			t.Errorf("%s: %s", name, undecided)
		}
		for _, used := range truth[address] {
			users[[2]string{used, user.Type}] = append(users[[2]string{used, user.Type}], address)
		}
	}
	for _, used := range p.Resources {
		for userType, argument := range argumentOf {
			got, undecided := finder.UsedBy(used, userType, argument)
			check(used.Address+" is used by", got, undecided, users[[2]string{used.Address, userType}])
		}
	}
	t.Logf("%s: %d of %d arguments decided", name, decided, len(truth))
	return float64(decided) / float64(len(truth))
}

func TestAccLinksAgreeWithTheRealIDs(t *testing.T) {
	t.Parallel()
	module := tftest.NewModule(t, generate(*seed, 120))
	module.UseProviders(tftest.TLS)
	module.Want(0, "init")
	first := makePlan(t, module)
	module.Want(0, "apply", "tfplan")
	// Some ids are known in this plan, and the others wait for apply again.
	partial := makePlan(t, module, "-replace=terraform_data.counted[1]", `-replace=terraform_data.keyed["a"]`, "-replace=module.maker.terraform_data.own")
	if err := os.Rename(filepath.Join(module.Dir, "tfplan"), filepath.Join(module.Dir, "partial")); err != nil {
		t.Fatal(err)
	}
	unchanged := makePlan(t, module)
	module.Want(0, "apply", "partial")
	before, after := realLinks(t, unchanged), realLinks(t, makePlan(t, module))
	for _, test := range []struct {
		name  string
		plan  planned
		truth map[string][]string
	}{{"first plan", first, before}, {"unchanged", unchanged, before}, {"partly replaced", partial, after}} {
		if decided := compare(t, test.name, test.plan, test.plan.saved, test.truth); decided < 0.98 {
			t.Errorf("%s: only %.1f%% is decided", test.name, 100*decided)
		}
		compare(t, test.name+", JSON alone", test.plan, test.plan.json, test.truth)
	}
}
