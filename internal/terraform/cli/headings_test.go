package cli_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

func TestTheHeadingsOfAnInitQuoteNoValue(t *testing.T) {
	t.Parallel()
	out := cli.Output{Stderr: `
Error: Failed to get existing workspaces: Get "https://ci:hunter2@states.example.com": refused

Error: Unsupported argument

  on main.tf line 3, in terraform:
   3:     passwrod = "hunter2"
`}
	want := []string{"Failed to get existing workspaces", "Unsupported argument (main.tf line 3)"}
	if got := out.Headings(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
