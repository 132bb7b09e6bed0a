package project

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// RootDeclaration is what a root block declares of one root module with one state. Its paths are absolute.
type RootDeclaration struct {
	// Name is the label of the block, followed by "/" and the key under for_each.
	Name, Label string
	Settings
	// DependsOn holds roots of this file or of a higher one. They form no cycle.
	DependsOn []*RootDeclaration
	// Watch holds patterns of further paths that touch the root.
	Watch []string
	// WatchOnly is set if no doubt is to touch the root.
	WatchOnly bool

	File   *File
	Source hcl.Range
}

// Settings decide what Terraform plans in a root, and against which state.
type Settings struct {
	// Dir need not exist, and may not be canonical.
	Dir                    string
	VarFiles, BackendFiles []string
	// Variables holds no null.
	Variables map[string]cty.Value
	// BackendConfig holds each value as the flag -backend-config takes it.
	BackendConfig map[string]string
	Workspace     string
	Environment   map[string]string
}

// pendingRoot is a root whose depends_on is still names.
type pendingRoot struct {
	root          *RootDeclaration
	upstreamNames []string
	dependsOn     *hcl.Attribute
}

type rootInstance struct {
	name string
	ctx  *hcl.EvalContext
}

func rootInstances(label string, args *hclfile.Arguments) []rootInstance {
	if args.Attributes["for_each"] == nil {
		return []rootInstance{{label, args.Context}}
	}
	const want = "must be a map, or a set of strings"
	collection, ok := args.Value("for_each")
	elements := map[string]cty.Value{}
	var keys []string
	switch {
	case args.Diags.HasErrors():
	case !ok:
		args.Reject("for_each", want)
	case collection.Type().IsMapType() || collection.Type().IsObjectType():
		elements = collection.AsValueMap()
	case hclfile.StoreValue(collection, &keys):
		for _, key := range keys {
			elements[key] = cty.StringVal(key)
		}
	default:
		args.Reject("for_each", want)
	}
	if len(elements) == 0 && !args.Diags.HasErrors() {
		args.Reject("for_each", "is empty, so nothing would be planned. Correct its pattern, or remove the block")
	}

	var instances []rootInstance
	for _, key := range slices.Sorted(maps.Keys(elements)) {
		ctx := args.Context.NewChild()
		each := cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(key), "value": elements[key]})
		ctx.Variables = map[string]cty.Value{"each": each}
		instances = append(instances, rootInstance{label + "/" + key, ctx})
	}
	return instances
}

func decodeSettings(args *hclfile.Arguments, baseDir string) Settings {
	settings := Settings{
		VarFiles:      decodePaths(args, "var_files", baseDir),
		Variables:     decodeValues(args, "variables", `{ region = "eu-west-1" }`),
		BackendFiles:  decodePaths(args, "backend_files", baseDir),
		BackendConfig: decodeBackendConfig(args),
		Environment:   decodeEnvironment(args, "environment"),
	}
	if args.Read("dir", "a string", &settings.Dir) {
		settings.Dir = hclfile.PathFrom(baseDir, settings.Dir)
	}
	if args.Read("workspace", "a string", &settings.Workspace) && settings.Workspace == "" {
		args.Reject("workspace", "must not be empty")
	}
	return settings
}

func decodePaths(args *hclfile.Arguments, name, baseDir string) (paths []string) {
	args.Read(name, "a list of paths", &paths)
	for i, path := range paths {
		paths[i] = hclfile.PathFrom(baseDir, path)
	}
	return paths
}

// decodeValues leaves out the entries that are null.
func decodeValues(args *hclfile.Arguments, argument, example string) map[string]cty.Value {
	value, ok := args.Value(argument)
	if !ok {
		return nil
	}
	if !value.Type().IsMapType() && !value.Type().IsObjectType() {
		args.Reject(argument, "must be a map, such as %s", example)
		return nil
	}
	values := map[string]cty.Value{}
	maps.Copy(values, value.AsValueMap())
	maps.DeleteFunc(values, func(_ string, entry cty.Value) bool { return entry.IsNull() })
	return values
}

func decodeBackendConfig(args *hclfile.Arguments) map[string]string {
	values := decodeValues(args, "backend_config", `{ key = "network.tfstate" }`)
	if values == nil {
		return nil
	}
	settings := map[string]string{}
	for name, value := range values {
		settings[name] = string(hclwrite.TokensForValue(value).Bytes())
		if value.Type() == cty.String {
			settings[name] = value.AsString()
		}
	}
	return settings
}
