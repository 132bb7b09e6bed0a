package project

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
)

// resolveDependsOn turns names into roots. The label of a block with for_each stands for all of its roots.
func resolveDependsOn(declared []pendingRoot, above *File) (diags hcl.Diagnostics) {
	// A block with for_each would otherwise repeat its problem for every key.
	reported := map[hcl.Range]bool{}
	report := func(root *RootDeclaration, diag *hcl.Diagnostic) {
		reported[root.Source] = true
		diags = append(diags, diag)
	}

	byName, byLabel := map[string]*RootDeclaration{}, map[string][]*RootDeclaration{}
	add := func(root *RootDeclaration) {
		if first := byName[root.Name]; first != nil && !reported[root.Source] {
			report(root, DuplicateRoot(first, root))
		}
		byName[root.Name] = root
		byLabel[root.Label] = append(byLabel[root.Label], root)
	}
	for _, file := range above.chain() {
		for _, root := range file.Roots {
			add(root)
		}
	}
	for _, pending := range declared {
		add(pending.root)
	}

	var names []string
	upstreams := graph.Graph[string]{}
	for _, pending := range declared {
		root := pending.root
		for _, name := range pending.upstreamNames {
			switch {
			case byName[name] != nil:
				root.DependsOn = append(root.DependsOn, byName[name])
			case byLabel[name] != nil:
				root.DependsOn = append(root.DependsOn, byLabel[name]...)
			case !reported[root.Source]:
				report(root, hclfile.Problem(pending.dependsOn.Expr.Range(), "Unknown root",
					"%s depends on %q, but no root in this file or above it has that name.%s",
					root.Name, name, suggest.Sentence(name, maps.Keys(byName))))
			}
		}
		slices.SortFunc(root.DependsOn, func(a, b *RootDeclaration) int { return strings.Compare(a.Name, b.Name) })
		root.DependsOn = slices.Compact(root.DependsOn)
		names = append(names, root.Name)
		for _, upstream := range root.DependsOn {
			upstreams.Add(root.Name, upstream.Name)
		}
	}

	if cycle := graph.Cycle(upstreams.Next, names...); cycle != nil && diags == nil {
		first := declared[slices.Index(names, cycle[0])]
		report(first.root, hclfile.Problem(first.dependsOn.Expr.Range(), "Cycle of roots",
			"These roots depend on each other: %s. Remove one of the dependencies.", strings.Join(cycle, " -> ")))
	}
	return diags
}

// DuplicateRoot returns the problem of a second root with the name of the first.
func DuplicateRoot(first, second *RootDeclaration) *hcl.Diagnostic {
	return hclfile.Problem(second.Source, "Duplicate root",
		"A root named %q is already declared at %s. Rename one of them.", second.Name, hclfile.Place(first.Source))
}
