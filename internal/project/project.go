// Package project finds and reads the tfassert.hcl files that govern a folder.
//
// A tfassert.hcl governs its own folder and all below it, as far as the git work tree goes. [Open] returns a [Project],
// which reads each such [File] once, with the files that it includes. This package decodes the root, preflight and
// discover blocks, and has the rules and waivers decoded for it. Package roots turns all that into the roots of a run.
//
// Every folder that this package takes or returns is canonical, as [Project.Canonical] makes it.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/once"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// FileName is the name of the rules file that governs its folder, and those below it.
const FileName = "tfassert.hcl"

// Project reads each file once, when it is first asked about a folder that the file governs. It is not safe for
// concurrent use.
type Project struct {
	// Dir is the current directory.
	Dir string
	// Current holds the files in and above Dir, outermost first, and is never empty. The files of --rules are one
	// [File] before them all. The rules of flags are part of the outermost tfassert.hcl, or of a File in its place.
	Current []*File

	isolated bool
	// named holds the files of --rules.
	named          []string
	namedFolders   []string
	flagRules      []*policy.Rule
	nearest        map[string]lookup
	workTrees      once.Map[string, string]
	scans          once.Map[string, []Folder]
	absences       once.Map[string, Absences]
	filesWithRoots map[string][]*File
	declaringFiles map[string][]*File
}

// lookup is the nearest file in or above a folder, which is nil if there is none.
type lookup struct {
	file *File
	err  error
}

// Open reads the files that govern dir, which stands for the current directory. A mistake in one is an
// [*hclfile.Error].
func Open(dir string, sources Sources) (*Project, error) {
	p := &Project{
		isolated:       sources.Isolated,
		nearest:        map[string]lookup{},
		filesWithRoots: map[string][]*File{},
		declaringFiles: map[string][]*File{},
	}
	var err error
	if p.Dir, err = canonicalWorkingDir(dir); err != nil {
		return nil, err
	}
	if p.flagRules, err = sources.flagRules(); err != nil {
		return nil, err
	}
	for _, path := range sources.Paths {
		files, err := rulesFilesAt(p.Dir, path)
		if err != nil {
			return nil, err
		}
		p.named, p.namedFolders = append(p.named, files...), append(p.namedFolders, resolve(p.Dir, path))
	}
	file, err := p.nearestFile(p.Dir)
	p.Current = file.chain()
	return p, err
}

// NamedDigest identifies the content of the files of --rules, wherever they are and whatever their line endings.
func (p *Project) NamedDigest() string {
	var contents []string
	for _, path := range p.named {
		// Open has reported a file that cannot be read.
		source, _ := hclfile.Read(path, path)
		contents = append(contents, strings.ReplaceAll(string(source), "\r\n", "\n"))
	}
	slices.Sort(contents)
	return digest.Of(contents)
}

// Base returns the folder from which an undeclared root is named.
func (p *Project) Base() string {
	return p.Current[0].Dir
}

// Governing returns the files in and above the folders, and in and above the current directory, each once.
func (p *Project) Governing(dirs ...string) ([]*File, error) {
	files := slices.Clone(p.Current)
	for _, dir := range dirs {
		nearest, err := p.nearestFile(dir)
		if err != nil {
			return nil, err
		}
		for _, file := range nearest.chain() {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func (p *Project) nearestFile(dir string) (*File, error) {
	if found, done := p.nearest[dir]; done {
		return found.file, found.err
	}
	var found lookup
	if parent, ok := p.parentInProject(dir); ok {
		found.file, found.err = p.nearestFile(parent)
	}
	// Reading a file above can read those below it.
	if found, done := p.nearest[dir]; done {
		return found.file, found.err
	}
	if found.err == nil {
		found.file, found.err = p.readFolder(dir, found.file)
	}
	p.nearest[dir] = found
	return found.file, found.err
}

// readFolder returns the file of dir or, if it has none, the one above.
func (p *Project) readFolder(dir string, above *File) (*File, error) {
	var paths []string
	path := filepath.Join(dir, FileName)
	// Lstat, so that a broken symlink is an error and not the absence of rules.
	if _, err := os.Lstat(path); !p.isolated && !errors.Is(err, fs.ErrNotExist) {
		if err := p.checkTrusted(path); err != nil {
			return nil, err
		}
		paths = []string{path}
	}
	isOutermost := above == nil && (dir == p.Dir || paths != nil && Contains(dir, p.Dir))
	if isOutermost {
		return p.loadOutermost(dir, paths)
	}
	if paths == nil {
		return above, nil
	}
	return p.load(&File{Dir: dir, Above: above}, paths, nil)
}

// checkTrusted rejects a file that nothing ties to the user's project, since its preflights would run.
func (p *Project) checkTrusted(path string) error {
	dir := filepath.Dir(path)
	if p.WorkTree(dir) != "" || Contains(p.Dir, dir) || slices.Contains(p.named, path) {
		return nil
	}
	if info, err := os.Stat(dir); err == nil && info.Mode()&fs.ModeSticky == 0 && !Contains(dir, p.Dir) {
		return nil
	}
	return p.Untrusted(path)
}

// Untrusted returns the error for a file outside git that would govern this run, but may be someone else's.
func (p *Project) Untrusted(path string) error {
	return fmt.Errorf("%s would govern this run, but it is in no git work tree, so it may be someone else's\n"+
		"Run tfassert in that file's folder, or accept it with --rules %[1]s, or skip all of its rules with --isolated",
		p.Show(path))
}

// loadOutermost reads the project's highest file, if paths has one, below the files of --rules.
func (p *Project) loadOutermost(dir string, paths []string) (*File, error) {
	file := &File{Dir: dir, onlyFlags: paths == nil}
	if p.isolated || p.named == nil {
		return p.load(file, append(paths, p.named...), p.flagRules)
	}
	file.Above = &File{Dir: dir, Central: true, onlyFlags: true}
	central, err := p.read(file.Above, p.named, nil)
	if err == nil && (central.incomplete || central.diags.HasErrors()) {
		err = central.check(p.flagRules)
	}
	if err == nil {
		_, err = p.load(file, paths, p.flagRules)
	}
	if err == nil {
		// Its waivers can name the project's rules, so they are checked last.
		err = central.check(file.Rules)
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// load reads the files at paths into a [File], of which only Dir and Above are set, and checks it.
func (p *Project) load(file *File, paths []string, flagRules []*policy.Rule) (*File, error) {
	l, err := p.read(file, paths, flagRules)
	if err != nil {
		return nil, err
	}
	// The check of waivers may read lower files, which need this one.
	p.nearest[file.Dir] = lookup{file: file}
	if err := l.check(nil); err != nil {
		return nil, err
	}
	return file, nil
}

// read decodes the files at paths into file. Their mistakes are in the loader that it returns.
func (p *Project) read(file *File, paths []string, flagRules []*policy.Rule) (*loader, error) {
	file.parsed = map[string]*hcl.File{}
	file.packFiles = map[string]*hcl.File{}
	file.identities = map[string]string{}
	l := &loader{project: p, file: file}
	for _, path := range paths {
		if err := l.read(path); err != nil {
			return nil, err
		}
	}
	// What is lost after a syntax error would be missed with further errors.
	if l.incomplete {
		return l, nil
	}
	return l, l.decode(flagRules)
}

// DirOf returns the folder of the file that holds a range.
func (p *Project) DirOf(source hcl.Range) string {
	return filepath.Dir(hclfile.PathFrom(p.Dir, source.Filename))
}

// Canonical returns the one spelling of a path that exists: absolute, without symbolic links, and in the letter case
// that the disk has. A relative path starts at the current directory.
func (p *Project) Canonical(path string) (string, error) {
	return canonical(resolve(p.Dir, path))
}

// Show returns a path as messages give it: from the current directory, so that it holds in another checkout too,
// unless the two have no folder in common.
func (p *Project) Show(path string) string {
	common := p.Dir
	for !Contains(common, path) && filepath.Dir(common) != common {
		common = filepath.Dir(common)
	}
	if filepath.Dir(common) == common && common != p.Dir {
		return filepath.ToSlash(path)
	}
	return Relative(p.Dir, path)
}

// WorkTree returns the top of the git work tree that holds dir, or "" outside git. A submodule is part of its
// superproject's. It needs no git program, which a job that only reviews may lack.
func (p *Project) WorkTree(dir string) string {
	return p.workTrees.Get(dir, func() (top string) {
		if parent := filepath.Dir(dir); parent != dir {
			top = p.WorkTree(parent)
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil && (top == "" || !isSubmodule(dir)) {
			return dir
		}
		return top
	})
}

// parentInProject returns the next folder in which to look for a file.
func (p *Project) parentInProject(dir string) (string, bool) {
	parent := filepath.Dir(dir)
	return parent, parent != dir && p.WorkTree(dir) != dir
}

// Scan lists dir and the folders below it, but for those that git ignores and those that tools fill. It follows
// no symlink. If git cannot say what it ignores, that is the error, and the folders include those.
func (p *Project) Scan(dir string) ([]Folder, error) {
	return p.scans.Try(dir, func() ([]Folder, error) { return scan(dir, p.WorkTree) })
}

// FoldersWithFiles returns the folders at or below dir that hold a tfassert.hcl.
func (p *Project) FoldersWithFiles(dir string) (dirs []string) {
	if p.isolated {
		return nil
	}
	// Without git's answer there are only more files to look at.
	folders, _ := p.Scan(dir)
	for _, folder := range folders {
		if folder.Holds(FileName) {
			dirs = append(dirs, folder.Dir)
		}
	}
	return dirs
}

// FilesDeclaring returns those of [Project.FilesWithRoots] that declare a root in dir. A root block can name a folder
// that its file does not govern, and that root must be the same from everywhere.
func (p *Project) FilesDeclaring(dir string) ([]*File, error) {
	_, err := p.FilesWithRoots(dir)
	return p.declaringFiles[dir], err
}

// FilesWithRoots returns every file with root blocks in the work tree of dir or, outside git, below the current
// directory.
func (p *Project) FilesWithRoots(dir string) ([]*File, error) {
	top := cmp.Or(p.WorkTree(dir), p.Dir)
	if files, done := p.filesWithRoots[top]; done || !Contains(top, dir) || filepath.Dir(top) == top {
		return files, nil
	}
	var files []*File
	for _, dir := range p.FoldersWithFiles(top) {
		// A mistake in a file without roots concerns only the roots that it governs.
		if !mayDeclareRoots(filepath.Join(dir, FileName)) {
			continue
		}
		file, err := p.nearestFile(dir)
		if err != nil {
			return nil, err
		}
		if len(file.Roots) > 0 {
			files = append(files, file)
		}
		for _, root := range file.Roots {
			if dir, err := canonical(root.Dir); err == nil && !slices.Contains(p.declaringFiles[dir], file) {
				p.declaringFiles[dir] = append(p.declaringFiles[dir], file)
			}
		}
	}
	p.filesWithRoots[top] = files
	return files, nil
}

// InputsOf returns the absolute paths on which the declarations of a file depend.
func (p *Project) InputsOf(f *File) Inputs {
	inputs := Inputs{Files: slices.AppendSeq(f.FilesRead(), maps.Keys(f.identities))}
	for _, used := range f.Packs {
		if used.IsLocal {
			inputs.Files = append(inputs.Files, used.Dir)
		}
	}
	for name, parsed := range f.parsed {
		inputs.Files = append(inputs.Files, hclfile.PathFrom(p.Dir, name))
		for _, block := range parsed.Body.(*hclsyntax.Body).Blocks {
			for _, call := range fileCalls(block) {
				// These blocks have been evaluated, so even a path that a loop makes is known.
				if wasRead := call.Name == "file" && (block.Type == "locals" || block.Type == "root"); !wasRead {
					inputs.addCall(call, f.ContextOf(call.Range()), p.DirOf(call.Range()))
				}
			}
		}
	}
	return inputs
}

// ShowPosition returns a file and line as [Project.Show] gives the file.
func (p *Project) ShowPosition(position config.Position) string {
	position.File = p.Show(position.File)
	return position.String()
}
