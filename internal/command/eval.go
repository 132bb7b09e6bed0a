package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/spf13/cobra"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"
)

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval PLAN [--address ADDRESS] EXPRESSION",
		Short: "Print a value as a rule sees it",
		Long: `Print the value of an expression as a rule sees it. Unknown parts are marked, and sensitive ones are never shown.

PLAN is as for "tfassert review". The expression can use all that a rule's condition can.`,
		Example: `  tfassert eval tfplan --address aws_instance.web self
  tfassert eval tfplan --address 'aws_s3_bucket.logs["eu"]' 'used_by(resource, "aws_s3_bucket_versioning.bucket")'
  tfassert eval tfplan 'length(resources("aws_instance"))'`,
	}
	sources, terraformPath := addRuleFlags(cmd), addTerraformFlag(cmd)
	address := cmd.Flags().String("address", "", "`address` of what self stands for")
	root := cmd.Flags().String("root", "", "`name` of the plan's root")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return errors.New("eval takes a plan and one expression, in quotes\n" +
				"For example: tfassert eval tfplan --address aws_instance.web 'self.tags'")
		}
		folders := foldersOf(args[:1])
		selection, err := roots.ForReview(roots.ReviewRequest{Sources: *sources, Name: *root, Folders: folders})
		if err != nil {
			return err
		}
		files, err := filesGoverning(cmp.Or(folders[0], "."), *sources)
		if err != nil {
			return err
		}
		reader := newPlanReader(cmd.Context(), cmd.InOrStdin(), *terraformPath)
		p, facts, err := reader.readOne(args[0], selection.Roots[0])
		if err != nil {
			return err
		}
		// The lowest file has the local values of those above it too.
		evaluation, err := review.Evaluate(files[len(files)-1].Declarations, p, facts, *address, args[1])
		if err != nil {
			return err
		}
		var text strings.Builder
		writeValue(&text, evaluation.Value, "\n")
		shown := text.String()
		p.Secrets().Publish(&shown)
		_, err = fmt.Fprintln(cmd.OutOrStdout(), logtext.Harmless(shown))
		if evaluation.WhyUnknown != "" {
			fmt.Fprintln(cmd.ErrOrStderr(), logtext.Harmless(evaluation.WhyUnknown))
		}
		return err
	}
	return cmd
}

// writeValue lays a value out as terraform console does. Each further line starts with lineStart.
func writeValue(text *strings.Builder, value cty.Value, lineStart string) {
	switch {
	case value.IsMarked():
		text.WriteString(secrets.Hidden)
	case !value.IsKnown():
		text.WriteString("(known after apply)")
	case value.IsNull() || !value.CanIterateElements() || value.LengthInt() == 0:
		text.Write(hclwrite.TokensForValue(value).Bytes())
	case value.Type().IsObjectType() || value.Type().IsMapType():
		text.WriteString("{")
		for key, element := range value.Elements() {
			text.WriteString(lineStart + "  ")
			writeValue(text, key, "")
			text.WriteString(" = ")
			writeValue(text, element, lineStart+"  ")
		}
		text.WriteString(lineStart + "}")
	default:
		text.WriteString("[")
		for _, element := range value.Elements() {
			text.WriteString(lineStart + "  ")
			writeValue(text, element, lineStart+"  ")
			text.WriteString(",")
		}
		text.WriteString(lineStart + "]")
	}
}
