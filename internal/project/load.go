package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/graph"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/suggest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/check"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
)

// loader reads the files that make up one [File].
type loader struct {
	project *Project
	file    *File
	blocks  hcl.Blocks
	diags   hcl.Diagnostics
	// readAbove holds the files that this one includes, but that a higher one has read.
	readAbove []*hcl.File
	// incomplete is set if a file, or a part of one, could not be read.
	incomplete bool
}

// read parses a file and what it includes, unless this file or one above has read it already.
func (l *loader) read(path string) error {
	name := l.project.Show(path)
	identity, err := canonical(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	for _, file := range l.file.chain() {
		if readAs, done := file.identities[identity]; done {
			if file != l.file {
				l.readAbove = append(l.readAbove, file.parsed[readAs])
			}
			return nil
		}
	}
	l.file.identities[identity] = name
	source, err := hclfile.Read(path, name)
	if err != nil {
		return err
	}
	parsed, diags := hclfile.Parse(source, name)
	l.file.parsed[name] = parsed
	l.file.Paths = append(l.file.Paths, name)
	l.diags = append(l.diags, diags...)
	if diags.HasErrors() {
		l.incomplete = true
		return nil
	}

	schema := hclfile.Schema("format_version", "include", "baseline")
	schema.Blocks = append(policy.BlockTypes(),
		hcl.BlockHeaderSchema{Type: "root", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "preflight", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "pack", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "discover"})
	content, diags := parsed.Body.Content(schema)
	l.blocks = append(l.blocks, content.Blocks...)
	args := &hclfile.Arguments{Attributes: content.Attributes, Diags: diags}
	included := l.decodeHeader(args, filepath.Dir(path))
	l.diags = append(l.diags, args.Diags...)
	for _, path := range included {
		if err := l.read(path); err != nil {
			return err
		}
	}
	return nil
}

// decodeHeader reads the arguments at the top of a file in dir, and returns the files that it includes.
func (l *loader) decodeHeader(args *hclfile.Arguments, dir string) (included []string) {
	policy.CheckFormatVersion(args)
	if path := ""; args.Read("baseline", "the path of a file", &path) {
		if l.file.Baseline != "" || path == "" {
			args.Reject("baseline", "must name one file, once for a rules file and all that is read with it")
		}
		l.file.Baseline = hclfile.PathFrom(dir, path)
	}
	for _, path := range hclfile.Strings[string](args, "include", func(string) error { return nil }) {
		files, err := rulesFilesAt(dir, path)
		if err != nil {
			args.Reject("include", "cannot be read: %v", err)
			l.incomplete = true
		}
		included, l.file.folders = append(included, files...), append(l.file.folders, resolve(dir, path))
	}
	return included
}

func (l *loader) decode(flagRules []*policy.Rule) error {
	var outer *policy.Declarations
	if l.file.Above != nil {
		outer = l.file.Above.Declarations
	}
	declarations, diags := policy.Decode(l.blocks, outer, flagRules, l.project.Dir)
	l.file.Declarations = declarations
	l.diags = append(l.diags, diags...)
	if !declarations.IsComplete() {
		l.incomplete = true
		return nil
	}
	l.checkLocalsHaveEffect()
	l.decodeRoots()
	l.decodePreflights()
	l.decodeDiscovery()
	return l.decodePacks()
}

// arguments returns those of a block, and the folder from which its paths start.
func (l *loader) arguments(block *hcl.Block, schema *hcl.BodySchema) (args *hclfile.Arguments, dir string) {
	content, diags := block.Body.Content(schema)
	args = &hclfile.Arguments{Attributes: content.Attributes, Context: l.file.ContextOf(block.DefRange), Diags: diags}
	return args, l.project.DirOf(block.DefRange)
}

func (l *loader) decodeRoots() {
	schema := hclfile.Schema("for_each", "dir", "var_files", "variables", "backend_files", "backend_config",
		"workspace", "environment", "depends_on", "watch", "watch_only")
	var declared []pendingRoot
	var diags hcl.Diagnostics
	for _, block := range l.blocks.OfType("root") {
		args, baseDir := l.arguments(block, schema)
		for _, instance := range rootInstances(block.Labels[0], args) {
			args.Context = instance.ctx
			root := &RootDeclaration{
				Name:     instance.name,
				Label:    block.Labels[0],
				Settings: decodeSettings(args, baseDir),
				Watch:    decodePaths(args, "watch", baseDir),
				File:     l.file,
				Source:   block.DefRange,
			}
			args.Read("watch_only", "true or false", &root.WatchOnly)
			pending := pendingRoot{root: root, dependsOn: args.Attributes["depends_on"]}
			args.Read("depends_on", `a list of the names of roots, such as ["network"]`, &pending.upstreamNames)
			if root.Dir == "" && !args.Diags.HasErrors() {
				args.Diags = append(args.Diags, hclfile.BlockProblem(block, "Missing dir",
					"A root needs dir, the folder that holds its .tf files."))
			}
			if args.Diags.HasErrors() {
				break // The other instances would repeat the problem.
			}
			declared = append(declared, pending)
			l.file.Roots = append(l.file.Roots, root)
		}
		diags = append(diags, args.Diags...)
	}
	if !diags.HasErrors() {
		diags = resolveDependsOn(declared, l.file.Above)
	}
	l.diags = append(l.diags, diags...)
}

func (l *loader) decodePreflights() {
	schema := hclfile.Schema(append(check.CommandArguments(), "when", "severity")...)
	for _, block := range l.blocks.OfType("preflight") {
		args, baseDir := l.arguments(block, schema)
		preflight := decodePreflight(block, args, baseDir)
		if slices.ContainsFunc(l.file.Preflights, func(other Preflight) bool { return other.Name == preflight.Name }) {
			l.diags = append(l.diags, hclfile.BlockProblem(block, "Duplicate preflight",
				"A preflight named %q is already declared. Rename one of them.", preflight.Name))
		}
		l.file.Preflights = append(l.file.Preflights, preflight)
		l.diags = append(l.diags, args.Diags...)
	}
}

func (l *loader) decodeDiscovery() {
	for _, block := range l.blocks.OfType("discover") {
		if l.file.Discovery != nil {
			l.diags = append(l.diags, hclfile.BlockProblem(block, "Duplicate discover block",
				"Keep all exclusions in one discover block."))
		}
		args, _ := l.arguments(block, hclfile.Schema("exclude"))
		l.file.Discovery = &Discovery{}
		args.Read("exclude", `a list of patterns, such as ["templates/*"]`, &l.file.Discovery.Exclude)
		l.diags = append(l.diags, args.Diags...)
	}
}

// check returns all of the file's mistakes. Its waivers can name lowerRules, beside the rules of lower folders.
func (l *loader) check(lowerRules []*policy.Rule) error {
	if !l.incomplete {
		if err := l.checkRuleNames(lowerRules); err != nil {
			return err
		}
	}
	return l.file.Error(l.diags...)
}

// checkRuleNames keeps a file from taking the name of a higher file's rule, and from waiving that rule.
func (l *loader) checkRuleNames(lowerRules []*policy.Rule) error {
	waivable := graph.Set(policy.BuiltInRules())
	for _, rule := range lowerRules {
		waivable[rule.Name] = true
	}
	for _, rule := range l.file.Rules {
		waivable[rule.Name] = true
		if higher := l.file.Above.ruleNamed(rule.Name); higher != nil && rule.Source.Filename == "" {
			return fmt.Errorf("the rule %q, declared %s, has the name of a flag's rule\nRename it",
				rule.Name, WhereDeclared(higher))
		} else if higher != nil {
			l.diags = append(l.diags, hclfile.Problem(rule.Source, "Duplicate rule",
				"A rule named %q is already declared %s. Rename this one.", rule.Name, WhereDeclared(higher)))
		}
	}

	searched := false
	for _, waiver := range l.file.Waivers {
		if waivable[waiver.Rule] {
			continue
		}
		if central := l.file.chain()[0]; central.Central && central.ruleNamed(waiver.Rule) != nil {
			l.diags = append(l.diags, hclfile.Problem(waiver.Source, "Waiver of a rule of --rules",
				"The rule %q is declared %s, and only the files of --rules can waive it. Move the waiver there. "+
					"If the rule is this repository's own, include its file in %s and leave out --rules.",
				waiver.Rule, WhereDeclared(central.ruleNamed(waiver.Rule)), FileName))
			continue
		}
		if higher := l.file.Above.ruleNamed(waiver.Rule); higher != nil {
			l.diags = append(l.diags, hclfile.Problem(waiver.Source, "Waiver of a higher rule",
				"The rule %q is declared %s, above this file. Move the waiver there, or to a file above that.",
				waiver.Rule, WhereDeclared(higher)))
			continue
		}
		if !searched && !l.diags.HasErrors() {
			searched = true
			if err := l.addLowerRules(waivable); err != nil {
				return err
			}
		}
		if !waivable[waiver.Rule] {
			hint := ""
			if len(l.diags) < hclfile.MaxShownProblems {
				hint = suggest.Sentence(waiver.Rule, maps.Keys(waivable))
			}
			l.diags = append(l.diags, hclfile.Problem(waiver.Source, "Waiver of an unknown rule",
				"No rule is named %q.%s", waiver.Rule, hint))
		}
	}
	return nil
}

func (l *loader) addLowerRules(names map[string]bool) error {
	for _, dir := range l.project.FoldersWithFiles(l.file.Dir) {
		file, err := l.project.nearestFile(dir)
		if err != nil {
			return err
		}
		for _, rule := range file.Rules {
			names[rule.Name] = true
		}
	}
	return nil
}

// checkLocalsHaveEffect rejects a local value that is meant for an included file, if a higher file includes that too.
// The included rules then use the higher file's value.
func (l *loader) checkLocalsHaveEffect() {
	own := hcl.Attributes{}
	for _, block := range l.blocks.OfType("locals") {
		attributes, _ := block.Body.JustAttributes()
		maps.Copy(own, attributes)
	}
	for _, included := range l.readAbove {
		for _, block := range included.Body.(*hclsyntax.Body).Blocks {
			for _, name := range localsUsedIn(block) {
				if local := own[name]; local != nil {
					delete(own, name)
					l.diags = append(l.diags, hclfile.Problem(local.NameRange, "Local value without effect",
						"A higher file, or --rules, reads %s too, so its rules use the local.%s from there. "+
							"Write a rule of your own for this folder, or include the file only here.",
						block.TypeRange.Filename, name))
				}
			}
		}
	}
}

// WhereDeclared says where a rule is declared, in words that follow "declared".
func WhereDeclared(rule *policy.Rule) string {
	if rule.Source.Filename == "" {
		return "by a flag"
	}
	return "at " + hclfile.Place(rule.Source)
}

// rulesFilesAt returns the file at path, or the rules files that stand directly in that folder. A file that is a
// symlink keeps its own folder, from which its paths start.
func rulesFilesAt(from, path string) ([]string, error) {
	full := resolve(from, path)
	info, err := os.Stat(full)
	switch {
	case path == "" || errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no rules file or directory %q", path)
	case err != nil:
		return nil, err
	case !info.IsDir() && policy.IsTestFile(path):
		return nil, fmt.Errorf("%s holds tests, not rules. Run it with tfassert test", path)
	case !info.IsDir():
		parent, name := filepath.Split(full)
		dir, err := canonical(parent)
		return []string{filepath.Join(dir, name)}, err
	}

	dir, err := canonical(full)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if policy.IsRulesFile(entry.Name()) && !entry.IsDir() {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("the rules directory %q holds no .hcl file (its subdirectories are not read)", path)
	}
	return files, err
}

// mayDeclareRoots reports whether a file has a root block or includes others, without decoding it.
func mayDeclareRoots(path string) bool {
	source, err := hclfile.Read(path, path)
	if err != nil {
		return false
	}
	parsed, _ := hclfile.Parse(source, path)
	if parsed == nil {
		return false
	}
	schema := hclfile.Schema("include")
	schema.Blocks = []hcl.BlockHeaderSchema{{Type: "root", LabelNames: []string{"name"}}}
	content, _, _ := parsed.Body.PartialContent(schema)
	return len(content.Blocks) > 0 || len(content.Attributes) > 0
}
