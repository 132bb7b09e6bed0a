package addrs_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

func TestProviders(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"registry.terraform.io/hashicorp/aws", "registry.opentofu.org/HashiCorp/aws", true},
		{"registry.terraform.io/hashicorp/aws", "hashicorp/aws", true},
		{"example.com/team/aws", "aws", true},
		{"example.com/hashicorp/aws", "hashicorp/aws", false},
		{"other/aws", "hashicorp/aws", false},
		{"hashicorp/awscc", "aws", false},
	} {
		a, b := addrs.ParseProvider(test.a), addrs.ParseProvider(test.b)
		if a.Is(b) != test.same || b.Is(a) != test.same {
			t.Errorf("%s and %s: want the same to be %t", test.a, test.b, test.same)
		}
	}
}
