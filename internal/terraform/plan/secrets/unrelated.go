package secrets

import (
	"maps"
	"slices"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// A short secret, such as "prod" in a sensitive map, is often also the value of something else. Hiding it there would
// keep that value from the reviewer, and show what the secret is. The references tell the two apart, for a secret that
// enters the configuration at a known place: a sensitive variable of the root, or another state.

func isShort(secret string) bool { return len(secret) < redact.MinAnywhere }

// For returns the secrets that the values of one resource may be a copy of.
func (s *Set) For(address string) *Set {
	if s == nil || !s.content().unrelated[address] {
		return s
	}
	return s.untraced.Get(func() *Set {
		return &Set{collect: func(c *collection) {
			c.addAll(s.content())
			maps.DeleteFunc(c.values, func(secret string, _ bool) bool { return s.content().traced[secret] })
		}}
	})
}

// findUnrelated finds the resources that have the text of a traced secret, though no secret can reach them.
func (p Plan) findUnrelated(c *collection, resources []Resource) {
	if len(c.traced) == 0 || p.Origin.IsFreeOfSecrets == nil {
		return
	}
	traced := redact.ForReport(maps.Keys(c.traced), func(string, int, int) bool { return false })
	related := map[string]bool{}
	for _, r := range resources {
		before, after := textsIn(r.Change.Before, rawjson.Everything), textsIn(r.Change.After, rawjson.Everything)
		isLike := func(text string) bool { return c.traced[text] || traced.AppearIn(text) }
		// The references do not say where a value that goes away once came from.
		isOldCopy := func(text string) bool { return !after[text] && isLike(text) }
		switch {
		case r.Change.Sensitive != nil || slices.ContainsFunc(slices.Collect(maps.Keys(before)), isOldCopy):
			related[r.Address] = true
		case slices.ContainsFunc(slices.Collect(maps.Keys(after)), isLike) && p.Origin.IsFreeOfSecrets(r.Address):
			c.unrelated[r.Address] = true
		}
	}
	maps.DeleteFunc(c.unrelated, func(address string, _ bool) bool { return related[address] })
}
