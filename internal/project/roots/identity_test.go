package roots_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/project"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/project/roots"
)

// modelRoot is what a generated project means a root to be.
type modelRoot struct {
	dir string
	// label and workspace are empty unless the root is declared.
	label, workspace string
	spellings        []string
	rules            []string
}

func within(dir, other string) bool {
	return dir == "." || other == dir || strings.HasPrefix(other, dir+"/")
}

func relative(from, to string) string {
	return project.Relative(filepath.Join("/", from), filepath.Join("/", to))
}

// generateProject returns nested rules files, declared and undeclared roots, and links to them.
func generateProject(random *rand.Rand) (content files, folders []string, model []*modelRoot) {
	content, folders = files{}, []string{"."}
	for i := range 4 + random.IntN(6) {
		folders = append(folders, path.Join(folders[random.IntN(len(folders))], fmt.Sprint("d", i)))
	}
	var withFiles []string
	for i, dir := range folders {
		content[path.Join(dir, "README")] = ""
		if random.IntN(5) < 2 {
			withFiles = append(withFiles, dir)
			content[path.Join(dir, project.FileName)] = fmt.Sprintf(`forbid "all_%d" {};`, i)
		}
	}

	for i, dir := range folders {
		if random.IntN(2) == 0 {
			continue
		}
		root := &modelRoot{dir: dir, spellings: []string{dir}}
		model = append(model, root)
		content[path.Join(dir, "main.tf")] = module
		if random.IntN(2) == 0 {
			link := path.Join(folders[random.IntN(len(folders))], fmt.Sprint("link", i))
			content[link] = "-> " + relative(path.Dir(link), dir)
			root.spellings = append(root.spellings, link)
		}
		spelling := func() string { return root.spellings[random.IntN(len(root.spellings))] }

		declaredIn := ""
		if len(withFiles) > 0 && random.IntN(2) == 0 {
			declaredIn = withFiles[random.IntN(len(withFiles))]
			root.label, root.workspace = fmt.Sprint("root", i), fmt.Sprint("w", i)
			content[path.Join(declaredIn, project.FileName)] += fmt.Sprintf(`root %q {;dir = %q;workspace = %q;};`, root.label, relative(declaredIn, spelling()), root.workspace)
		}
		for _, fileDir := range withFiles {
			if !within(fileDir, dir) && (declaredIn == "" || !within(fileDir, declaredIn)) {
				continue
			}
			pattern := relative(fileDir, spelling())
			if root.label != "" && within(fileDir, declaredIn) && random.IntN(2) == 0 {
				pattern = root.label
			}
			own := fmt.Sprintf("only_%d_in_%d", i, slices.Index(folders, fileDir))
			content[path.Join(fileDir, project.FileName)] += fmt.Sprintf(`forbid %q { roots = %q };`, own, pattern)
			root.rules = append(root.rules, fmt.Sprint("all_", slices.Index(folders, fileDir)), own)
		}
	}
	return content, folders, model
}

func TestARootIsTheSameFromEveryDirectoryAndUnderEverySpelling(t *testing.T) {
	t.Parallel()
	for seed := range uint64(30) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			content, folders, model := generateProject(rand.New(rand.NewPCG(seed, 10)))
			inGit := seed%3 != 0
			r := newFolder(t, content)
			if inGit {
				r.git("init", "--quiet")
			}
			for _, want := range model {
				for _, request := range requestsFor(r, want, folders) {
					selection, err := r.try(request)
					switch {
					// Outside git, only a run at the top can see the whole project.
					case !inGit && request.Dir != ".":
						if err != nil || want.label != "" {
							continue
						}
					case err != nil:
						if !inGit && strings.Contains(err.Error(), "may be someone else's") {
							continue
						}
						t.Fatalf("%+v: %v\n%s", request, err, describeFiles(content))
					}
					i := slices.IndexFunc(selection.Roots, func(root *roots.Root) bool { return root.Dir == r.path(want.dir) })
					if i < 0 && request.Arguments == nil {
						continue // Without arguments, a folder stands for the roots that are declared in or below it.
					}
					if i < 0 || request.Arguments != nil && len(selection.Roots) > 1 {
						t.Fatalf("%+v selects %v, want %s\n%s", request, roots.Names(selection.Roots), want.dir, describeFiles(content))
					}
					checkRoot(t, selection.Roots[i], want, fmt.Sprintf("%+v\n%s", request, describeFiles(content)))
				}
				selection, err := roots.ForReview(roots.ReviewRequest{Dir: r.top, Folders: want.spellings})
				if err != nil && !inGit {
					continue
				} else if err != nil {
					t.Fatalf("review in %v: %v\n%s", want.spellings, err, describeFiles(content))
				}
				for _, root := range selection.Roots {
					checkRoot(t, root, want, "review\n"+describeFiles(content))
				}
			}
		})
	}
}

func requestsFor(r repository, root *modelRoot, folders []string) (requests []roots.Request) {
	for _, spelling := range root.spellings {
		requests = append(requests, roots.Request{Dir: spelling}, roots.Request{Dir: spelling, Arguments: []string{"."}})
		for i, from := range folders {
			forms := []string{relative(from, spelling), "./" + relative(from, spelling) + "/", r.path(spelling)}
			requests = append(requests, roots.Request{Dir: from, Arguments: []string{forms[i%len(forms)]}})
		}
	}
	return requests
}

func checkRoot(t *testing.T, got *roots.Root, want *modelRoot, context string) {
	t.Helper()
	if got.Workspace != want.workspace || want.label != "" && got.Name != want.label {
		t.Fatalf("%s is %s with the workspace %q, want %+v: %s", want.dir, got.Name, got.Workspace, want, context)
	}
	applied := strings.Fields(policy(got))
	for _, rule := range want.rules {
		if !slices.Contains(applied, rule) {
			t.Fatalf("%s lacks the rule %s: %s", want.dir, rule, context)
		}
	}
	for _, rule := range applied {
		if strings.HasPrefix(rule, "only_") && !slices.Contains(want.rules, rule) {
			t.Fatalf("%s has the rule %s of another root: %s", want.dir, rule, context)
		}
	}
}

func describeFiles(content files) (text string) {
	for _, name := range slices.Sorted(maps.Keys(content)) {
		if content[name] != "" {
			text += name + ": " + content[name] + "\n"
		}
	}
	return text
}
