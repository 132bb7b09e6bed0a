// Package functions holds the functions that expressions in a rules file can call.
// One that shares its name with a function of Terraform behaves as that one does.
package functions

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"strings"

	"github.com/hashicorp/go-cty-funcs/filesystem"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// All returns the functions by name. Those that read files take paths relative to baseDir.
func All(baseDir string) map[string]function.Function {
	return map[string]function.Function{
		"abs":             stdlib.AbsoluteFunc,
		"alltrue":         overLists(overBools(allOf)),
		"anytrue":         overLists(overBools(anyOf)),
		"base64decode":    stringFunction(base64Decode),
		"base64encode":    stringFunction(base64Encode),
		"basename":        filesystem.BasenameFunc,
		"can":             can(),
		"ceil":            stdlib.CeilFunc,
		"chomp":           stdlib.ChompFunc,
		"chunklist":       overLists(stdlib.ChunklistFunc),
		"cidrcontains":    stringPredicate(cidrContains),
		"cidrhost":        overNetwork([]string{"hostnum"}, cidrHost),
		"cidrnetmask":     overNetwork(nil, cidrNetmask),
		"cidrs_overlap":   overLists(cidrsOverlap()),
		"cidrsubnet":      overNetwork([]string{"newbits", "netnum"}, cidrSubnet),
		"cidrsubnets":     cidrSubnets(),
		"coalesce":        coalesce(),
		"coalescelist":    coalesceList(),
		"compact":         overLists(stdlib.CompactFunc),
		"concat":          stdlib.ConcatFunc,
		"contains":        contains(),
		"csvdecode":       stdlib.CSVDecodeFunc,
		"dirname":         filesystem.DirnameFunc,
		"distinct":        overLists(distinct()),
		"element":         stdlib.ElementFunc,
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
		"isknown":         isKnown(),
		"issensitive":     isSensitive(),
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
		"startswith":      startsWith(),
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
		"try":             try(),
		"upper":           stdlib.UpperFunc,
		"urlencode":       stringFunction(urlEncode),
		"values":          stdlib.ValuesFunc,
		"version_matches": versionMatches(),
		"yamldecode":      limitedResult(limited(yaml.YAMLDecodeFunc, checkYAML)),
		"zipmap":          stdlib.ZipmapFunc,
	}
}
