package git

import (
	"slices"
	"strings"
)

// repositoryVariables tie git to one repository and one index. Git sets them for a hook, where they hold only at the
// top of the work tree.
var repositoryVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"}

// Environment returns env as a program in dir needs it, so that git finds each repository by its .git: the one around
// dir, a submodule, or a module that Terraform clones. If there is no .git, only env can say where the repository is.
func Environment(dir string, env []string) []string {
	namesRepository := func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	}
	if !slices.ContainsFunc(env, namesRepository) || NearestTop(dir) == "" {
		return env
	}
	return slices.DeleteFunc(slices.Clone(env), namesRepository)
}
