package suggest_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
)

func TestSuggestions(t *testing.T) {
	t.Parallel()
	names := slices.Values([]string{"aws_vpc", "aws_lb", "aws_elb", "aws_ecs_cluster", "aws_db_instance"})
	for name, want := range map[string]struct{ closest, mistyped string }{
		"aws_vcp":         {"aws_vpc", "aws_vpc"},
		"AWS_VPC":         {"aws_vpc", "aws_vpc"},
		"aws_alb":         {"aws_elb", "aws_elb"},
		"aws_db_instnc":   {"aws_db_instance", "aws_db_instance"},
		"aws_rds_cluster": {"aws_ecs_cluster", ""},
		"aws_vp_x":        {"aws_vpc", ""},
		"aws_instance":    {"", ""},
		"aws_esc_*":       {"aws_ecs_cluster", "aws_ecs_cluster"},
		"*_clustr":        {"aws_ecs_cluster", "aws_ecs_cluster"},
		"aws_rds_clus*":   {"aws_ecs_cluster", ""},
		"*_x":             {"", ""},
	} {
		if got := suggest.Closest(name, names); got != want.closest {
			t.Errorf("Closest(%s) = %q, want %q", name, got, want.closest)
		}
		if got := suggest.Mistyped(name, names); got != want.mistyped {
			t.Errorf("Mistyped(%s) = %q, want %q", name, got, want.mistyped)
		}
	}
}
