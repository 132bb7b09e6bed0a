package policy

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/expr"
)

// Fingerprint identifies what a block means: its expressions, and the constants and the files that they read.
// It is the same in another checkout, unless the block reads a file that cannot be told. It must not be stored.
type Fingerprint func() string

func (d *Declarations) fingerprintOf(block *hcl.Block) Fingerprint {
	ctx := d.ContextOf(block.DefRange)
	return sync.OnceValue(func() string {
		hash, attributes := sha256.New(), block.Body.(*hclsyntax.Body).Attributes
		fmt.Fprintf(hash, "%q %q", block.Type, block.Labels)
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			fmt.Fprintf(hash, "%q", name)
			d.describe(hash, attributes[name].Expr, ctx)
		}
		return string(hash.Sum(nil))
	})
}

// describe writes all that decides the value of an expression, whatever its layout.
func (d *Declarations) describe(w io.Writer, node hclsyntax.Expression, ctx *hcl.EvalContext) {
	node = expr.Unwrap(node)
	var details []any
	switch e := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		details = []any{e.Val}
	case *hclsyntax.ScopeTraversalExpr:
		value, _ := e.Value(ctx) // Only a constant has one.
		details = []any{expr.Spell(e.Traversal), value}
	case *hclsyntax.RelativeTraversalExpr:
		details = []any{expr.Spell(e.Traversal)}
	case *hclsyntax.ObjectConsKeyExpr:
		details = []any{hcl.ExprAsKeyword(e)}
	case *hclsyntax.BinaryOpExpr:
		details = []any{fmt.Sprintf("%p", e.Op)}
	case *hclsyntax.UnaryOpExpr:
		details = []any{fmt.Sprintf("%p", e.Op)}
	case *hclsyntax.ForExpr:
		details = []any{e.KeyVar, e.ValVar, e.Group, e.KeyExpr == nil}
	case *hclsyntax.FunctionCallExpr:
		details = []any{e.Name, e.ExpandFinal}
		if strings.HasPrefix(e.Name, "file") {
			content, diags := e.Value(ctx)
			if details = append(details, content); diags.HasErrors() {
				details = append(details, d.workingDir)
			}
		}
	}
	fmt.Fprintf(w, "(%T %#v", node, details)
	for _, place := range expr.Operands(node) {
		d.describe(w, *place, ctx)
	}
	fmt.Fprint(w, ")")
}
