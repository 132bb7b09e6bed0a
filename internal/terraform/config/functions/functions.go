// Package functions holds Terraform's functions, for evaluating .tf files and rules files. Most are cty's own. Those
// that Terraform adds or changes are written here, since its code cannot be imported, and a test compares them with it.
package functions

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"maps"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-cty-funcs/filesystem"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// All returns the functions of a rules file by name. Those that read files take paths relative to baseDir.
func All(baseDir string) map[string]function.Function {
	all := OfTerraform(baseDir)
	maps.Copy(all, map[string]function.Function{
		"can": can(), "try": try(), "issensitive": isSensitive(), "startswith": startsWith(false),
		// These differ from Terraform's only for a null without a type.
		"coalescelist": coalesceList(), "contains": contains(),
		// These are not Terraform's.
		"cidrs_overlap": overLists(cidrsOverlap()), "isknown": isKnown(), "version_matches": versionMatches(),
	})
	return all
}

// Watched is [All], but first shows watch each path that a function is about to read or list. An error stops the call.
func Watched(baseDir string, watch func(function, path string) error) map[string]function.Function {
	all := All(baseDir)
	for _, name := range []string{"file", "fileexists", "fileset"} {
		all[name] = limited(all[name], func(args []cty.Value) error {
			path := text(args[0])
			if name == "fileset" {
				path = filepath.Join(path, text(args[1]))
			}
			if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
				path = filepath.Join(baseDir, path)
			}
			return watch(name, path)
		})
	}
	return all
}

// OfTerraform returns those of Terraform's functions that we have, and that look at nothing but their arguments'
// values.
func OfTerraform(baseDir string) map[string]function.Function {
	return map[string]function.Function{
		"abs":             stdlib.AbsoluteFunc,
		"alltrue":         overLists(overBools(allOf)),
		"anytrue":         overLists(overBools(anyOf)),
		"base64decode":    stringFunction(base64Decode),
		"base64encode":    stringFunction(base64Encode),
		"basename":        filesystem.BasenameFunc,
		"ceil":            stdlib.CeilFunc,
		"chomp":           stdlib.ChompFunc,
		"chunklist":       overLists(stdlib.ChunklistFunc),
		"cidrcontains":    stringPredicate(cidrContains),
		"cidrhost":        overNetwork([]string{"hostnum"}, cidrHost),
		"cidrnetmask":     overNetwork(nil, cidrNetmask),
		"cidrsubnet":      overNetwork([]string{"newbits", "netnum"}, cidrSubnet),
		"cidrsubnets":     cidrSubnets(),
		"coalesce":        coalesce(),
		"coalescelist":    stdlib.CoalesceListFunc,
		"compact":         overLists(stdlib.CompactFunc),
		"concat":          stdlib.ConcatFunc,
		"contains":        stdlib.ContainsFunc,
		"csvdecode":       stdlib.CSVDecodeFunc,
		"dirname":         filesystem.DirnameFunc,
		"distinct":        overLists(distinct()),
		"element":         element(),
		"endswith":        stringPredicate(infallible(strings.HasSuffix)),
		"file":            limited(filesystem.MakeFileFunc(baseDir, false), checkFile(baseDir)),
		"fileexists":      filesystem.MakeFileExistsFunc(baseDir),
		"fileset":         filesystem.MakeFileSetFunc(baseDir),
		"flatten":         stdlib.FlattenFunc,
		"floor":           stdlib.FloorFunc,
		"format":          limited(stdlib.FormatFunc, checkFormat),
		"formatdate":      stdlib.FormatDateFunc,
		"formatlist":      limited(stdlib.FormatListFunc, checkFormat),
		"indent":          limited(stdlib.IndentFunc, checkIndent),
		"index":           index(),
		"join":            overLists(limited(stdlib.JoinFunc, checkJoin)),
		"jsondecode":      limitedResult(limited(stdlib.JSONDecodeFunc, checkJSON)),
		"jsonencode":      stdlib.JSONEncodeFunc,
		"keys":            stdlib.KeysFunc,
		"length":          length(),
		"log":             stdlib.LogFunc,
		"lookup":          lookup(),
		"lower":           stdlib.LowerFunc,
		"max":             stdlib.MaxFunc,
		"md5":             stringFunction(digest(md5.New)),
		"merge":           stdlib.MergeFunc,
		"min":             stdlib.MinFunc,
		"one":             one(),
		"parseint":        limited(stdlib.ParseIntFunc, checkDigits),
		"pow":             stdlib.PowFunc,
		"range":           stdlib.RangeFunc,
		"regex":           stdlib.RegexFunc,
		"regexall":        stdlib.RegexAllFunc,
		"replace":         limited(replace(), checkReplace),
		"reverse":         stdlib.ReverseListFunc,
		"setintersection": overLists(stdlib.SetIntersectionFunc),
		"setproduct":      limited(stdlib.SetProductFunc, checkProduct),
		"setsubtract":     overLists(stdlib.SetSubtractFunc),
		"setunion":        overLists(stdlib.SetUnionFunc),
		"sha1":            stringFunction(digest(sha1.New)),
		"sha256":          stringFunction(digest(sha256.New)),
		"sha512":          stringFunction(digest(sha512.New)),
		"signum":          stdlib.SignumFunc,
		"slice":           stdlib.SliceFunc,
		"sort":            overLists(stdlib.SortFunc),
		"split":           stdlib.SplitFunc,
		"startswith":      startsWith(true),
		"strcontains":     stringPredicate(infallible(strings.Contains)),
		"strrev":          stdlib.ReverseFunc,
		"substr":          stdlib.SubstrFunc,
		"sum":             sum(),
		"timeadd":         stdlib.TimeAddFunc,
		"timecmp":         timeCompare(),
		"title":           stdlib.TitleFunc,
		"tobool":          stdlib.MakeToFunc(cty.Bool),
		"tolist":          overLists(stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType))),
		"tomap":           stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"tonumber":        limitedResult(limited(stdlib.MakeToFunc(cty.Number), checkDigits)),
		"toset":           overLists(stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType))),
		"tostring":        stdlib.MakeToFunc(cty.String),
		"trim":            stdlib.TrimFunc,
		"trimprefix":      stdlib.TrimPrefixFunc,
		"trimspace":       stdlib.TrimSpaceFunc,
		"trimsuffix":      stdlib.TrimSuffixFunc,
		"upper":           stdlib.UpperFunc,
		"urlencode":       stringFunction(urlEncode),
		"values":          stdlib.ValuesFunc,
		"version_matches": versionMatches(),
		"yamldecode":      limitedResult(limited(yaml.YAMLDecodeFunc, checkYAML)),
		"zipmap":          stdlib.ZipmapFunc,
	}
}
