package project

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// Inputs are the paths on which the declarations of a [File] depend.
type Inputs struct {
	// Files matter by their content.
	Files []string
	// Folders matter by the names below them.
	Folders []string
	// Anything is set if a path cannot be told.
	Anything bool
}

// InputsOf returns absolute paths.
func (p *Project) InputsOf(f *File) Inputs {
	inputs := Inputs{Files: slices.Collect(maps.Keys(f.identities))}
	for name, parsed := range f.parsed {
		inputs.Files = append(inputs.Files, hclfile.PathFrom(p.Dir, name))
		for _, call := range fileCalls(parsed.Body.(*hclsyntax.Body)) {
			var parts []string
			for _, argument := range call.Args {
				part := ""
				value, diags := argument.Value(f.ContextOf(call.Range()))
				inputs.Anything = inputs.Anything || diags.HasErrors() || !hclfile.StoreValue(value, &part)
				parts = append(parts, part)
			}
			switch path := hclfile.PathFrom(p.DirOf(call.Range()), append(parts, "")[0]); {
			case call.Name != "fileset":
				inputs.Files = append(inputs.Files, filepath.Clean(path))
			case strings.Contains(strings.Join(parts[min(1, len(parts)):], ""), ".."):
				inputs.Anything = true
			default:
				inputs.Folders = append(inputs.Folders, path)
			}
		}
	}
	return inputs
}

func fileCalls(node hclsyntax.Node) (calls []*hclsyntax.FunctionCallExpr) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && (strings.HasPrefix(call.Name, "file") || call.Name == "templatefile") {
			calls = append(calls, call)
		}
		return nil
	})
	return calls
}

func localsUsedIn(block *hclsyntax.Block) (names []string) {
	for _, attribute := range block.Body.Attributes {
		for _, reference := range attribute.Expr.Variables() {
			if reference.RootName() != "local" || len(reference) < 2 {
				continue
			}
			switch step := reference[1].(type) {
			case hcl.TraverseAttr:
				names = append(names, step.Name)
			case hcl.TraverseIndex:
				if name := ""; hclfile.StoreValue(step.Key, &name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// Fingerprint identifies what the block with that header means: its words, and the local values and the files that it reads.
// It is the same in another checkout, unless the block reads a file that cannot be told.
func (f *File) Fingerprint(header hcl.Range) string {
	if _, done := f.fingerprints[header]; !done {
		f.fingerprints[header] = f.fingerprint(header)
	}
	return f.fingerprints[header]
}

func (f *File) fingerprint(header hcl.Range) string {
	parsed := f.parsed[header.Filename]
	if parsed == nil {
		return "" // A flag has made the rule.
	}
	blocks := parsed.Body.(*hclsyntax.Body).Blocks
	i, _ := slices.BinarySearchFunc(blocks, header.Start.Byte, func(block *hclsyntax.Block, start int) int { return block.TypeRange.Start.Byte - start })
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
		add(hcl.Traversal{hcl.TraverseRoot{Name: "local"}, hcl.TraverseAttr{Name: name}}.TraverseAbs(f.ContextOf(header)))
	}
	for _, call := range fileCalls(block) {
		add(call.Value(f.ContextOf(header)))
	}
	slices.Sort(read)
	fmt.Fprintf(hash, "%q", read)
	return string(hash.Sum(nil))
}
