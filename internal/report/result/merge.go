package result

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Merge joins the results of all shards of one run, or of separate runs over different roots.
// It takes at least one. Their order does not matter.
func Merge(parts []*Result) (*Result, error) {
	if err := checkShards(parts); err != nil {
		return nil, err
	}
	parts = slices.SortedStableFunc(slices.Values(parts), func(a, b *Result) int {
		return cmp.Compare(a.shard().Index, b.shard().Index)
	})
	merged := &Result{Command: parts[0].Command, Scope: Scope{WorkingDir: parts[0].WorkingDir}}
	roots := map[string]bool{}
	runFindings := map[[4]string]bool{}
	for _, part := range parts {
		part = part.relativeTo(merged.WorkingDir)
		if part.IsReview() {
			return nil, errors.New("the result of tfassert review cannot be merged\nGive it all the plans at once")
		}
		if part.Command != merged.Command {
			return nil, fmt.Errorf("results of %s and of %s cannot be merged\n"+
				"Report on each step by itself", merged.Command, part.Command)
		}
		for _, root := range part.Roots {
			if roots[root.Name] {
				return nil, fmt.Errorf("the root %s is in more than one of the results\n"+
					"Name each result once", root.Name)
			}
			roots[root.Name] = true
			merged.Roots = append(merged.Roots, root)
		}
		// Every shard runs the same preflights.
		review := part.Review
		review.Findings = slices.DeleteFunc(slices.Clone(review.Findings), func(f Finding) bool {
			if f.Root != "" {
				return false
			}
			key := [...]string{f.Rule, string(f.Severity) + string(f.Status), f.Address, f.Message}
			repeated := runFindings[key]
			runFindings[key] = true
			return repeated
		})
		merged.Add(review)
		merged.addScope(part.Scope)
		merged.FailOn = merged.FailOn.Or(part.FailOn)
	}
	merged.Settle()
	merged.RulesFiles = distinct(merged.RulesFiles)
	merged.Notes = distinct(merged.Notes)
	return merged, nil
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}

func checkShards(parts []*Result) error {
	count := parts[0].shard().Count
	seen := map[int]bool{}
	for _, part := range parts {
		shard := part.shard()
		if shard.Count != count {
			return errors.New("the results were not split into the same number of shards\nRemove those of other runs")
		}
		if count > 0 && seen[shard.Index] {
			return fmt.Errorf("shard %d/%d is given twice\nName each shard's result once", shard.Index, count)
		}
		seen[shard.Index] = true
	}
	const named = 10
	var missing []string
	for index := 1; index <= count && len(missing) < named; index++ {
		if !seen[index] {
			missing = append(missing, fmt.Sprintf("%d/%d", index, count))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("there is no result for shard %s, so its roots may have failed or changed\n"+
			"See whether its job finished", strings.Join(missing, ", "))
	}
	return nil
}
