package roots

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
)

// findMoved reports each rule that would govern a chosen root, had its state kept the name and the folder that it had
// at the merge base. It goes by today's rules, so an edit of a rule is no move. The former roots must be prepared.
func (m *mergeBase) findMoved(former, chosen []*Root) error {
	owners := byStateName(chosen)
	arrivals := m.arrivalsWithLocalState(chosen)
	isAbandoned := graph.Set(m.abandoned)
	for _, was := range former {
		heirs := filter(owners[was.state.Name()],
			func(root *Root) bool { return root.state.Compare(was.state) != backend.Different })
		if file := was.state.LocalFile(); isAbandoned[was] && file != "" && !regularfile.PathExists(file) {
			heirs = arrivals[project.Relative(m.tree.PathNow(was.Dir), file)]
		}
		for _, root := range heirs {
			lost, err := m.rulesLeftBehind(was, root)
			if err != nil {
				return err
			}
			for _, declared := range lost {
				m.moved = append(m.moved, m.movedFinding(was, root, declared))
			}
		}
	}
	return nil
}

// arrivalsWithLocalState returns the new roots that already have a local state, by its path from their folder.
// Such a state has moved along with its folder, and so has another name.
func (m *mergeBase) arrivalsWithLocalState(chosen []*Root) map[string][]*Root {
	arrivals, isAdded := map[string][]*Root{}, graph.Set(m.detector.AddedFiles())
	for _, root := range filter(chosen, hasState) {
		file, block := root.state.LocalFile(), root.Tree.Module.Backend
		if file != "" && block != nil && isAdded[block.Position.File] && regularfile.PathExists(file) {
			path := project.Relative(root.Dir, file)
			arrivals[path] = append(arrivals[path], root)
		}
	}
	return arrivals
}

func (m *mergeBase) rulesLeftBehind(was, root *Root) (lost []declaredRule, _ error) {
	unmoved := &Root{Name: was.Name, declaration: was.declaration}
	unmoved.Dir = m.tree.PathNow(was.Dir)
	dirs := []string{unmoved.Dir}
	if was.IsDeclared() {
		dirs = append(dirs, m.tree.PathNow(was.declaration.File.Dir))
	}
	files, err := m.present.project.Governing(dirs...)
	// A rule of the same name stands in for another only if it says the same.
	kept := graph.Set(m.present.policies.fingerprints(root))
	for _, file := range files {
		for _, rule := range file.Rules {
			applied := rule.Severity != gate.None && m.present.policies.selects(rule.Roots, file, unmoved)
			if fingerprint := rule.Fingerprint(); applied && !kept[fingerprint] {
				kept[fingerprint] = true
				lost = append(lost, declaredRule{rule, file})
			}
		}
	}
	return lost, err
}

// movedFinding has the severity of the rule that was left behind. Only a file that may waive that rule can waive it.
func (m *mergeBase) movedFinding(was, root *Root, lost declaredRule) result.Finding {
	finding := result.Finding{
		Rule: policy.MovedRoot, Status: result.Fail, Severity: lost.rule.Severity, Address: root.Name,
		File: filepath.ToSlash(lost.rule.Source.Filename), Line: lost.rule.Source.Start.Line,
		Message: fmt.Sprintf("%s has the state that %s had at the merge base, but the rule %q does not apply to it. "+
			"Extend the rule to it, or waive %s for it in the rule's file or a higher one.",
			root.Name, was.Name, lost.rule.Name, policy.MovedRoot),
	}
	var allowed policy.Policy
	for file := lost.file; file != nil; file = file.Above {
		for _, waiver := range file.Waivers {
			if m.present.policies.selects(waiver.Roots, file, root) {
				allowed.Waivers = append(allowed.Waivers, waiver)
			}
		}
	}
	allowed.Waive(&finding, time.Now())
	return finding
}

// movedAmong returns the findings of [mergeBase.findMoved] for some roots.
func (m *mergeBase) movedAmong(roots []*Root) []result.Finding {
	names := graph.Set(Names(roots))
	return slices.DeleteFunc(slices.Clone(m.moved), func(finding result.Finding) bool { return !names[finding.Address] })
}
