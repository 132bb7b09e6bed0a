package digest_test

import (
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
)

func TestStoredDigestsStillMatch(t *testing.T) {
	t.Parallel()
	const want = "d7ca00e98ca98dd6115372d02220c7a726964317c0d94f21bdc6eb88e8800b7f"
	if got := digest.Of("a", []string{"b"}, map[string]string{"e": "f", "c": "d"}); got != want {
		t.Errorf("got %s", got)
	}
}
