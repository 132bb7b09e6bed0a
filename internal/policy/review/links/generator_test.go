package links_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
)

// targets declares the instances whose ids the generated expressions route. Every list and map has three elements.
const targets = `
variable "yes" { default = true }
variable "pick" { type = number }
variable "keys" { type = set(string) }

resource "terraform_data" "one" {}
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "only" { count = var.yes ? 1 : 0 }
resource "terraform_data" "counted" {
  count            = 3
  triggers_replace = { position = count.index }
}
resource "terraform_data" "keyed" {
  for_each         = var.keys
  triggers_replace = { name = each.key }
}
resource "terraform_data" "odd" { for_each = toset(["a.b", "q\"[0]", "$${x} é"]) }

module "maker" { source = "./maker" }
module "makers" {
  source   = "./maker"
  for_each = var.keys
}
module "numbered" {
  source = "./maker"
  count  = 3
}
resource "tls_private_key" "key" { algorithm = "ED25519" }
`

var targetModules = map[string]string{
	"terraform.tfvars": "pick = 1\nkeys = [\"c\", \"a\", \"b\"]\n",
	"maker/main.tf": `
resource "terraform_data" "own" {}
module "inner" { source = "./inner" }
output "id" { value = terraform_data.own.id }
output "whole" { value = terraform_data.own }
output "ids" { value = module.inner.all[*].id }`,
	"maker/inner/main.tf.json": `{
  "resource": {"terraform_data": {"all": {"count": 3}}},
  "output": {"all": {"value": "${terraform_data.all}"}}
}`,
	"relay/main.tf": `
variable "settings" {
  type = object({ main = string, spare = optional(string), position = optional(number, 2), list = optional(list(string), []) })
}
output "main" { value = var.settings.main }
output "preferred" { value = var.settings.spare != null ? var.settings.spare : var.settings.main }
output "chosen" { value = try(var.settings.list[var.settings.position], var.settings.main) }`,
	"user/main.tf": `
variable "ids" { type = map(string) }
variable "all" { type = set(string) }
resource "terraform_data" "user_each" {
  for_each = var.ids
  input    = each.value
}
resource "terraform_data" "user_all" { input = var.all }`,
}

// generator writes expressions of which it knows the shape, so that none fails.
type generator struct {
	*rand.Rand
	declarations strings.Builder
	names        int
	// ids, positions and keys hold what the enclosing block and loops offer beside constants.
	ids, positions, keys []string
}

func (g *generator) choose(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// expand fills in a form, where ID is one id, LIST a list of three, MAP a map with the keys a, b and c,
// POS a position in such a list, KEY such a key, and FLAG a condition.
func (g *generator) expand(form string, depth int) string {
	for _, hole := range []struct {
		name string
		fill func(int) string
	}{{"ID", g.id}, {"LIST", g.list}, {"MAP", g.mapping}, {"POS", g.position}, {"KEY", g.key}, {"FLAG", g.flag}} {
		for strings.Contains(form, hole.name) {
			form = strings.Replace(form, hole.name, hole.fill(depth-1), 1)
		}
	}
	return form
}

func (g *generator) position(int) string {
	return g.choose(append([]string{"0", "2", "var.pick", "((var.pick + 4) % 3)", `index(["x", "y"], "y")`, "length(terraform_data.only)"}, g.positions...)...)
}

func (g *generator) key(int) string {
	return g.choose(append([]string{`"a"`, `"c"`, `lower("B")`, `sort(var.keys)[var.pick]`, `(terraform_data.keyed["c"].triggers_replace.name == "c" ? "b" : "a")`}, g.keys...)...)
}

func (g *generator) flag(depth int) string {
	return g.expand(g.choose("var.yes", "!var.yes", "POS > 0", `KEY == "a"`, `contains(["a", "b"], KEY) && var.yes`,
		"terraform_data.one.id != null", "can(terraform_data.none[0].id)", `terraform.workspace == "default"`), depth)
}

func (g *generator) id(depth int) string {
	if len(g.ids) > 0 && g.IntN(3) == 0 {
		return g.choose(g.ids...)
	}
	if depth <= 0 {
		return g.expand(g.choose(
			"terraform_data.one.id", "terraform_data.counted[POS].id", "terraform_data.keyed[KEY].id", "one(terraform_data.only[*].id)",
			"module.maker.id", "module.makers[KEY].id", "module.numbered[POS].whole.id", "values(terraform_data.odd)[POS].id",
		), depth)
	}
	switch g.IntN(10) {
	case 0:
		return g.local("ID", depth)
	case 1:
		name := g.name("relay")
		settings := g.outside(g.choose("{ main = ID, dropped = ID }", "{ main = ID, spare = ID }", "{ main = ID, list = LIST }", "{ main = ID, list = LIST, position = POS }"), depth)
		fmt.Fprintf(&g.declarations, "module %q {\n source = \"./relay\"\n settings = %s\n}\n", name, settings)
		return "module." + name + "." + g.choose("main", "preferred", "chosen")
	}
	return g.expand(g.choose(
		"LIST[POS]", "MAP[KEY]", "MAP.b", "element(LIST, POS + 4)", "lookup(MAP, KEY, ID)", `lookup(MAP, "z", ID)`, "(FLAG ? ID : ID)",
		"try(terraform_data.none[0].id, ID)", "try(ID, ID)", "coalesce(one(terraform_data.none[*].id), ID)", `coalesce("", ID, ID)`,
		`"${ID}"`, `format("%s", ID)`, "tostring(ID)", `join("", concat(terraform_data.none[*].id, [ID]))`, "{ x = ID, y = ID }.y",
		"one(slice(LIST, 1, 2))", "chunklist(LIST, 2)[1][0]", "setproduct(LIST, LIST)[5][1]", `"%{if FLAG}${ID}%{else}${ID}%{endif}"`,
		"one([for r in terraform_data.counted : r.id if r.triggers_replace.position == POS])", "one(toset([ID]))",
	), depth)
}

func (g *generator) list(depth int) string {
	if depth <= 0 {
		return g.expand(g.choose(
			"(terraform_data.counted[*].id)", "(terraform_data.counted.*.id)", "(values(terraform_data.keyed)[*].id)", "module.makers[KEY].ids",
			"(module.numbered[*].id)", "[for m in module.makers : m.id]", "[for k in var.keys : terraform_data.keyed[k].id]",
		), depth)
	}
	switch g.IntN(8) {
	case 0:
		return g.local("LIST", depth)
	case 1:
		i, v := g.name("i"), g.name("v")
		return fmt.Sprintf("[for %s, %s in %s : %s]", i, v, g.list(depth-1), g.inside(v, i, "", "ID", depth))
	}
	return g.expand(g.choose(
		"[ID, ID, ID]", "reverse(LIST)", "values(MAP)", "tolist(LIST)", "(FLAG ? LIST : LIST)", "slice(concat(LIST, LIST), 2, 5)",
		"flatten([[ID], [[ID, ID]], []])", `compact([ID, "", ID, null, ID])`, "coalescelist(terraform_data.none[*].id, LIST)",
		"([{ id = ID }, { id = ID }, terraform_data.one][*].id)", `formatlist("%s", LIST)`, "{ for v in LIST : \"all\" => v... }.all",
	), depth)
}

func (g *generator) mapping(depth int) string {
	if depth <= 0 {
		return g.choose("{ for k, r in terraform_data.keyed : k => r.id }", "{ for k, m in module.makers : k => m.ids[1] }")
	}
	switch g.IntN(6) {
	case 0:
		return g.local("MAP", depth)
	case 1:
		k, v := g.name("k"), g.name("v")
		return fmt.Sprintf("{ for %s, %s in %s : %[1]s => %[4]s }", k, v, g.mapping(depth-1), g.inside(v, "", k, "ID", depth))
	}
	return g.expand(g.choose("{ a = ID, b = ID, c = ID }", "merge(MAP, { (KEY) = ID })", `zipmap(["b", "c", "a"], LIST)`, "tomap(MAP)", "(FLAG ? MAP : MAP)"), depth)
}

// inside expands a form where further names, those that are not empty, stand for an id, a position and a key.
func (g *generator) inside(id, position, key, form string, depth int) string {
	defer func(ids, positions, keys []string) { g.ids, g.positions, g.keys = ids, positions, keys }(g.ids, g.positions, g.keys)
	add := func(names []string, name string) []string {
		if name == "" {
			return names
		}
		return append([]string{name, name, name}, names...)
	}
	g.ids, g.positions, g.keys = add(g.ids, id), add(g.positions, position), add(g.keys, key)
	return g.expand(form, depth)
}

// outside expands a form for the top of the module.
func (g *generator) outside(form string, depth int) string {
	defer func(ids, positions, keys []string) { g.ids, g.positions, g.keys = ids, positions, keys }(g.ids, g.positions, g.keys)
	g.ids, g.positions, g.keys = nil, nil, nil
	return g.expand(form, depth)
}

func (g *generator) local(form string, depth int) string {
	name, expression := g.name("local"), g.outside(form, depth)
	fmt.Fprintf(&g.declarations, "locals {\n %s = %s\n}\n", name, expression)
	return "local." + name
}

// argument returns a form of any shape. Terraform refuses a tuple that turns out a list at apply, so each has one type.
func (g *generator) argument(undecidable bool) string {
	if undecidable {
		return g.choose(`(substr(terraform_data.one.id, 0, 1) == "a" ? ID : ID)`,
			"lower(ID)", "sort(LIST)[0]", "tolist(toset(LIST))[0]", `split(",", join(",", LIST))[1]`, `[for v in LIST : v if can(regex("^[0-7]", v))]`)
	}
	return g.choose("ID", "ID", "ID", "ID", "tolist(LIST)", "tomap(MAP)", "toset(LIST)", "distinct(LIST)", "sort(LIST)", "setunion(LIST, [ID])", "toset([for pair in setproduct(var.keys, LIST) : pair[1]])",
		`"${ID}/*"`,
		`jsonencode({ Resource = LIST })`, `join(",", LIST)`, "tolist([for i, v in LIST : v if i != POS])", "{ (ID) = 1 }", "(FLAG ? ID : null)", `"constant"`)
}

// knownKeys is a map for for_each. Terraform gives up on some maps whose keys we can tell.
const knownKeys = "{ for name in var.keys : name => (MAP)[name] }"

// user writes a block whose instances use ids. The name of each resource that does starts with "user".
// One in fifty depends on what the ids turn out to be.
func (g *generator) user() {
	const depth = 3
	name, undecidable := g.name("user"), g.IntN(50) == 0
	if undecidable {
		name += "_undecidable"
	}
	var block string
	switch g.IntN(12) {
	case 0, 1:
		block = fmt.Sprintf("resource \"terraform_data\" %q {\n count = 3\n input = %s\n}", name, g.inside("", "count.index", "", g.argument(undecidable), depth))
	case 2, 3:
		block = fmt.Sprintf("resource \"terraform_data\" %q {\n for_each = %s\n input = %s\n}", name, g.expand(knownKeys, depth), g.inside("each.value", "", "each.key", g.argument(undecidable), depth))
	case 4:
		block = fmt.Sprintf("resource \"terraform_data\" %q {\n for_each = terraform_data.keyed\n input = %s\n}", name, g.inside("each.value.id", "", "each.key", g.argument(undecidable), depth))
	case 5:
		block = fmt.Sprintf("module %q {\n source = \"./user\"\n count = 2\n%s\n}", name, g.inside("", "count.index", "", " ids = "+knownKeys+"\n all = LIST", depth-1))
	case 6, 7:
		block = fmt.Sprintf(`resource "tls_cert_request" %q {
  private_key_pem = tls_private_key.key.private_key_pem
  dynamic "subject" {
    for_each = %s
    iterator = item
    content { street_address = %s }
  }
}`, name, g.expand(g.choose("{ (KEY) = ID }", `{ for k, v in MAP : k => v if k == KEY }`, `(FLAG ? { a = ID } : {})`), depth-1),
			g.inside("item.value", "", "item.key", g.choose("[ID]", "LIST"), depth))
	default:
		block = fmt.Sprintf("resource \"terraform_data\" %q {\n input = %s\n}", name, g.expand(g.argument(undecidable), depth+1))
	}
	g.declarations.WriteString(block + "\n")
}

// generate returns the files of a configuration with that many blocks that use ids.
func generate(seed uint64, users int) map[string]string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range users {
		g.user()
	}
	files := map[string]string{"targets.tf": targets, "users.tf": g.declarations.String()}
	maps.Copy(files, targetModules)
	return files
}
