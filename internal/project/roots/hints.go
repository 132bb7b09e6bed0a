package roots

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// hintsFor returns one hint for each reason why roots cannot be planned, or ordered, as they were found.
func hintsFor(p *project.Project, roots []*Root, terragrunt []string) (hints []result.Hint) {
	roots = filter(roots, func(root *Root) bool { return root.unusable == nil })
	slices.SortFunc(roots, func(a, b *Root) int { return cmp.Compare(a.Name, b.Name) })
	add := func(cause string, has func(*Root) bool, message func(first *Root) string) {
		found := filter(roots, has)
		if len(found) == 0 {
			return
		}
		hint := result.Hint{Cause: cause, Roots: Names(found), Message: message(found[0])}
		if first := found[0]; !first.IsDeclared() && cause != "order" {
			hint.Block = suggestedBlock(p, first)
		}
		hints = append(hints, hint)
	}

	add("workspaces", (*Root).lacksWorkspace, func(*Root) string {
		return "These roots seem to use workspaces, but would be planned only in the one that is selected. " +
			"Declare a root for each workspace."
	})
	add("backend", (*Root).lacksBackendSettings, func(first *Root) string {
		return fmt.Sprintf("These roots have a partial backend, so their states are not known: %s lacks %s (%s). "+
			"Give them backend_files or backend_config.",
			first.Name, firstFew(first.backend.MissingSettings()), p.ShowPosition(first.Tree.Module.Backend.Position))
	})
	add("variables", (*Root).lacksVariables, func(first *Root) string {
		missing := first.evaluation.MissingVariables()
		return fmt.Sprintf("These roots have variables without a value: %s lacks %s (%s). "+
			"Give them var_files or variables, or set TF_VAR_NAME as for a plan.",
			first.Name, firstFew(missing), p.ShowPosition(first.Tree.Module.Variables[missing[0]].Position))
	})
	add("order", func(root *Root) bool { return root.unexplainedAddress() != nil }, func(first *Root) string {
		return fmt.Sprintf("These roots have, or read, a state whose address cannot be evaluated, as at %s. "+
			"It orders nothing, so give the readers depends_on.", p.ShowPosition(*first.unexplainedAddress()))
	})
	if len(terragrunt) > 0 {
		hints = append(hints, terragruntHint(p, terragrunt))
	}
	return hints
}

func firstFew(names []string) string {
	return logtext.List(names, "and", 3)
}

// lacksWorkspace reports whether it is left to the checkout which of several workspaces a root is planned in.
func (r *Root) lacksWorkspace() bool {
	if r.backend.Workspace != "default" {
		return r.Workdir.Getenv("TF_WORKSPACE") == "" && !r.Tree.Module.RunsRemotely()
	}
	return r.Workspace == "" && (r.backend.ExpectsWorkspaces() || r.Tree.Module.ReadsWorkspace())
}

func (r *Root) lacksBackendSettings() bool {
	return r.backend.LacksSetting() && r.backend.MissingSettings() != nil
}

// lacksVariables leaves out HCP Terraform, whose workspaces hold variables.
func (r *Root) lacksVariables() bool {
	return !r.Tree.Module.RunsRemotely() && r.evaluation.MissingVariables() != nil
}

// unexplainedAddress returns the place of a state's address that cannot be evaluated, unless another hint may cure it.
func (r *Root) unexplainedAddress() *config.Position {
	if r.lacksWorkspace() || r.lacksVariables() {
		return nil
	}
	for _, read := range r.Reads {
		if !read.state.IsNamed() {
			return &read.Position
		}
	}
	if block := r.Tree.Module.Backend; block != nil && !r.state.IsNamed() && !r.lacksBackendSettings() {
		return &block.Position
	}
	return nil
}

// suggestedBlock returns a root block for all that a root lacks, with the files near it that seem to be meant.
func suggestedBlock(p *project.Project, root *Root) string {
	backendFiles, varFiles := settingsFilesNear(p, root.Dir)
	if !root.lacksBackendSettings() {
		backendFiles = nil
	}
	// Several files of one kind are most likely one for each environment.
	environments := environmentsOf(backendFiles)
	if environments == nil && root.lacksWorkspace() {
		environments = environmentsOf(varFiles)
	}
	// An environment needs its own file even if every variable has a default.
	if !root.lacksVariables() && environments == nil {
		varFiles = nil
	}
	lines := []string{"root " + literal(root.Name) + " {"}
	if environments != nil {
		lines = append(lines, "for_each = toset("+literals(environments)+")")
	} else if root.lacksWorkspace() {
		lines = append(lines, `for_each = toset(["dev", "prod"]) # the names of its workspaces`)
	}
	lines = append(lines, "dir = "+literal(project.Relative(p.Base(), root.Dir)))
	if root.lacksWorkspace() {
		lines = append(lines, "workspace = each.key")
	}
	if backendFiles != nil {
		lines = append(lines, "backend_files = "+filesFor(environments, backendFiles))
	} else if root.lacksBackendSettings() {
		lines = append(lines, "backend_config = "+placeholders(root.backend.MissingSettings()))
	}
	if varFiles != nil {
		lines = append(lines, "var_files = "+filesFor(environments, varFiles))
	} else if root.lacksVariables() {
		lines = append(lines, "variables = "+placeholders(root.evaluation.MissingVariables()))
	}
	return string(hclwrite.Format([]byte(strings.Join(lines, "\n") + "\n}\n")))
}

var (
	backendFileName  = regexp.MustCompile(`\.(tf)?backend$|backend.*(\.(hcl|conf|config|tfvars))$`)
	variableFileName = regexp.MustCompile(`\.tfvars(\.json)?$`)
)

// settingsFilesNear returns the backend files and the variable files in a root's folder and its subfolders or, for a
// kind of which it has none, in the nearest config folder above. The paths start at the top of the project.
func settingsFilesNear(p *project.Project, dir string) (backendFiles, varFiles []string) {
	patterns := []string{absolutePattern(dir, "*"), absolutePattern(dir, "*/*")}
	for above := filepath.Dir(dir); project.Contains(p.Base(), above) && above != dir; {
		patterns = append(patterns, absolutePattern(above, "config/*"))
		dir, above = above, filepath.Dir(above)
	}
	for _, pattern := range patterns {
		var backends, variables []string
		files, _ := filepath.Glob(pattern)
		for _, file := range files {
			// A subfolder's name counts too, as in backends/prod.hcl.
			switch name := filepath.Base(filepath.Dir(file)) + "/" + filepath.Base(file); {
			case !regularfile.Is(file) || config.IsAutomaticVariableFile(filepath.Base(file)):
			case strings.HasPrefix(filepath.Base(file), ".") || filepath.Base(file) == project.FileName:
			case backendFileName.MatchString(name):
				backends = append(backends, project.Relative(p.Base(), file))
			case variableFileName.MatchString(name):
				variables = append(variables, project.Relative(p.Base(), file))
			}
		}
		if backendFiles == nil {
			backendFiles = backends
		}
		if varFiles == nil {
			varFiles = variables
		}
	}
	return backendFiles, varFiles
}

var pathWord = regexp.MustCompile(`[^/._-]+|.`)

// environmentsOf returns the part in which the paths of several files differ, as dev and prod in backend-dev.hcl and
// backend-prod.hcl. It is nil for fewer than two files.
func environmentsOf(files []string) (environments []string) {
	if len(files) < 2 {
		return nil
	}
	words := make([][]string, len(files))
	for i, file := range files {
		words[i] = pathWord.FindAllString(file, -1)
	}
	// Each round drops what the paths start with, and turns them round.
	for range 2 {
		for !slices.ContainsFunc(words, func(w []string) bool { return len(w) == 1 || w[0] != words[0][0] }) {
			for i := range words {
				words[i] = words[i][1:]
			}
		}
		for _, w := range words {
			slices.Reverse(w)
		}
	}
	for _, w := range words {
		environments = append(environments, strings.Join(w, ""))
	}
	return environments
}

// filesFor writes a list of the one file that each environment has, or of a lone file that all share. Otherwise it
// leaves the choice to the user, since a list of all would give dev the values of prod.
func filesFor(environments, files []string) string {
	for _, file := range files {
		if environments == nil {
			break
		}
		parts := strings.Split(file, environments[0])
		lacksFile := func(environment string) bool { return !slices.Contains(files, strings.Join(parts, environment)) }
		if len(parts) == 1 || slices.ContainsFunc(environments, lacksFile) {
			continue
		}
		for i, part := range parts {
			quoted := literal(part)
			parts[i] = quoted[1 : len(quoted)-1]
		}
		return `["` + strings.Join(parts, "${each.key}") + `"]`
	}
	isInName := func(environment string) bool { return strings.Contains(files[0], environment) }
	if len(files) == 1 && !slices.ContainsFunc(environments, isInName) {
		return literals(files)
	}
	return `["..."] # choose from ` + logtext.OneLine(firstFew(files))
}

func literal(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

func literals(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = literal(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func placeholders(names []string) string {
	return "{ " + strings.Join(names, ` = "...", `) + ` = "..." }`
}

const aboutTerragrunt = "have a terragrunt.hcl, which tfassert does not read, and are not planned"

func terragruntHint(p *project.Project, dirs []string) result.Hint {
	hint := result.Hint{
		Cause: "terragrunt",
		Message: "These folders " + aboutTerragrunt + ". Declare a root for each, on a module with a backend block. " +
			"Or keep Terragrunt, and give its plans to tfassert review.",
	}
	for _, dir := range dirs {
		hint.Roots = append(hint.Roots, project.Relative(p.Base(), dir))
	}
	// A terragrunt.hcl above the others is most likely only included by them.
	example := hint.Roots[len(hint.Roots)-1]
	hint.Block = "root " + literal(example) + ` {
  dir            = "..."           # the folder of its terraform.source
  backend_config = { key = "..." } # its remote_state.config
  variables      = {}              # its inputs
  depends_on     = []              # its dependencies
}
`
	return hint
}

func describeTerragrunt(p *project.Project, dirs []string) []string {
	if len(dirs) == 0 {
		return nil
	}
	return []string{"These folders " + aboutTerragrunt + ": " + firstFew(terragruntHint(p, dirs).Roots) + "."}
}

// describeMissingFiles names the variable and backend files that are declared but absent. That stops nothing yet, since
// a preflight may write them.
func describeMissingFiles(p *project.Project, roots []*Root) []string {
	var missing []string
	for _, root := range filter(roots, (*Root).IsDeclared) {
		for _, file := range slices.Concat(root.VarFiles, root.BackendFiles) {
			if _, err := os.Stat(file); err != nil {
				missing = append(missing, p.Show(file)+" ("+hclfile.Place(root.declaration.Source)+")")
			}
		}
	}
	if missing == nil {
		return nil
	}
	slices.Sort(missing)
	return []string{"These files of root blocks do not exist: " + firstFew(slices.Compact(missing)) + ". " +
		"Correct the paths, which start at the block's file, or write the files before the plan."}
}
