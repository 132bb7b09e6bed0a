package addrs_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

func TestPatterns(t *testing.T) {
	t.Parallel()
	addresses := []string{
		0: `t.db`, 1: `t.db[0]`, 2: `t.db_old`, 3: `module.db.t.a`, 4: `module.m["a.b"].t.db["]."]`,
		5: `module.m["c"].module.n[1].t.a`, 6: `module.m["c"].module.n[2].t.a[0]`, 7: `module.mm[0].t.a`,
	}
	for pattern, want := range map[addrs.Pattern][]int{
		`*`:                         {0, 1, 2, 3, 4, 5, 6, 7},
		`t.db`:                      {0, 1},
		`t.db[0]`:                   {1},
		`t.db[*]`:                   {1},
		`t.db*`:                     {0, 1, 2},
		`*.db`:                      {0, 1, 4},
		`*module.db`:                {3},
		`module.db`:                 {3},
		`module.db[*]`:              nil,
		`module.db.t`:               nil,
		`module.db.t.b`:             nil,
		`module.m`:                  {4, 5, 6},
		`module.m[*]`:               {4, 5, 6},
		`module.m["a.b"]`:           {4},
		`module.m["a*"]`:            {4},
		`module.m*[0]`:              {6, 7},
		`module.m["a.b"].t.db`:      {4},
		`module.m.t.db`:             {4},
		`module.m.t.db["]."]`:       {4},
		`module.m[*].t.db["]."]`:    {4},
		`module.m.module.n`:         {5, 6},
		`module.m["c"].module.n`:    {5, 6},
		`module.m["d"].module.n`:    nil,
		`module.m[*].module.n`:      {5, 6},
		`module.m[*].module.n[*]`:   {5, 6},
		`module.m.module.n[1]`:      {5},
		`module.*.module.n[2]`:      {6},
		`module.m[*].module.n.t.a`:  {5, 6},
		`module.m.module.n[1].t.a`:  {5},
		`module.m.module.n.t.a[0]`:  {6},
		`module.m.module.n[0].t.a*`: nil,
	} {
		var got []int
		for i, address := range addresses {
			if pattern.Match(address) {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, want) || pattern.Check() != nil {
			t.Errorf("%s: got %v and %v, want %v", pattern, got, pattern.Check(), want)
		}
	}
}

func TestIndexFindsWhatTryingEachPatternFinds(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 8))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	newAddress := func() (address string) {
		step := func() string { return pick("a", "ab", "ba") + pick("", "", "[0]", `["a.b"]`) }
		for range random.IntN(3) {
			address += "module." + step() + "."
		}
		return address + pick("a.", "b.") + step()
	}
	var index addrs.PatternIndex
	patterns := make([]addrs.Pattern, 500)
	for i := range patterns {
		text := newAddress()
		for range random.IntN(3) {
			from := random.IntN(len(text) + 1)
			text = text[:from] + pick("*", "*", "") + text[from+random.IntN(len(text)-from+1):]
		}
		patterns[i] = addrs.Pattern(text)
		index.Add(i, patterns[i])
	}
	for n := range 200 {
		address := newAddress()
		if n == 0 {
			address = ""
		}
		var want []int
		for i, pattern := range patterns {
			if pattern.Match(address) {
				want = append(want, i)
			}
		}
		if got := index.Find(address); !slices.Equal(got, want) || want == nil {
			t.Fatalf("%s: got %v, want %v", address, got, want)
		}
	}
}
