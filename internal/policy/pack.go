package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config/functions"
	"github.com/terraformproviderassert/terraform-provider-assert/packs"
)

const (
	builtInPrefix = "builtin:"
	gitPrefix     = "git::"
)

// Pack is a folder of rules files that stands alone. It sees nothing of the project but its inputs.
type Pack struct {
	// Name is its source, or for a local pack its path from the working directory.
	Name string
	// Dir is its folder, free of symlinks. It is empty for a built-in pack.
	Dir     string
	IsLocal bool
}

// PackFile is one file of a pack.
type PackFile struct {
	// Name is how messages call it.
	Name string
	Text []byte
}

// IsRemotePack reports whether a source names a pack that is not a folder of the user's.
func IsRemotePack(source string) bool {
	return strings.HasPrefix(source, builtInPrefix) || strings.HasPrefix(source, gitPrefix)
}

// OpenPack finds a pack, and fetches it if need be. A path starts at dir, and show turns it into the pack's name.
func OpenPack(source, dir string, show func(path string) string) (*Pack, error) {
	pack := &Pack{Name: source}
	var err error
	switch slashed := filepath.ToSlash(source) + "/"; {
	case strings.HasPrefix(source, builtInPrefix):
		return pack, nil
	case strings.HasPrefix(source, gitPrefix):
		pack.Dir, err = fetchPack(source, dir)
	case strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../") || filepath.IsAbs(source):
		pack.Dir, pack.IsLocal = hclfile.PathFrom(dir, source), true
		pack.Name = show(pack.Dir)
	default:
		err = errors.New(`a source is "builtin:aws", a path that starts with ./ or ../, or "git::URL//FOLDER?ref=COMMIT"`)
	}
	if err == nil {
		pack.Dir, err = filepath.EvalSymlinks(pack.Dir)
	}
	return pack, err
}

// Files returns those that stand directly in the pack's folder, and whose names are wanted.
func (p *Pack) Files(isWanted func(name string) bool) (files []PackFile, _ error) {
	folder, isBuiltIn := strings.CutPrefix(p.Name, builtInPrefix)
	entries, err := os.ReadDir(p.Dir)
	if isBuiltIn = isBuiltIn && p.Dir == ""; isBuiltIn {
		if entries, err = packs.Files.ReadDir(folder); err != nil {
			return nil, errors.New(`the only built-in pack is "builtin:aws"`)
		}
	}
	for _, entry := range entries {
		if err != nil || entry.IsDir() || !isWanted(entry.Name()) {
			continue
		}
		start, _, _ := strings.Cut(p.Name, "?ref=")
		file, onDisk := PackFile{Name: start + "/" + entry.Name()}, filepath.Join(p.Dir, entry.Name())
		if isBuiltIn {
			file.Text, err = fs.ReadFile(packs.Files, path.Join(folder, entry.Name()))
		} else if err = p.CheckRead("", onDisk); err == nil {
			file.Text, err = hclfile.Read(onDisk, file.Name)
		}
		file.Name = strings.TrimPrefix(file.Name, "./")
		files = append(files, file)
	}
	return files, err
}

// CheckRead refuses a path outside the pack. It is a watcher for [functions.Watched].
func (p *Pack) CheckRead(_, file string) error {
	// What does not exist, such as a pattern, is judged by the nearest folder that does.
	resolved, err := filepath.EvalSymlinks(file)
	for ; err != nil && filepath.Dir(file) != file; resolved, err = filepath.EvalSymlinks(file) {
		file = filepath.Dir(file)
	}
	if relative, err := filepath.Rel(p.Dir, resolved); p.Dir == "" || err != nil || !filepath.IsLocal(relative) ||
		!filepath.IsAbs(file) {
		return &functions.FatalError{
			Summary: "File outside the pack",
			Detail:  "A pack reads no file outside its own folder. Give it the value as an input.",
		}
	}
	return nil
}

// Decode returns the pack's rules, and adds its files to parsed. The error is for a pack that cannot be read.
func (p *Pack) Decode(inputs Inputs, parsed map[string]*hcl.File) (_ []*Rule, diags hcl.Diagnostics, _ error) {
	files, err := p.Files(IsRulesFile)
	if err != nil {
		return nil, nil, err
	}
	schema := hclfile.Schema("format_version")
	schema.Blocks = slices.DeleteFunc(BlockTypes(), func(block hcl.BlockHeaderSchema) bool { return block.Type == "waive" })
	var blocks hcl.Blocks
	for _, file := range files {
		var problems hcl.Diagnostics
		if parsed[file.Name], problems = hclfile.Parse(file.Text, file.Name); problems.HasErrors() {
			return nil, problems, nil
		}
		content, problems := parsed[file.Name].Body.Content(schema)
		for _, problem := range problems {
			problem.Detail += " A pack has only rules, variables, local values and functions."
		}
		args := &hclfile.Arguments{Attributes: content.Attributes, Diags: problems}
		CheckFormatVersion(args)
		blocks, diags = append(blocks, content.Blocks...), append(diags, args.Diags...)
	}
	d := newDeclarations(p.Dir)
	d.pack, d.localsUseFiles = p, inputs.UseFiles
	if diags = append(diags, d.decode(blocks, nil, inputs, nil)...); d.Rules == nil && !diags.HasErrors() {
		return nil, nil, fmt.Errorf("%s holds no rule (its subdirectories are not read)", p.Name)
	}
	return d.Rules, diags, nil
}
