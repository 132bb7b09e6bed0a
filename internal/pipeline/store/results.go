package store

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// The files of the results folder.
const (
	resultName    = "result.json"
	selectionName = "selection"
)

// MergeResults reads the results in --out folders, or in copies of their results folders, as one.
// It expands wildcards, which the shells of Windows leave to the program.
func MergeResults(patterns []string) (*result.Result, error) {
	var dirs []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Clean(pattern))
		if matches == nil || regularfile.PathExists(pattern) {
			matches = []string{pattern}
		}
		dirs = append(dirs, matches...)
	}
	var parts []*result.Result
	var previousSelection string
	for i, dir := range dirs {
		part, selection, err := readResult(dir)
		if err != nil {
			return nil, err
		}
		if part.Shard != nil && part.Shard.Count > 1 && selection == "" {
			return nil, fmt.Errorf("%s lacks the file %s, which tells the shards of one run from those of another\n"+
				"Copy each shard's whole results folder", dir, selectionName)
		}
		areShards := i > 0 && part.Shard != nil && parts[0].Shard != nil
		if areShards && selection != previousSelection {
			return nil, fmt.Errorf("%s and %s are shards of different sets of roots\n"+
				"Run every shard on one commit, with the same roots and --only", dirs[0], dir)
		}
		parts = append(parts, part)
		previousSelection = selection
	}
	return result.Merge(parts)
}

func readResult(dir string) (res *result.Result, selection string, err error) {
	resultsDir := dir
	if regularfile.PathExists(ResultsDir(dir)) {
		resultsDir = ResultsDir(dir)
	}
	file, err := regularfile.Open(filepath.Join(resultsDir, resultName))
	if err != nil {
		return nil, "", fmt.Errorf("%s holds no results\n"+
			"Name the --out folder of a run that finished, or a copy of the results folder in it", dir)
	}
	defer func() { _ = file.Close() }()
	if res, err = report.ReadJSON(file); err != nil {
		return nil, "", fmt.Errorf("cannot read %s: %w", file.Name(), err)
	}
	content, _ := regularfile.Read(filepath.Join(resultsDir, selectionName))
	return res, strings.TrimSpace(string(content)), nil
}
