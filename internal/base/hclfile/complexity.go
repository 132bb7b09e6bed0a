package hclfile

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// TooComplex returns the first token at which brackets nest deeper than the limit, or at which a top-level block holds
// more operators, or nil. The parser recurses on both, and a stack overflow cannot be caught.
func TooComplex(tokens hclsyntax.Tokens, nestingLimit, operatorLimit int) *hcl.Range {
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		case hclsyntax.TokenNewline:
			if depth == 0 {
				operators = 0
			}
		}
		if recursesOn(token.Type) {
			operators++
		}
		if depth > nestingLimit || operators > operatorLimit {
			return new(token.Range)
		}
	}
	return nil
}

func recursesOn(token hclsyntax.TokenType) bool {
	return token == hclsyntax.TokenTemplateControl || strings.ContainsRune("+-*/%!?<>≤≥≔≠∧∨[", rune(token))
}
