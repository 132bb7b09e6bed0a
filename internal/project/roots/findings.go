package roots

import (
	"fmt"
	"slices"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/check/gate"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
)

// warning returns a built-in rule's finding about a folder or a root, with the waivers of the current directory's files applied.
func (c *catalog) warning(rule, name, format string, args ...any) result.Finding {
	finding := result.Finding{Rule: rule, Status: result.Fail, Severity: gate.Warning, Address: name, Message: fmt.Sprintf(format, args...)}
	var policy rules.Policy
	for _, file := range c.Current {
		for _, waiver := range file.Waivers {
			if waiver.Roots.Patterns.Select(name) {
				policy.Waivers = append(policy.Waivers, waiver)
			}
		}
	}
	policy.Waive(&finding, time.Now())
	return finding
}

// undeclaredRoots warns of each folder that a run of a whole project would seem to cover, but does not.
func (c *catalog) undeclaredRoots(chosen []*Root, request Request) (findings []result.Finding) {
	if len(request.Arguments) == 0 && c.discovered == "" && slices.ContainsFunc(chosen, (*Root).IsDeclared) {
		s, err := c.survey(c.Dir)
		if err != nil {
			s.unreadable = []unreadableFolder{{c.Dir, err}}
		}
		c.unreadable = append(c.unreadable, s.unreadable...)
		for _, dir := range s.withBackends {
			if name := project.Relative(c.Base(), dir); !slices.ContainsFunc(c.byDir[dir], func(root *Root) bool { return root.Reasons != nil }) {
				findings = append(findings, c.warning(rules.UndeclaredRoot, name,
					"%s has a backend, but none of this run's root blocks covers it, so it is not planned. Declare it, or give --all.", name))
			}
		}
	}
	for _, folder := range c.unreadable {
		if name := project.Relative(c.Base(), folder.dir); c.byDir[folder.dir] == nil {
			findings = append(findings, c.warning(rules.UndeclaredRoot, name,
				"%s cannot be read, so it may be a root that is not planned: %v. Mend it, or exclude it in a discover block.", name, folder.err))
		}
	}
	return findings
}

// warnOfReaders warns of each root that a destroy would take from under one that stays.
func (c *catalog) warnOfReaders(selection *Selection, destroyed []*Root, invocation Invocation) {
	if c.addOtherRoots(invocation); c.lacksOtherRoots {
		selection.Scope.Notes = append(selection.Scope.Notes,
			"Not every root could be checked for whether it reads a state that is destroyed. Run tfassert roots --all at the top of the project.")
	}

	isDestroyed := setOf(destroyed)
	staying := newReaders(slices.DeleteFunc(slices.Clone(c.all), func(root *Root) bool { return isDestroyed[root] }))
	for _, root := range destroyed {
		seen := map[*Root]bool{}
		for _, reader := range staying.take(root) {
			if !seen[reader.root] {
				seen[reader.root] = true
				selection.Findings = append(selection.Findings, c.warning(rules.StillRead, root.Name,
					"%s is to be destroyed, but %s, which is not in this run, %s.", root.Name, reader.root.Name, reader.reason))
			}
		}
	}
}
