package policy

import (
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// TestSuffix ends the name of a file of tests, which is never read as rules.
const TestSuffix = ".test.hcl"

// IsTestFile reports whether the name ends in [TestSuffix], in any letter case.
func IsTestFile(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), TestSuffix)
}

// IsRulesFile reports whether a file of that name is read with its folder.
func IsRulesFile(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".hcl") && name[0] != '.' && !IsTestFile(name)
}

// CheckFormatVersion reads the argument of that name at the top of a rules file.
func CheckFormatVersion(args *hclfile.Arguments) {
	if version := ""; args.Read("format_version", `"1"`, &version) && version != "1" {
		args.Reject("format_version", `must be "1". This file needs a newer tfassert`)
	}
}
