package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/rules"
)

// TestSuffix ends the name of a file of tests, which is never read as rules.
const TestSuffix = ".test.hcl"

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

// load fills a file that has only its place.
func (p *Project) load(file *File, paths []string, flagRules []*rules.Rule) (*File, error) {
	file.parsed = map[string]*hcl.File{}
	file.identities = map[string]string{}
	file.fingerprints = map[hcl.Range]string{}
	l := &loader{project: p, file: file}
	for _, path := range paths {
		if err := l.read(path); err != nil {
			return nil, err
		}
	}
	// What is lost after a syntax error would be missed with further errors.
	if !l.incomplete {
		l.decode(flagRules)
		// The check of waivers may read lower files, which need this one.
		p.nearest[file.Dir] = lookup{file: file}
		if err := l.checkRuleNames(); err != nil {
			return nil, err
		}
	}
	if err := file.Error(l.diags...); err != nil {
		return nil, err
	}
	return file, nil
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
	schema.Blocks = append(rules.BlockTypes(),
		hcl.BlockHeaderSchema{Type: "root", LabelNames: []string{"name"}},
		hcl.BlockHeaderSchema{Type: "preflight", LabelNames: []string{"name"}},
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
	if version := ""; args.Read("format_version", `"1"`, &version) && version != "1" {
		args.Reject("format_version", `must be "1". This file needs a newer tfassert`)
	}
	if path := ""; args.Read("baseline", "the path of a file", &path) {
		if l.file.Baseline != "" || path == "" {
			args.Reject("baseline", "must name one file, once for a rules file and all that is read with it")
		}
		l.file.Baseline = hclfile.PathFrom(dir, path)
	}
	for _, path := range hclfile.Strings[string](args, "include", func(string) error { return nil }) {
		files, err := l.project.rulesFilesAt(dir, path)
		if err != nil {
			args.Reject("include", "cannot be read: %v", err)
			l.incomplete = true
		}
		included = append(included, files...)
	}
	return included
}

func (l *loader) decode(flagRules []*rules.Rule) {
	var outer *rules.Declarations
	if l.file.Above != nil {
		outer = l.file.Above.Declarations
	}
	declarations, diags := rules.Decode(l.blocks, outer, flagRules, l.project.Dir)
	l.file.Declarations = declarations
	l.diags = append(l.diags, diags...)
	l.refuseIdleLocals()
	l.decodeRoots()
	l.decodePreflights()
	l.decodeDiscovery()
}

// arguments returns those of a block, and the folder from which its paths start.
func (l *loader) arguments(block *hcl.Block, schema *hcl.BodySchema) (args *hclfile.Arguments, dir string) {
	content, diags := block.Body.Content(schema)
	args = &hclfile.Arguments{Attributes: content.Attributes, Context: l.file.ContextOf(block.DefRange), Diags: diags}
	return args, l.project.DirOf(block.DefRange)
}

// DirOf returns the folder of the file that holds a place.
func (p *Project) DirOf(source hcl.Range) string {
	return filepath.Dir(hclfile.PathFrom(p.Dir, source.Filename))
}

func (l *loader) decodeDiscovery() {
	for _, block := range l.blocks.OfType("discover") {
		if l.file.Discovery != nil {
			l.diags = append(l.diags, hclfile.BlockProblem(block, "Duplicate discover block", "Keep all exclusions in one discover block."))
		}
		args, _ := l.arguments(block, hclfile.Schema("exclude"))
		l.file.Discovery = &Discovery{}
		args.Read("exclude", `a list of patterns, such as ["templates/*"]`, &l.file.Discovery.Exclude)
		l.diags = append(l.diags, args.Diags...)
	}
}

// rulesFilesAt returns the file at path, or the rules files that stand directly in that folder. A file that is a link
// keeps its own place, from which its paths start.
func (p *Project) rulesFilesAt(from, path string) ([]string, error) {
	full := resolve(from, path)
	info, err := os.Stat(full)
	switch {
	case path == "" || errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no rules file or directory %q", path)
	case err != nil:
		return nil, err
	case !info.IsDir() && IsTestFile(path):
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
		if name := entry.Name(); !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".hcl") && name[0] != '.' && !IsTestFile(name) {
			files = append(files, filepath.Join(dir, name))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("the rules directory %q holds no .hcl file (its subdirectories are not read)", path)
	}
	return files, err
}

// IsTestFile reports whether the name ends in [TestSuffix], in any letter case.
func IsTestFile(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), TestSuffix)
}
