package changed

import (
	"path/filepath"
	"regexp"
	"strings"
)

// versionFile matches the end of the path of a file by which a version manager chooses Terraform or OpenTofu.
var versionFile = regexp.MustCompile(`/(` + strings.Join([]string{
	`\.(terraform|opentofu)-version`, // tfenv, tofuenv and tenv
	`\.tfswitch(rc|\.toml)`,          // tfswitch
	`\.tool-versions`,                // asdf
	// mise has a file for each environment, such as mise.ci.toml, and lock files.
	`(\.config/)?\.?mise(\.[^/]+)?\.(toml|lock)`,
	`(\.config/)?\.?mise/((config|mise)(\.[^/]+)?\.(toml|lock)|conf\.d/.+\.toml)`,
	`(\.config/)?\.?miserc\.toml`,
}, "|") + `)$`)

// folderOfVersionFile returns the folder in and below which a version manager's file applies, if path is one.
func folderOfVersionFile(path string) (dir string, ok bool) {
	match := versionFile.FindStringIndex(filepath.ToSlash(path))
	if match == nil {
		return "", false
	}
	return filepath.Clean(path[:match[0]+1]), true
}
