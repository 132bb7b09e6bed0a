package roots

import (
	"path/filepath"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
)

// addBaseline gives a root the baseline of a file that governs it, if the file has one.
func (c *catalog) addBaseline(root *Root, file *project.File, mayExcuse func(rule string) bool) error {
	if file.Baseline == "" {
		return nil
	}
	baseline := c.baselines[file.Baseline]
	if baseline == nil {
		var err error
		if baseline, err = rules.ReadBaseline(file.Baseline, c.Show(file.Baseline)); err != nil {
			return err
		}
		c.baselines[file.Baseline] = baseline
	}
	use := rules.BaselineUse{Baseline: baseline, Root: c.nameInBaseline(root, filepath.Dir(file.Baseline)), Workspace: root.Workspace, Excuses: mayExcuse}
	root.Policy.Baselines = append(root.Policy.Baselines, use)
	return nil
}

// nameInBaseline is the same from every directory, which the name of an undeclared root is not.
// A plan of no known root is taken to be of the current directory.
func (c *catalog) nameInBaseline(root *Root, baselineDir string) string {
	switch {
	case root.Name == "":
		return project.Relative(baselineDir, c.Dir)
	case root.IsDeclared() || root.Dir == "":
		return root.Name
	}
	return project.Relative(baselineDir, root.Dir)
}
