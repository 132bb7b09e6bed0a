package command

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/baseline"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const writeBaselineFlag = "write-baseline"

func addBaselineFlag(cmd *cobra.Command) {
	cmd.Flags().Bool(writeBaselineFlag, false,
		"record the findings of the reviewed roots in the baseline, so that only new ones stop a plan")
}

// withBaselines runs the reviews of some roots. With --write-baseline, it then saves what they found.
// A command without that flag may use it too.
func withBaselines(
	cmd *cobra.Command, reviewed []*roots.Root, work func() (*result.Result, error),
) (*result.Result, error) {
	var written []*baseline.Baseline
	if isWriting, _ := cmd.Flags().GetBool(writeBaselineFlag); isWriting {
		if written = baselinesOf(reviewed); written == nil && len(reviewed) > 0 {
			return nil, errors.New("there is no baseline to write\n" +
				"Name one at the top of " + project.FileName + `, as in: baseline = "tfassert.baseline"`)
		}
	}
	for _, file := range written {
		file.StartRecording()
	}
	r, err := work()
	if err != nil {
		return r, err
	}
	if err := rejectUnnamedPlans(r, reviewed, written != nil); err != nil {
		return nil, err
	}
	for _, file := range written {
		update, err := file.Save()
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s: %d added, %d dropped, %d in all.\n",
			logtext.OneLine(file.Name), update.Added, update.Dropped, update.Total)
		for _, addition := range update.Additions {
			fmt.Fprintf(cmd.ErrOrStderr(), "  + %s\n", logtext.OneLine(addition))
		}
	}
	return r, nil
}

func baselinesOf(reviewed []*roots.Root) (baselines []*baseline.Baseline) {
	for _, root := range reviewed {
		for _, use := range root.Policy.Baselines {
			if !slices.Contains(baselines, use.Baseline) {
				baselines = append(baselines, use.Baseline)
			}
		}
	}
	return baselines
}

// rejectUnnamedPlans rejects several plans that would share a root in a baseline. The known findings of one would
// excuse those of another that uses the same addresses.
func rejectUnnamedPlans(r *result.Result, reviewed []*roots.Root, isWriting bool) error {
	usesBaseline := func(root *roots.Root) bool {
		isUsed := func(use baseline.Use) bool { return isWriting || use.HasEntries() }
		return root.Name == "" && slices.ContainsFunc(root.Policy.Baselines, isUsed)
	}
	if len(r.Plans) > 1 && slices.ContainsFunc(reviewed, usesBaseline) {
		return errors.New("a baseline keeps findings by root, and these plans do not say which roots they are of\n" +
			"Review each with --root NAME, or keep each in the folder of its root")
	}
	return nil
}
