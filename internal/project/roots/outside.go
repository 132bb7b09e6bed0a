package roots

import (
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// policiesOutside holds the waivers that may have a use in a root outside the run, so that none is called unused.
func (c *catalog) policiesOutside(run []*Root) []rules.Policy {
	files := c.filesOf(run)
	if !slices.ContainsFunc(files, func(file *project.File) bool { return file.Waivers != nil }) {
		return nil
	}
	others := c.rootsOutside(run)
	// The plan of a root without a folder says nothing of which other roots there are.
	othersUnknown := len(c.all) == 0
	var policy rules.Policy
	for _, file := range files {
		for _, waiver := range file.Waivers {
			coversOther := slices.ContainsFunc(others, func(other *Root) bool {
				return (slices.Contains(c.Current, file) || project.Contains(file.Dir, other.Dir)) && c.selects(waiver.Roots, file, other)
			})
			namesOther := slices.ContainsFunc(waiver.Roots.Patterns, func(pattern hclfile.Pattern) bool { return !slices.Contains(Names(run), string(pattern)) })
			if coversOther || othersUnknown && namesOther {
				policy.Waivers = append(policy.Waivers, waiver)
			}
		}
	}
	return []rules.Policy{policy}
}

// rootsOutside returns the known roots that are not in the run. Where roots are neither declared nor discovered,
// any folder with configuration files may be one, unless the run calls it as a module.
func (c *catalog) rootsOutside(run []*Root) []*Root {
	inRun := map[string]bool{}
	for _, root := range run {
		inRun[root.Name] = true
	}
	others := slices.DeleteFunc(slices.Clone(c.all), func(root *Root) bool { return inRun[root.Name] })
	if c.discovered == c.Base() || slices.ContainsFunc(run, (*Root).IsDeclared) && c.Current[0].Discovery == nil {
		return others
	}
	called := map[string]bool{}
	for _, root := range run {
		called[root.Dir] = true
		if tree, err := c.loader.Tree(config.Root{Dir: root.Dir, Product: config.OpenTofu}); err == nil {
			for node := range tree.All() {
				if node.Module != nil {
					called[node.Module.Dir] = true
				}
			}
		}
	}
	for _, folder := range c.patterns.spellingsBelow(c.Base()) {
		if !called[folder.dir] && c.byDir[folder.dir] == nil {
			others = append(others, &Root{Name: project.Relative(c.Base(), folder.dir), Settings: project.Settings{Dir: folder.dir}})
		}
	}
	return others
}
