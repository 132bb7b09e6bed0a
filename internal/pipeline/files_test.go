package pipeline

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func TestEachWayToReadAFileIsBound(t *testing.T) {
	t.Parallel()
	const atDestroy = "provisioner \"local-exec\" {\n when = destroy\n command = "
	resource := func(body string) string { return "resource \"terraform_data\" \"x\" {\n" + body + "\n}\n" }
	values := object{"id": "1", "input": "a"}
	deletion, replacement := change("delete", values, nil), change("create", values, values)
	replacement["resource_changes"].([]any)[0].(object)["change"].(object)["actions"] = []string{"delete", "create"}
	keyedDeletion := change("delete", values, nil)
	keyedDeletion["resource_changes"].([]any)[0].(object)["address"] = `terraform_data.x["a"]`
	created := change("create", nil, values)

	for name, test := range map[string]struct {
		config      string
		plan        object
		bound, free string
	}{
		"a deletion":    {resource("count = 0\ninput = file(\"d/b.sh\")\n" + atDestroy + "file(\"d/a.sh\")\n}"), deletion, "d/a.sh", "d/b.sh"},
		"a replacement": {resource(atDestroy + "file(\"d/a.sh\")\n}"), replacement, "d/a.sh", "d/b.sh"},
		"a creation":    {resource("input = file(\"d/b.sh\")\n" + atDestroy + "file(\"d/a.sh\")\n}"), created, "d/b.sh", "d/a.sh"},
		"self":          {resource(atDestroy + "file(\"d/${self.input}.sh\")\n}"), deletion, "d/a.sh", "d/b.sh"},
		"a former key":  {resource("for_each = {}\n" + atDestroy + "file(\"d/${each.key}.sh\")\n}"), keyedDeletion, "d/a.sh", "d/b.sh"},
		"a removed block": {
			"removed {\nfrom = terraform_data.x\n" + atDestroy + "file(\"d/a.sh\")\n}\n}", deletion, "d/a.sh", "d/b.sh",
		},
		"a fileset":           {resource(`input = fileset("d", "*.sh")`), created, "d/new.sh", "d/below/new.sh"},
		"a fileset of all":    {resource(`input = fileset(path.module, "**")`), created, "new", "terraform.tfstate"},
		"a partly known path": {resource(`input = file("d/${timestamp()}.sh")`), created, "d/b.sh", "d/notes.txt"},
		"an uploaded folder":  {resource("provisioner \"file\" {\n source = \"d/\"\n}"), created, "d/below/new", "other"},
		"uploaded scripts":    {resource("provisioner \"remote-exec\" {\n scripts = [\"d/a.sh\"]\n}"), created, "d/a.sh", "d/b.sh"},
		"an ephemeral resource": {
			"ephemeral \"e\" \"e\" { a = file(\"d/a.sh\") }\n" + resource("input = ephemeral.e.e.b"), created, "d/a.sh", "d/b.sh",
		},
	} {
		for edited, want := range map[string]result.RootStatus{test.bound: result.Outdated, test.free: result.Applied} {
			t.Run(name+", "+edited, func(t *testing.T) {
				t.Parallel()
				p := newFakeProject(t)
				write := func(name, text string) {
					p.check(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o700))
					p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
				}
				write("d/a.sh", "reviewed")
				write("d/b.sh", "reviewed")
				p.tree = p.read(test.config)
				p.add(plans(test.plan)).Policy.Rules = nil
				p.want("plan", result.Changed)
				write(edited, "edited")
				p.want("apply", want)
			})
		}
	}
}
