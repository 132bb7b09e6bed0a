package config

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
)

// The limits of one file.
var fileLimit = limit.Limit{Max: 64 << 20, Text: "is larger than 64 MiB, which is the limit for one file"}

const (
	maxNesting   = 1000
	maxOperators = 20_000 // in one top-level block
)

// Position is a line of a file. The line is 0 where the whole file or folder is meant.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// PositionOf returns the line at which a range starts.
func PositionOf(where hcl.Range) Position {
	return Position{File: where.Filename, Line: where.Start.Line}
}

// Problem is something that could not be read or understood. It never quotes a value.
type Problem struct {
	Position Position
	Summary  string
}

func (p Problem) Error() string {
	return p.Position.String() + ": " + p.Summary
}

// Unreadable is the problem of a file that cannot be read.
func Unreadable(path string) Problem {
	return Problem{Position: Position{File: path}, Summary: "Cannot be read"}
}

// firstProblem keeps one error, since the later ones of a file mostly follow from it.
func firstProblem(path string, diags hcl.Diagnostics) []Problem {
	for _, diag := range diags {
		if diag.Severity != hcl.DiagError {
			continue
		}
		problem := Problem{Position: Position{File: path}, Summary: diag.Summary}
		if diag.Subject != nil {
			problem.Position.Line = diag.Subject.Start.Line
		}
		return []Problem{problem}
	}
	return nil
}

// parseConfig returns as much of a configuration file as it can, in native syntax whichever it is written in.
func parseConfig(path string, content []byte) (*hclsyntax.Body, []Problem) {
	if !strings.HasSuffix(path, ".json") {
		body, diags := parseNative(path, content)
		return body, firstProblem(path, diags)
	}
	body, diags := parseJSON(path, content)
	translator := jsonTranslator{diags: diags}
	native := translator.body(body, "")
	return native, firstProblem(path, translator.diags)
}

// pieceBytes is how much of a large file is parsed at a time. hcl's tokens take 200 times the memory of their text.
const pieceBytes = 256 << 10

// parseNative parses a large file in pieces that end with a closing brace on a line of its own. If that is not the end of
// a top-level block, as in a heredoc, the piece has an error, and the file is parsed whole.
func parseNative(path string, content []byte) (*hclsyntax.Body, hcl.Diagnostics) {
	whole, start := &hclsyntax.Body{}, hcl.InitialPos
	for len(content) > pieceBytes {
		rest := content[start.Byte:]
		piece := rest
		if end := endOfBlock.FindIndex(rest[min(pieceBytes, len(rest)):]); end != nil {
			piece = rest[:pieceBytes+end[1]]
		}
		body, diags := parsePiece(path, piece, start)
		if diags.HasErrors() || len(body.Attributes) > 0 {
			break
		}
		if whole.Blocks = append(whole.Blocks, body.Blocks...); len(piece) == len(rest) {
			return whole, nil
		}
		start.Byte, start.Line = start.Byte+len(piece), start.Line+bytes.Count(piece, []byte("\n"))
	}
	return parsePiece(path, content, hcl.InitialPos)
}

var endOfBlock = regexp.MustCompile(`\n}\r?\n`)

func parsePiece(path string, content []byte, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics) {
	if diags := checkComplexity(content, path, hclsyntax.LexConfig); diags != nil {
		return &hclsyntax.Body{}, diags
	}
	parsed, diags := hclsyntax.ParseConfig(content, path, start)
	return parsed.Body.(*hclsyntax.Body), diags
}

func parseJSON(path string, content []byte) (hcl.Body, hcl.Diagnostics) {
	// This library limits nesting, and hcl does not. A name may be repeated, for one block after another.
	if !jsontext.Value(content).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return hcl.EmptyBody(), hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Invalid JSON"}}
	}
	parsed, diags := hcljson.Parse(content, path)
	return parsed.Body, diags
}

// ParseTemplate parses a file for templatefile. It returns nil if there is a problem.
func ParseTemplate(path string, content []byte) (hclsyntax.Expression, []Problem) {
	template, diags := parseTemplate(content, path, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, firstProblem(path, diags)
	}
	return template, nil
}

func parseTemplate(content []byte, path string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := checkComplexity(content, path, hclsyntax.LexTemplate); diags != nil {
		return nil, diags
	}
	return hclsyntax.ParseTemplate(content, path, start)
}

func parseExpression(content []byte, path string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics) {
	if diags := checkComplexity(content, path, hclsyntax.LexExpression); diags != nil {
		return nil, diags
	}
	return hclsyntax.ParseExpression(content, path, start)
}

type lexer func(content []byte, path string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

func checkComplexity(content []byte, path string, lex lexer) hcl.Diagnostics {
	// Lexing is half the cost of parsing, and most files hold too few of these characters to reach a limit.
	if countAny(content, "{[(") <= maxNesting && countAny(content, "+-*/%!?<>=&|[") <= maxOperators {
		return nil
	}
	tokens, _ := lex(content, path, hcl.InitialPos)
	if where := hclfile.TooComplex(tokens, maxNesting, maxOperators); where != nil {
		summary := fmt.Sprintf("Too complex: brackets may nest %d deep, and a block may hold %d operators", maxNesting,
			maxOperators)
		return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Subject: where}}
	}
	return nil
}

func countAny(content []byte, characters string) (count int) {
	for i := range len(characters) {
		count += bytes.Count(content, []byte{characters[i]})
	}
	return count
}
