package project

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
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
	// Discovery is nil unless there is a discover block.
	Discovery *Discovery
	// Baseline is the absolute path that the baseline argument names, or "".
	Baseline string

	// onlyFlags is set if the file holds only what flags give, and is not the tfassert.hcl of Dir.
	onlyFlags bool
	// parsed is keyed by the entries of Paths.
	parsed map[string]*hcl.File
	// identities maps the canonical path of each file that was read to its entry in Paths.
	identities   map[string]string
	fingerprints once.Map[hcl.Range, string]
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
	return hclfile.Render(diags, f.parsed)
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

// Fingerprint identifies what the block with that header means: its words, and the local values and the files that it
// reads. It is the same in another checkout, unless the block reads a file that cannot be told.
func (f *File) Fingerprint(header hcl.Range) string {
	return f.fingerprints.Get(header, func() string { return f.fingerprint(header) })
}

func (f *File) fingerprint(header hcl.Range) string {
	parsed := f.parsed[header.Filename]
	if parsed == nil {
		return "" // A flag has made the rule.
	}
	blocks := parsed.Body.(*hclsyntax.Body).Blocks
	i, _ := slices.BinarySearchFunc(blocks, header.Start.Byte, func(block *hclsyntax.Block, start int) int {
		return block.TypeRange.Start.Byte - start
	})
	block, hash := blocks[i], sha256.New()

	tokens, _ := hclsyntax.LexConfig(block.Range().SliceBytes(parsed.Bytes), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			fmt.Fprintf(hash, "%q", token.Bytes)
		}
	}
	var read []string
	add := func(value cty.Value, diags hcl.Diagnostics) {
		read = append(read, value.GoString())
		if diags.HasErrors() {
			read = append(read, f.Outermost().Dir)
		}
	}
	for _, name := range localsUsedIn(block) {
		local := hcl.Traversal{hcl.TraverseRoot{Name: "local"}, hcl.TraverseAttr{Name: name}}
		add(local.TraverseAbs(f.ContextOf(header)))
	}
	for _, call := range fileCalls(block) {
		add(call.Value(f.ContextOf(header)))
	}
	slices.Sort(read)
	fmt.Fprintf(hash, "%q", read)
	return string(hash.Sum(nil))
}
