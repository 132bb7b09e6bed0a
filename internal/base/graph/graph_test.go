package graph_test

import (
	"fmt"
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

func TestComponents(t *testing.T) {
	t.Parallel()
	g := graph.Graph[string]{"a": {"b"}, "b": {"c", "d"}, "c": {"a"}, "e": {"d"}}
	if got, want := fmt.Sprint(graph.Components(g.Next, "a", "f", "e", "b")), "[[d] [a b c] [f] [e]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCycle(t *testing.T) {
	t.Parallel()
	g := graph.Graph[string]{
		"a": {"b"}, "b": {"end", "c"}, "c": {"b", "a"}, "self": {"self"}, "fork": {"end", "left"}, "left": {"end"},
	}
	for start, want := range map[string][]string{"a": {"b", "c", "b"}, "self": {"self", "self"}, "fork": nil} {
		if got := graph.Cycle(g.Next, start); !slices.Equal(got, want) {
			t.Errorf("from %s: got %v, want %v", start, got, want)
		}
	}
}
