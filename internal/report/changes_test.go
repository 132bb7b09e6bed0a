package report

import (
	"regexp"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

func TestAForgottenResourceIsNamed(t *testing.T) {
	t.Parallel()
	forgotten := []result.ResourceChange{{Address: "aws_db_instance.main", Actions: []string{"forget"}}}
	for status, label := range map[result.RootStatus]string{result.Changed: "FORGET", result.Applied: "FORGOTTEN"} {
		text := renderText(&result.Result{Command: "deploy", Roots: []result.Root{{Name: "data", Status: status, ChangedResources: forgotten}}}, Options{})
		if !regexp.MustCompile(label + ` +data +aws_db_instance.main`).MatchString(text) {
			t.Errorf("no %s in:\n%s", label, text)
		}
	}
}
