package graph_test

import (
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
)

func TestReach(t *testing.T) {
	t.Parallel()
	g := graph.Graph[string]{"a": {"b", "c"}, "b": {"d", "c"}, "d": {"b"}, "e": {"a"}}
	for start, want := range map[string][]string{"a": {"b", "c", "d"}, "b": {"d", "c", "b"}, "c": nil} {
		if got := graph.Reach(g.Next, start); !slices.Equal(got, want) {
			t.Errorf("from %s: got %v, want %v", start, got, want)
		}
	}
}
