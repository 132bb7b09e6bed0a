package roots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
)

// declaredRule is a rule with the file that declares it.
type declaredRule struct {
	*rules.Rule
	file *project.File
}

// setPolicies refuses rules that may not apply to the roots as they are meant to.
func (c *catalog) setPolicies(roots []*Root) error {
	for _, root := range roots {
		if err := c.setPolicy(root); err != nil {
			return err
		}
	}
	return cmp.Or(c.checkPatterns(c.filesOf(roots)), refuseWaiversWithoutRoots(roots))
}

// setPolicy gives a root the rules and waivers of the files that govern it.
func (c *catalog) setPolicy(root *Root) error {
	root.Policy = rules.Policy{}
	byName := map[string][]declaredRule{}
	for _, file := range root.files {
		for _, rule := range file.Rules {
			// Files that are not above one another can include the same file, or use the same name.
			declared, applies := declaredRule{rule, file}, c.selects(rule.Roots, file, root)
			others := byName[rule.Name]
			byName[rule.Name] = append(others, declared)
			if others != nil && (others[0].Source != rule.Source || others[0].file.Fingerprint(rule.Source) != file.Fingerprint(rule.Source) ||
				applies != c.selects(others[0].Roots, others[0].file, root)) {
				return fmt.Errorf("two rules named %q govern the root %s: one is declared %s for %s, and one %s for %s\n"+
					"Rename one. If they are one rule that is included twice, with other local values or roots, include it only once for this root",
					rule.Name, root.Name, project.Origin(others[0].Rule), c.Show(others[0].file.Dir), project.Origin(rule), c.Show(file.Dir))
			} else if others != nil {
				continue
			}
			if applies {
				root.Policy.Rules = append(root.Policy.Rules, rule)
			} else if err := c.refuseDoubtfulMiss(declared, root); err != nil {
				return err
			} else {
				root.Policy.OtherRootsRules = append(root.Policy.OtherRootsRules, rule)
			}
		}
	}

	for _, file := range root.files {
		mayExcuse := func(name string) bool {
			return !slices.ContainsFunc(byName[name], func(rule declaredRule) bool { return !file.IsAtOrAbove(rule.file) })
		}
		if err := c.addBaseline(root, file, mayExcuse); err != nil {
			return err
		}
		for _, waiver := range file.Waivers {
			switch {
			case !mayExcuse(waiver.Rule):
			case c.selects(waiver.Roots, file, root):
				root.Policy.Waivers = append(root.Policy.Waivers, waiver)
			case root.Name == "":
				root.Policy.NamedRootsWaivers = append(root.Policy.NamedRootsWaivers, waiver)
			}
		}
	}
	return nil
}

func (c *catalog) selects(selector rules.RootSelector, file *project.File, root *Root) bool {
	if selector.Patterns == nil || slices.Contains(selector.Patterns, "*") {
		return true
	}
	return root.Name != "" && slices.ContainsFunc(c.patterns.patternsOf(selector, file), func(p rootsPattern) bool { return c.patterns.matches(p, root) })
}

// refuseDoubtfulMiss is given a rule for other roots, and refuses to pass over it if it may be meant for this one.
func (c *catalog) refuseDoubtfulMiss(rule declaredRule, root *Root) error {
	if root.Name == "" {
		return fmt.Errorf("the rule %q at %s is only for some roots, and neither the plan nor its folder says which root it is of\nName it with --root NAME",
			rule.Name, hclfile.Place(rule.Source))
	}
	for _, pattern := range c.patterns.patternsOf(rule.Roots, rule.file) {
		if c.patterns.nearlyMatches(pattern, root) {
			return fmt.Errorf("the rule %q at %s is for the roots %q, and would not apply to %q\nSpell the name in the same way in both, such as %q",
				rule.Name, hclfile.Place(rule.Source), pattern.Pattern, root.Name, append(c.patterns.namesOf(root, pattern), root.Name)[0])
		}
	}
	return nil
}

// checkPatterns reports each pattern in the files that can match no root, of this run or of any other.
func (c *catalog) checkPatterns(files []*project.File) error {
	hasRootBlocks := slices.ContainsFunc(files, func(file *project.File) bool { return len(file.Roots) > 0 })
	for _, file := range files {
		var selectors []rules.RootSelector
		for _, rule := range file.Rules {
			selectors = append(selectors, rule.Roots)
		}
		// A waiver that misses its root lets nothing through, and a partial checkout may lack that root's folder.
		for _, waiver := range file.Waivers {
			if hasRootBlocks {
				selectors = append(selectors, waiver.Roots)
			}
		}
		var diags hcl.Diagnostics
		for _, selector := range selectors {
			for _, pattern := range c.patterns.patternsOf(selector, file) {
				if !c.canMatch(pattern) {
					diags = append(diags, hclfile.Problem(selector.Source, "Unknown root", "No root matches %q.%s", pattern.Pattern, c.suggestRoot(pattern.Pattern)))
				}
			}
		}
		if err := file.Error(diags...); err != nil {
			return err
		}
	}
	return nil
}

func (c *catalog) canMatch(pattern rootsPattern) bool {
	if slices.ContainsFunc(c.all, func(root *Root) bool { return c.patterns.matches(pattern, root) }) || len(c.patterns.foldersOf(pattern)) > 0 {
		return true
	}
	// A lower file may declare the root. If that file has a mistake, the pattern is reported instead.
	files, _ := c.FilesWithRoots(pattern.file.Dir)
	return slices.ContainsFunc(files, func(file *project.File) bool {
		return pattern.file.IsAtOrAbove(file) && slices.ContainsFunc(file.Roots, func(root *project.Root) bool { return pattern.Match(root.Name) })
	})
}

func (c *catalog) suggestRoot(pattern hclfile.Pattern) string {
	names := Names(c.all)
	if instances := pattern + "/*"; slices.ContainsFunc(names, instances.Match) {
		return fmt.Sprintf(" Did you mean %q?", instances)
	}
	if hint := suggest.Sentence(string(pattern), slices.Values(names)); hint != "" || len(names) == 0 {
		return hint
	}
	return fmt.Sprintf(" A pattern matches the name of a root, such as %q, or its path from this file.", names[0])
}

// refuseWaiversWithoutRoots refuses one in a file that governs several of the roots, which may use the same addresses.
func refuseWaiversWithoutRoots(roots []*Root) error {
	governed := map[*project.File]int{}
	for _, root := range roots {
		for _, file := range root.files {
			if governed[file]++; governed[file] != 2 {
				continue
			}
			var diags hcl.Diagnostics
			for _, waiver := range file.Waivers {
				if waiver.Roots.Patterns == nil {
					diags = append(diags, hclfile.Problem(waiver.Source, "Waiver without roots",
						`This run has several roots, which may use the same addresses. Say where the waiver applies, with roots = ["NAME"] or roots = ["*"].`))
				}
			}
			if err := file.Error(diags...); err != nil {
				return err
			}
		}
	}
	return nil
}

// filesOf returns those that govern the current directory or any of the roots, each once.
func (c *catalog) filesOf(roots []*Root) []*project.File {
	files := slices.Clone(c.Current)
	seen := map[*project.File]bool{}
	for _, root := range roots {
		for _, file := range root.files[len(c.Current):] {
			if !seen[file] {
				seen[file] = true
				files = append(files, file)
			}
		}
	}
	return files
}
