package project

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
)

// File is a tfassert.hcl together with the files that it includes.
type File struct {
	// Dir is the folder that it governs.
	Dir string
	// Paths holds the files that were read, as [Project.Show] gives them.
	Paths []string
	// Above is the next file up, or nil.
	Above *File

	*rules.Declarations
	Roots      []*Root
	Preflights []Preflight
	// Discovery is nil unless there is a discover block.
	Discovery *Discovery
	// Baseline is the absolute path that the baseline argument names, or "".
	Baseline string

	// onlyFlags is set if there is no tfassert.hcl in Dir, which is then the current directory.
	onlyFlags bool
	// parsed is keyed by the entries of Paths.
	parsed map[string]*hcl.File
	// identities maps the canonical path of each file that was read to its entry in Paths.
	identities   map[string]string
	fingerprints map[hcl.Range]string
}

// Discovery is a discover block.
type Discovery struct {
	// Exclude matches paths from the folder of the [File].
	Exclude hclfile.Patterns
}

// chain returns the file and those above it, outermost first.
func (f *File) chain() []*File {
	if f == nil {
		return nil
	}
	return append(f.Above.chain(), f)
}

// Outermost returns the highest tfassert.hcl above this file, or this one.
func (f *File) Outermost() *File {
	if f.Above == nil || f.Above.onlyFlags {
		return f
	}
	return f.Above.Outermost()
}

// IsAtOrAbove reports whether other is this file, or a lower one.
func (f *File) IsAtOrAbove(other *File) bool {
	return slices.Contains(other.chain(), f)
}

// Error returns problems in this file as an [*hclfile.Error], or nil if there are none.
func (f *File) Error(diags ...*hcl.Diagnostic) error {
	return hclfile.Render(diags, f.parsed)
}

// ruleNamed looks in this file and in those above it. The receiver may be nil.
func (f *File) ruleNamed(name string) *rules.Rule {
	for _, file := range f.chain() {
		if i := slices.IndexFunc(file.Rules, func(rule *rules.Rule) bool { return rule.Name == name }); i >= 0 {
			return file.Rules[i]
		}
	}
	return nil
}
