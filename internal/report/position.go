package report

import (
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// position is a line of a file. The zero value is nowhere.
type position struct {
	file string
	line int
}

func rulePosition(f *result.Finding) position {
	return position{f.File, f.Line}
}

func resourcePosition(f *result.Finding) position {
	return position{f.ResourceFile, f.ResourceLine}
}

func (p position) String() string {
	if p.file == "" || p.line == 0 {
		return p.file
	}
	return p.file + ":" + strconv.Itoa(p.line)
}

// inRepository makes the path start at the top of the repository, which is where CI systems look for it.
func (p position) inRepository(r *result.Result) position {
	if p.file != "" && !filepath.IsAbs(p.file) {
		p.file = path.Join(r.WorkingDir, filepath.ToSlash(p.file))
	}
	return p
}

// codePosition is where in the repository a finding is best shown: at its resource, or else at its rule.
// A resource of a module that init downloaded is in no commit.
func codePosition(r *result.Result, f *result.Finding) position {
	resource := resourcePosition(f).inRepository(r)
	if resource.file != "" && !strings.Contains("/"+resource.file, "/.terraform/") {
		return resource
	}
	return rulePosition(f).inRepository(r)
}
