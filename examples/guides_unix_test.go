//go:build unix

package examples_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// step is a block of commands on a page. Only its last command may fail.
type step struct {
	commands []string
	exitCode string
	// output is what the page shows next, where a line of three dots stands for any lines.
	output string
}

// TestAccGettingStarted does what the page says, in one shell, as a user with an empty home.
func TestAccGettingStarted(t *testing.T) {
	t.Parallel()
	terraform, scratch := tftest.Terraform(t), t.TempDir()
	program := "terraform"
	if terraform.OpenTofu {
		program = "tofu"
	}
	steps := stepsOf(t, readText(t, "../docs/guides/getting-started.md"), scratch)
	if !slices.ContainsFunc(steps, func(s step) bool { return s.exitCode == "1" && s.output != "" }) {
		t.Fatal("the page stops no plan")
	}
	// Otherwise Go leaves a process behind that writes to the home.
	follow(t, append([]step{{commands: []string{"go telemetry off"}, exitCode: "0"}}, steps...),
		tftest.RepositoryRoot(), program, newUser(t, program, terraform.Path))
}

// TestAccRecipes runs each recipe in a copy of its repository. The shop is deployed first.
func TestAccRecipes(t *testing.T) {
	t.Parallel()
	terraform, bin := tftest.Terraform(t), t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/tfassert").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.Symlink(terraform.Path, filepath.Join(bin, filepath.Base(terraform.Path))); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"git", "cat", "sed"} {
		if err := os.Symlink(tftest.Tool(t, name), filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	for _, recipe := range strings.Split(readText(t, "../docs/guides/recipes.md"), "\n## ")[1:] {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("recipes")); err != nil {
				t.Fatal(err)
			}
			start := []string{
				"cd shop", "git init -b main", "git add .", "git -c user.name=test -c user.email=test@example.com commit -m Start",
				"echo '*.tfstate*' >.git/info/exclude", "tfassert deploy",
			}
			if strings.Contains(recipe, "<!-- in legacy -->") {
				start = []string{"cd legacy", "git init"}
			}
			steps := stepsOf(t, recipe, t.TempDir())
			if len(steps) == 0 {
				t.Fatal("the recipe runs nothing")
			}
			follow(t, append([]step{{commands: start, exitCode: "0"}}, steps...), dir, "", append(tftest.Env(t), "PATH="+bin))
		})
	}
}

// follow runs the steps in one shell, with program in the place of terraform.
func follow(t *testing.T, steps []step, dir, program string, env []string) {
	t.Helper()
	scratch := t.TempDir()
	var script strings.Builder
	for i, s := range steps {
		for _, command := range s.commands {
			command = regexp.MustCompile(`^terraform `).ReplaceAllString(command, program+" ")
			fmt.Fprintf(&script, "{ %s; } >'%s/output%d' 2>&1; printf $? >>'%[2]s/codes%[3]d'\n", command, scratch, i)
		}
	}
	shell := exec.Command("sh", "-c", script.String())
	shell.Dir, shell.Env = dir, env
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	for i, s := range steps {
		output := readText(t, filepath.Join(scratch, fmt.Sprint("output", i)))
		codes := readText(t, filepath.Join(scratch, fmt.Sprint("codes", i)))
		if codes != strings.Repeat("0", len(s.commands)-1)+s.exitCode || !shows(output, s.output) {
			t.Fatalf("%q ended with %s, and printed:\n%s\nThe page has:\n%s", s.commands, codes, output, s.output)
		}
	}
}

// stepsOf also makes a step of each file that the page says to save, or to add to.
func stepsOf(t *testing.T, page, scratch string) []step {
	t.Helper()
	block := regexp.MustCompile("(?s)(?:(?:Save this as|[Aa]dd this to) `(\\S+)`:\n\n)?(?:<!-- (?:exits (\\d)|from \\S+) -->\n)?```(\\w+)\n(.*?)```\n")
	var steps []step
	for _, match := range block.FindAllStringSubmatch(page, -1) {
		file, exitCode, language, content := match[1], max(match[2], "0"), match[3], match[4]
		switch {
		case file != "":
			saved := filepath.Join(scratch, fmt.Sprint("file", len(steps)))
			if err := os.WriteFile(saved, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			steps = append(steps, step{commands: []string{fmt.Sprintf("cat '%s' >>%s", saved, file)}, exitCode: "0"})
		case language == "sh":
			steps = append(steps, step{commands: strings.Split(strings.TrimSpace(content), "\n"), exitCode: exitCode})
		case language == "text":
			steps[len(steps)-1].output = content
		default:
			t.Fatalf("the page does not say what to do with:\n%s", content)
		}
	}
	return steps
}

// shows ignores spacing, colour, and the bar that Terraform draws beside an error.
func shows(output, excerpts string) bool {
	decoration := regexp.MustCompile("\x1b\\[[0-9;]*m|│")
	words := func(text string) string {
		return strings.Join(strings.Fields(decoration.ReplaceAllString(text, "")), " ")
	}
	rest := words(output)
	for excerpt := range strings.SplitSeq(excerpts, "...\n") {
		var found bool
		if _, rest, found = strings.Cut(rest, words(excerpt)); !found {
			return false
		}
	}
	return true
}

// newUser returns the environment of someone with one Terraform and an empty home. Only Go's caches are shared.
func newUser(t *testing.T, program, terraform string) []string {
	t.Helper()
	bin := t.TempDir()
	tools := map[string]string{program: terraform}
	for _, name := range []string{"go", "make", "mkdir", "cat"} {
		tools[name] = tftest.Tool(t, name)
	}
	for name, target := range tools {
		if err := os.Symlink(target, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return slices.ContainsFunc([]string{"terraform", "tofu", "tfassert"}, func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err == nil
		})
	})
	env := []string{"HOME=" + t.TempDir(), "PATH=" + strings.Join(append([]string{bin}, path...), ":"), "CHECKPOINT_DISABLE=1"}
	shared := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN", "CGO_ENABLED"}
	values, err := exec.Command("go", append([]string{"env"}, shared...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range strings.Split(string(values), "\n")[:len(shared)] {
		env = append(env, shared[i]+"="+value)
	}
	return env
}
