package project

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
)

// checkRuleNames keeps a file from taking the name of a higher file's rule, and from waiving that rule.
func (l *loader) checkRuleNames() error {
	waivable := map[string]bool{}
	for _, name := range rules.BuiltInRules() {
		waivable[name] = true
	}
	for _, rule := range l.file.Rules {
		waivable[rule.Name] = true
		if higher := l.file.Above.ruleNamed(rule.Name); higher != nil {
			l.diags = append(l.diags, hclfile.Problem(rule.Source, "Duplicate rule",
				"A rule named %q is already declared %s. Rename this one.", rule.Name, Origin(higher)))
		}
	}

	searched := false
	for _, waiver := range l.file.Waivers {
		if waivable[waiver.Rule] {
			continue
		}
		if higher := l.file.Above.ruleNamed(waiver.Rule); higher != nil {
			l.diags = append(l.diags, hclfile.Problem(waiver.Source, "Waiver of a higher rule",
				"The rule %q is declared %s, above this file. Move the waiver there, or to a file above that.", waiver.Rule, Origin(higher)))
			continue
		}
		if !searched && !l.diags.HasErrors() {
			searched = true
			if err := l.addLowerRules(waivable); err != nil {
				return err
			}
		}
		if !waivable[waiver.Rule] {
			hint := ""
			if len(l.diags) < hclfile.MaxShownProblems {
				hint = suggest.Sentence(waiver.Rule, maps.Keys(waivable))
			}
			l.diags = append(l.diags, hclfile.Problem(waiver.Source, "Waiver of an unknown rule", "No rule is named %q.%s", waiver.Rule, hint))
		}
	}
	return nil
}

func (l *loader) addLowerRules(names map[string]bool) error {
	for _, dir := range l.project.FoldersWithFiles(l.file.Dir) {
		file, err := l.project.nearestFile(dir)
		if err != nil {
			return err
		}
		for _, rule := range file.Rules {
			names[rule.Name] = true
		}
	}
	return nil
}

// refuseIdleLocals refuses a local value that is meant for an included file, which a higher file has read with its own.
func (l *loader) refuseIdleLocals() {
	own := hcl.Attributes{}
	for _, block := range l.blocks.OfType("locals") {
		attributes, _ := block.Body.JustAttributes()
		maps.Copy(own, attributes)
	}
	for _, included := range l.readAbove {
		for _, block := range included.Body.(*hclsyntax.Body).Blocks {
			for _, name := range localsUsedIn(block) {
				if local := own[name]; local != nil {
					delete(own, name)
					l.diags = append(l.diags, hclfile.Problem(local.NameRange, "Local value without effect",
						"A higher file includes %s too, so its rules use that file's local.%s. Write a rule of your own for this folder, or include the file only here.",
						block.TypeRange.Filename, name))
				}
			}
		}
	}
}

// Origin says where a rule is declared, in words that follow "declared".
func Origin(rule *rules.Rule) string {
	if rule.Source.Filename == "" {
		return "by a flag"
	}
	return "at " + hclfile.Place(rule.Source)
}
