package project

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
)

// File is a tfassert.hcl together with the files that it includes.
type File struct {
	// Dir is the folder that it governs.
	Dir string
	// Paths holds the files that were read, as [Project.Show] gives them.
	Paths []string
	// Above is the next file up, or nil.
	Above *File
	// Central is set for the files of --rules, which stand above the outermost tfassert.hcl and have its Dir.
	Central bool

	*policy.Declarations
	Roots      []*RootDeclaration
	Preflights []Preflight
	Packs      []*policy.Pack
	// Discovery is nil unless there is a discover block.
	Discovery *Discovery
	// Baseline is the absolute path that the baseline argument names, or "".
	Baseline string

	// onlyFlags is set if the file holds only what flags give, and is not the tfassert.hcl of Dir.
	onlyFlags bool
	// parsed is keyed by the entries of Paths.
	parsed map[string]*hcl.File
	// identities maps the canonical path of each file that was read to its entry in Paths.
	identities map[string]string
	// folders holds those whose rules files were all read.
	folders []string
	// packFiles holds the files of its packs, by the names that messages have for them.
	packFiles map[string]*hcl.File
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

// IsLower reports whether the file has a folder below that of another file.
func (f *File) IsLower() bool {
	return f.Above != nil && !f.Above.Central
}

// IsAtOrAbove reports whether other is this file, or a lower one.
func (f *File) IsAtOrAbove(other *File) bool {
	return slices.Contains(other.chain(), f)
}

// Error returns problems in this file as an [*hclfile.Error], or nil if there are none.
func (f *File) Error(diags ...*hcl.Diagnostic) error {
	files := maps.Clone(f.parsed)
	maps.Copy(files, f.packFiles)
	return hclfile.Render(diags, files)
}

// ruleNamed looks in this file and in those above it. The receiver may be nil.
func (f *File) ruleNamed(name string) *policy.Rule {
	for _, file := range f.chain() {
		if i := slices.IndexFunc(file.Rules, func(rule *policy.Rule) bool { return rule.Name == name }); i >= 0 {
			return file.Rules[i]
		}
	}
	return nil
}

// Excludes reports whether the file's discover block excludes a folder.
func (f *File) Excludes(dir string) bool {
	if f.Discovery == nil || !Contains(f.Dir, dir) {
		return false
	}
	return slices.ContainsFunc(f.Discovery.Exclude, func(pattern hclfile.Pattern) bool {
		return hclfile.Pattern(path.Clean(filepath.ToSlash(string(pattern)))).Match(Relative(f.Dir, dir))
	})
}
