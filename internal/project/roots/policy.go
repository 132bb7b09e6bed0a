package roots

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/baseline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// policies decides which rules, waivers and baselines apply to a root. It rejects a run in which a rule might be
// skipped by mistake.
type policies struct {
	project  *project.Project
	catalog  *catalog
	patterns *patternMatcher
	// baselines holds each that was read, by its path.
	baselines once.Map[string, *baseline.Baseline]
}

// declaredRule is a rule with the file that declares it.
type declaredRule struct {
	rule *policy.Rule
	file *project.File
}

// assignAll gives each root its policy, and checks the patterns of their files.
func (p *policies) assignAll(roots []*Root) error {
	for _, root := range roots {
		if err := p.assign(root); err != nil {
			return err
		}
	}
	return p.checkPatterns(p.catalog.filesOf(roots))
}

// assign gives a root the rules, waivers and baselines of the files that govern it.
func (p *policies) assign(root *Root) error {
	root.Policy = policy.Policy{}
	byName := map[string][]declaredRule{}
	for _, file := range root.files {
		for _, rule := range file.Rules {
			declared := declaredRule{rule, file}
			byName[rule.Name] = append(byName[rule.Name], declared)
			var err error
			switch namesakes := byName[rule.Name]; {
			case len(namesakes) > 1:
				err = p.checkSameRule(namesakes[0], declared, root)
			case p.selects(rule.Roots, file, root):
				root.Policy.Rules = append(root.Policy.Rules, rule)
			default:
				err = p.checkRootPatternTypo(declared, root)
				root.Policy.OtherRootsRules = append(root.Policy.OtherRootsRules, rule)
			}
			if err != nil {
				return err
			}
		}
	}

	for _, file := range root.files {
		// A file cannot excuse a root from the rule of a higher file.
		mayExcuse := func(name string) bool {
			isHigher := func(rule declaredRule) bool { return !file.IsAtOrAbove(rule.file) }
			return !slices.ContainsFunc(byName[name], isHigher)
		}
		if err := p.addBaseline(root, file, mayExcuse); err != nil {
			return err
		}
		for _, waiver := range file.Waivers {
			switch {
			case !mayExcuse(waiver.Rule):
			case p.selects(waiver.Roots, file, root):
				root.Policy.Waivers = append(root.Policy.Waivers, waiver)
			case root.Name == "":
				root.Policy.NamedRootsWaivers = append(root.Policy.NamedRootsWaivers, waiver)
			}
		}
	}
	return nil
}

// checkSameRule rejects two rules of one name, unless they are one rule that means the same for this root.
// Files that are not above one another can include the same file, or use the same name.
func (p *policies) checkSameRule(first, second declaredRule, root *Root) error {
	if first.rule.Fingerprint() == second.rule.Fingerprint() &&
		p.selects(first.rule.Roots, first.file, root) == p.selects(second.rule.Roots, second.file, root) {
		return nil
	}
	return fmt.Errorf("two rules named %q govern the root %s: one is declared %s for %s, and one %s for %s\n"+
		"Rename one. If they are one rule that is included twice, with other local values or roots, "+
		"include it only once for this root",
		first.rule.Name, root.Name,
		project.WhereDeclared(first.rule), p.project.Show(first.file.Dir),
		project.WhereDeclared(second.rule), p.project.Show(second.file.Dir))
}

// selects reports whether the roots argument of a rule or a waiver covers a root.
func (p *policies) selects(selector policy.RootSelector, file *project.File, root *Root) bool {
	if selector.Patterns == nil || slices.Contains(selector.Patterns, "*") {
		return true
	}
	patterns := p.patterns.patternsOf(selector, file)
	return root.Name != "" && slices.ContainsFunc(patterns, func(pattern rootsPattern) bool {
		return p.patterns.matches(pattern, root)
	})
}

// checkRootPatternTypo takes a rule that does not select a root, and rejects it if it may be meant to.
func (p *policies) checkRootPatternTypo(declared declaredRule, root *Root) error {
	rule := declared.rule
	if root.Name == "" {
		return fmt.Errorf("the rule %q at %s is only for some roots, "+
			"and neither the plan nor its folder says which root it is of\nName it with --root NAME",
			rule.Name, hclfile.Place(rule.Source))
	}
	for _, pattern := range p.patterns.patternsOf(rule.Roots, declared.file) {
		if p.patterns.isLikelyTypo(pattern, root) {
			example := append(p.patterns.namesOf(root, pattern), root.Name)[0]
			return fmt.Errorf("the rule %q at %s is for the roots %q, and would not apply to %q\n"+
				"Spell the name in the same way in both, such as %q",
				rule.Name, hclfile.Place(rule.Source), pattern.text, root.Name, example)
		}
	}
	return nil
}

// checkPatterns reports each pattern in the files that can match no root, of this run or of any other.
func (p *policies) checkPatterns(files []*project.File) error {
	hasRootBlocks := slices.ContainsFunc(files, func(file *project.File) bool { return len(file.Roots) > 0 })
	for _, file := range files {
		var selectors []policy.RootSelector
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
			for _, pattern := range p.patterns.patternsOf(selector, file) {
				if !p.canMatch(pattern) {
					diags = append(diags, p.unknownRoot(selector, pattern))
				}
			}
		}
		if err := file.Error(diags...); err != nil {
			return err
		}
	}
	return nil
}

func (p *policies) unknownRoot(selector policy.RootSelector, pattern rootsPattern) *hcl.Diagnostic {
	advice := ""
	if len(p.catalog.all) > 0 {
		advice = fmt.Sprintf(" A pattern matches the name of a root, such as %q, or its path from this file.",
			p.catalog.all[0].Name)
	}
	return hclfile.Problem(selector.Source, "Unknown root", "No root matches %q.%s", pattern.text, advice)
}

func (p *policies) canMatch(pattern rootsPattern) bool {
	matches := func(root *Root) bool { return p.patterns.matches(pattern, root) }
	if slices.ContainsFunc(p.catalog.all, matches) || len(p.patterns.foldersOf(pattern)) > 0 {
		return true
	}
	// A lower file may declare the root. If that file has a mistake, the pattern is reported instead.
	files, _ := p.project.FilesWithRoots(pattern.file.Dir)
	matchesName := func(root *project.RootDeclaration) bool { return pattern.text.Match(root.Name) }
	return slices.ContainsFunc(files, func(file *project.File) bool {
		return pattern.file.IsAtOrAbove(file) && slices.ContainsFunc(file.Roots, matchesName)
	})
}

// addBaseline gives a root the baseline of a file that governs it, if the file has one.
func (p *policies) addBaseline(root *Root, file *project.File, mayExcuse func(rule string) bool) error {
	if file.Baseline == "" {
		return nil
	}
	read, err := p.baselines.Try(file.Baseline, func() (*baseline.Baseline, error) {
		return baseline.Read(file.Baseline, p.project.Show(file.Baseline))
	})
	if err != nil {
		return err
	}
	name := p.nameInBaseline(root, filepath.Dir(file.Baseline))
	use := baseline.Use{Baseline: read, Root: name, Workspace: root.Workspace, Excuses: mayExcuse}
	root.Policy.Baselines = append(root.Policy.Baselines, use)
	return nil
}

// nameInBaseline returns a name for the root that is the same from every directory, unlike that of an undeclared root.
// A plan of no known root is taken to be of the current directory.
func (p *policies) nameInBaseline(root *Root, baselineDir string) string {
	switch {
	case root.Name == "":
		return project.Relative(baselineDir, p.project.Dir)
	case root.IsDeclared() || root.Dir == "":
		return root.Name
	}
	return project.Relative(baselineDir, root.Dir)
}

// fingerprints identifies the rules, the waivers and the baselines of a root.
func (p *policies) fingerprints(root *Root) (fingerprints []string) {
	applies := map[any]bool{}
	for _, rule := range root.Policy.Rules {
		applies[rule] = true
	}
	for _, waiver := range root.Policy.Waivers {
		applies[waiver] = true
	}
	for _, file := range root.files {
		for _, rule := range file.Rules {
			if applies[rule] {
				fingerprints = append(fingerprints, rule.Fingerprint())
			}
		}
		for _, waiver := range file.Waivers {
			if applies[waiver] {
				fingerprints = append(fingerprints, waiver.Fingerprint())
			}
		}
		if file.Baseline != "" {
			fingerprints = append(fingerprints, project.Relative(p.project.Dir, file.Baseline))
		}
	}
	slices.Sort(fingerprints)
	return fingerprints
}

// warning returns a built-in rule's finding about a folder or a root. The waivers of the files in and above the
// current directory are applied to it.
func (p *policies) warning(rule, name, message string) result.Finding {
	finding := result.Finding{Rule: rule, Status: result.Fail, Severity: gate.Warning, Address: name, Message: message}
	var own policy.Policy
	for _, file := range p.project.Current {
		for _, waiver := range file.Waivers {
			if waiver.Roots.Patterns.Select(name) {
				own.Waivers = append(own.Waivers, waiver)
			}
		}
	}
	own.Waive(&finding, time.Now())
	return finding
}
