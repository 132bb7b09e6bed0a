package roots

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/eval"
)

// unreadableRules stands for the edits that cannot be listed.
const unreadableRules = "rules files that cannot be read at the merge base"

// anExclusion starts the name of a pattern that a discover block excludes.
const anExclusion = "the exclusion of "

// describeEdits returns a note if the change edits what judges it, since it then passes on its own terms.
// No edit is left out, so that many harmless ones cannot hide one.
func (m *mergeBase) describeEdits() []string {
	if m.edits == nil {
		return nil
	}
	edits := slices.Compact(slices.Sorted(slices.Values(m.edits)))
	return []string{"This change edits what it is checked against: " + strings.Join(edits, ", ") + "."}
}

func (m *mergeBase) noteEditedBaselines(chosen []*Root) {
	for _, file := range m.present.catalog.filesOf(chosen) {
		if file.Baseline != "" && m.detector.ChangesAny([]string{file.Baseline}) {
			m.edits = append(m.edits, "the baseline "+m.present.project.Show(file.Baseline))
		}
	}
}

// noteEditedRules compares the files that govern the chosen roots with those that governed the same folders.
func (m *mergeBase) noteEditedRules(past *project.Project, chosen []*Root) {
	dirs := map[string]bool{}
	for _, file := range m.present.catalog.filesOf(chosen) {
		dirs[file.Dir] = true
	}
	// A file that is gone is not among those.
	for _, dir := range m.detector.FoldersOfRulesFiles() {
		dirs[dir] = true
	}
	now, then := map[*project.File]bool{}, map[*project.File]bool{}
	for dir := range dirs {
		presentFiles, err := m.present.project.Governing(dir)
		if err != nil {
			continue // It governs no chosen root, or the run would have ended.
		}
		pastFiles, err := past.Governing(m.tree.PathThen(dir))
		if err != nil {
			m.edits = append(m.edits, unreadableRules)
			continue
		}
		maps.Copy(now, graph.Set(presentFiles))
		maps.Copy(then, graph.Set(pastFiles))
	}

	counts := map[policyPart]int{}
	m.countParts(counts, now, +1)
	m.countParts(counts, then, -1)
	for part, count := range counts {
		if count != 0 {
			m.edits = append(m.edits, part.name)
		}
	}
}

// reportExcluded reports each root that discovery found at the merge base, and that an exclusion hides now.
func (m *mergeBase) reportExcluded(past *explorer) {
	start := m.present.discovery.start
	if start == "" || !slices.ContainsFunc(m.edits, func(edit string) bool { return strings.HasPrefix(edit, anExclusion) }) {
		return
	}
	// After an error, the note on the edit remains.
	folders, _ := m.present.project.Scan(start)
	for _, folder := range folders {
		isExcluded, _ := m.present.discovery.isExcluded(folder.Dir)
		if !isExcluded || m.present.catalog.hasRootIn(folder.Dir) {
			continue
		}
		then := m.tree.PathThen(folder.Dir)
		if wasExcluded, _ := past.discovery.isExcluded(then); wasExcluded {
			continue
		}
		if wasRoot, _ := past.discovery.hasBackend(then); wasRoot {
			name := m.present.catalog.undeclaredRoot(folder.Dir).Name
			message := name + " was a root at the merge base, and a discover block now excludes it, " +
				"so its changes are neither reviewed nor applied."
			former, _ := eval.Load(&past.preparer.loader, config.Root{Dir: then, Product: config.OpenTofu})
			m.findings = append(m.findings, m.removed(name, message, former))
		}
	}
}

// policyPart is a rule, a waiver, an exclusion or the naming of a baseline.
// It is equal in two checkouts if it means the same.
type policyPart struct {
	name, dir, fingerprint string
}

func (m *mergeBase) countParts(counts map[policyPart]int, files map[*project.File]bool, sign int) {
	for file := range files {
		dir := m.tree.PathNow(file.Dir)
		for _, rule := range file.Rules {
			// The rules of flags are no part of a change.
			if rule.Source.Filename != "" {
				counts[policyPart{"the rule " + rule.Name, dir, rule.Fingerprint()}] += sign
			}
		}
		for _, waiver := range file.Waivers {
			counts[policyPart{"a waiver of " + waiver.Rule, dir, waiver.Fingerprint()}] += sign
		}
		if file.Discovery != nil {
			for _, pattern := range file.Discovery.Exclude {
				counts[policyPart{name: anExclusion + string(pattern), dir: dir}] += sign
			}
		}
		if file.Baseline != "" {
			name := "the baseline " + m.present.project.Show(m.tree.PathNow(file.Baseline))
			counts[policyPart{name: name, dir: dir}] += sign
		}
	}
}
