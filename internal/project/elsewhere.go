package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// FilesDeclaring returns those of [Project.FilesWithRoots] that declare a root in dir. A root block can name a folder
// that its file does not govern, and that root must be the same from everywhere.
func (p *Project) FilesDeclaring(dir string) ([]*File, error) {
	_, err := p.FilesWithRoots(dir)
	return p.declaringFiles[dir], err
}

// FilesWithRoots returns every file with root blocks in the work tree of dir or, outside git, below the current directory.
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
