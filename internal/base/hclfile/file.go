// Package hclfile reads the HCL files that are written for tfassert: their text, their arguments and their mistakes.
package hclfile

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/limit"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

var (
	fileLimit     = limit.Limit{Max: 4 << 20, Text: "The file is larger than 4 MiB, which is the limit for one rules file."}
	nestingLimit  = limit.Limit{Max: 100, Text: "Brackets may nest 100 deep."}
	operatorLimit = limit.Limit{Max: 10_000, Text: "A block may hold 10000 operators."}
)

// Read returns the text of a file as UTF-8, with "\n" at the ends of its lines. Its errors call the file by name.
func Read(path, name string) ([]byte, error) {
	file, err := regularfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	source, err := io.ReadAll(io.LimitReader(text, int64(fileLimit.Max)+1))
	switch {
	case err != nil:
		return nil, err
	// A snippet of a plan that was given as rules would print its secrets.
	case bytes.HasPrefix(bytes.TrimSpace(source), []byte("{")):
		return nil, fmt.Errorf("%s is JSON, but rules are written in HCL", name)
	case bytes.IndexByte(source, 0) >= 0:
		return nil, fmt.Errorf("%s is binary data, or UTF-16 without a byte-order mark, but rules are text", name)
	case fileLimit.Check(len(source)) != nil:
		return nil, fmt.Errorf("%s: %s\nSplit it, and include the parts", name, fileLimit.Text)
	}
	// HCL would keep the carriage returns in a heredoc, and takes none that stands alone for a line's end.
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(source))), nil
}

// Parse rejects source that is too complex to parse safely.
func Parse(source []byte, name string) (*hcl.File, hcl.Diagnostics) {
	tokens, _ := hclsyntax.LexConfig(source, name, hcl.InitialPos)
	if at := TooComplex(tokens, nestingLimit.Max, operatorLimit.Max); at != nil {
		return nil, hcl.Diagnostics{Problem(*at, "Expression too complex", "%s %s", nestingLimit.Text, operatorLimit.Text)}
	}
	return hclsyntax.ParseConfig(source, name, hcl.InitialPos)
}

// PathFrom returns the path that a file in baseDir means.
func PathFrom(baseDir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(baseDir, path)
}
