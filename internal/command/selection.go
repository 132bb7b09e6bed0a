package command

import (
	"errors"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// addRuleFlags adds the flags that say where rules come from.
func addRuleFlags(cmd *cobra.Command) *project.Sources {
	sources := &project.Sources{}
	flags := cmd.Flags()
	flags.StringArrayVar(&sources.Paths, "rules", nil,
		"also read rules from this `file` or directory, which the project cannot waive; can be repeated")
	flags.BoolVar(&sources.Isolated, "isolated", false, "read only what --rules names, and no "+project.FileName)
	flags.StringArrayVar(&sources.Require, "require", nil,
		"fail unless a resource of this `type` will exist in some module; can be repeated")
	flags.StringArrayVar(&sources.ForbidDestroy, "forbid-destroy", nil,
		"fail if a resource of this `type` would be deleted or replaced; can be repeated")
	_ = cmd.MarkFlagFilename("rules", "hcl")
	return sources
}

// selectionFlags are the flags of every command that selects roots.
type selectionFlags struct {
	cmd          *cobra.Command
	sources      *project.Sources
	all          *bool
	changedSince *string
	filter       func() roots.Filter
	shard        *string
}

func addSelectionFlags(cmd *cobra.Command) selectionFlags {
	return selectionFlags{
		cmd:     cmd,
		sources: addRuleFlags(cmd),
		all:     cmd.Flags().Bool("all", false, "take every folder with a backend or cloud block for a root"),
		changedSince: cmd.Flags().String("changed-since", "",
			"take only the roots that differ from the merge base with this git `revision`, and their dependents"),
		filter: addFilterFlags(cmd),
		shard:  cmd.Flags().String("shard", "", "take only share `I/N` of the roots, counted from 1"),
	}
}

// addFilterFlags adds --only and --except, and returns a function for their values.
func addFilterFlags(cmd *cobra.Command) func() roots.Filter {
	only := cmd.Flags().StringArray("only", nil, "take only the roots whose name matches this `pattern`; can be repeated")
	except := cmd.Flags().StringArray("except", nil, "leave out the roots whose name matches this `pattern`; can be repeated")
	return func() (filter roots.Filter) {
		for _, pattern := range *only {
			filter.Only = append(filter.Only, hclfile.Pattern(pattern))
		}
		for _, pattern := range *except {
			filter.Except = append(filter.Except, hclfile.Pattern(pattern))
		}
		return filter
	}
}

// selectRoots has find, which is [roots.Select] or [roots.List], take the flags and the arguments before "--".
func (f selectionFlags) selectRoots(
	find func(roots.Request) (*roots.Selection, error), arguments []string, invocation roots.Invocation,
) (*roots.Selection, error) {
	request := roots.Request{
		Sources: *f.sources, Arguments: arguments, All: *f.all, ChangedSince: *f.changedSince,
		Filter: f.filter(), Invocation: invocation,
	}
	// An unset variable in a pipeline must not pass for a choice.
	if f.cmd.Flags().Changed("changed-since") && request.ChangedSince == "" {
		return nil, errors.New("--changed-since is empty\n" +
			"Give it a git revision, such as origin/main, or leave it out to take every root")
	}
	if f.cmd.Flags().Changed("shard") {
		var err error
		if request.Shard, err = parseShard(*f.shard); err != nil {
			return nil, err
		}
	}
	// Most of what parsing allocates is garbage at once. This ballast is never resident. It lets a fixed amount of garbage
	// gather between collections, where a higher percentage would multiply the memory that large files take.
	defer runtime.KeepAlive(make([]byte, 512<<20))
	return find(request)
}

func parseShard(text string) (*result.Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return nil, errors.New("--shard must be I/N, with I from 1 to N, such as 1/4")
	}
	return &result.Shard{Index: index, Count: count}, nil
}
