package roots

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// randomRoots returns roots without a cycle, in no order.
func randomRoots(random *rand.Rand) []*Root {
	roots := make([]*Root, 1+random.IntN(40))
	for i := range roots {
		roots[i] = &Root{Name: fmt.Sprint("r", i)}
		for i > 0 && random.IntN(5) < 2 {
			roots[i].upstream = append(roots[i].upstream, roots[random.IntN(i)])
		}
	}
	random.Shuffle(len(roots), func(i, j int) { roots[i], roots[j] = roots[j], roots[i] })
	return roots
}

func reaches(from, to *Root, next func(*Root) []*Root) bool {
	return slices.ContainsFunc(next(from), func(root *Root) bool { return root == to || reaches(root, to, next) })
}

func TestOrderOutlastsTheRootsThatAreLeftOut(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		selected := slices.DeleteFunc(randomRoots(random), func(*Root) bool { return random.IntN(2) == 0 })
		destroy := seed%2 == 0
		setOrder(selected)
		if destroy {
			reverseOrder(selected)
		}
		for _, root := range selected {
			for _, other := range selected {
				later, earlier := root, other
				if destroy {
					later, earlier = other, root
				}
				want := reaches(root, other, func(r *Root) []*Root { return r.upstream })
				if got := reaches(later, earlier, func(r *Root) []*Root { return r.After }); got != want {
					t.Errorf("seed %d: %s comes after %s: %t, want %t", seed, later.Name, earlier.Name, got, want)
				}
			}
		}
	}
}

func TestShardsPartitionTheRoots(t *testing.T) {
	t.Parallel()
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		roots := randomRoots(random)
		setOrder(roots)
		count, covered := 1+random.IntN(8), 0
		largest := len(slices.MaxFunc(connectedGroups(roots), func(a, b []*Root) int { return len(a) - len(b) }))
		owner := map[*Root]int{}
		for index := 1; index <= count; index++ {
			// Each job may list the roots in another order.
			random.Shuffle(len(roots), func(i, j int) { roots[i], roots[j] = roots[j], roots[i] })
			mine := rootsOfShard(roots, &result.Shard{Index: index, Count: count})
			for _, r := range mine {
				owner[r] = index
			}
			if covered += len(mine); len(mine) > len(roots)/count+largest {
				t.Errorf("seed %d: shard %d/%d has %d of %d roots", seed, index, count, len(mine), len(roots))
			}
		}
		if covered != len(roots) || len(owner) != len(roots) {
			t.Errorf("seed %d: the shards hold %d roots, %d distinct, of %d", seed, covered, len(owner), len(roots))
		}
		for _, r := range roots {
			if slices.ContainsFunc(r.After, func(upstream *Root) bool { return owner[upstream] != owner[r] }) {
				t.Errorf("seed %d: %s is apart from a root that it depends on", seed, r.Name)
			}
		}
	}
}
