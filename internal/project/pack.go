package project

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
)

// decodePacks adds the rules of each pack block to the file's own.
func (l *loader) decodePacks() error {
	schema := hclfile.Schema("source", "inputs", "except")
	for _, block := range l.blocks.OfType("pack") {
		args, dir := l.arguments(block, schema)
		var source string
		var except []string
		if !args.Read("source", "a string", &source) && !args.Diags.HasErrors() {
			args.Diags = append(args.Diags, hclfile.BlockProblem(block, "Missing source",
				`A pack needs a source, such as "builtin:aws".`))
		}
		args.Read("except", "a list of the names of rules", &except)
		inputs := policy.ReadInputs(args)
		if given := args.Attributes["inputs"]; given != nil {
			inputs.UseFiles = l.file.UsesFiles(given.Expr.(hclsyntax.Expression))
		}
		if !args.Diags.HasErrors() {
			// This is no diagnostic, whose snippet would show the credentials in a source.
			if err := l.addPack(block, args, source, dir, inputs, except); err != nil {
				return fmt.Errorf("%s: the pack %q cannot be used: %w", hclfile.Place(block.DefRange), block.Labels[0], err)
			}
		}
		l.diags = append(l.diags, args.Diags...)
		l.incomplete = l.incomplete || args.Diags.HasErrors()
	}
	return nil
}

func (l *loader) addPack(
	block *hcl.Block, args *hclfile.Arguments, source, dir string, inputs policy.Inputs, except []string,
) error {
	pack, err := policy.OpenPack(source, dir, l.project.Show)
	if err != nil {
		return err
	}
	rules, diags, err := pack.Decode(inputs, l.file.packFiles)
	if args.Diags = append(args.Diags, diags...); err != nil || diags.HasErrors() {
		return err
	}
	l.file.Packs, l.file.folders = append(l.file.Packs, pack), append(l.file.folders, pack.Dir)

	var names []string
	for _, rule := range rules {
		if names = append(names, rule.Name); slices.Contains(except, rule.Name) {
			continue
		}
		if i := slices.IndexFunc(l.file.Rules, func(own *policy.Rule) bool { return own.Name == rule.Name }); i >= 0 {
			args.Diags = append(args.Diags, hclfile.BlockProblem(block, "Duplicate rule",
				"The pack has a rule named %q, and another is declared %s. Rename that one, or add the name to except.",
				rule.Name, WhereDeclared(l.file.Rules[i])))
		}
		// Findings point into the repository, and patterns of roots start at the file that has the block.
		if rule.Roots.Source = block.DefRange; !pack.IsLocal {
			rule.Source = block.DefRange
		}
		l.file.Rules = append(l.file.Rules, rule)
	}
	for _, name := range except {
		if !slices.Contains(names, name) {
			args.Diags = append(args.Diags, hclfile.Problem(args.Attributes["except"].Expr.Range(), "Unknown rule",
				"The pack has no rule named %q.%s", name, suggest.Sentence(name, slices.Values(names))))
		}
	}
	return nil
}
