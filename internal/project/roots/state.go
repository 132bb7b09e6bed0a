package roots

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// findState sets the root's backend settings, and the address of its state.
func (r *Root) findState(links *linkResolver) {
	backend, settings := "local", backendSettings{}
	if block := r.Tree.Module.Backend; block != nil {
		backend = block.Type
		r.BackendSettings = r.givenBackendSettings()
		// The user's own init may have been given more.
		if !r.OwnsDataDir {
			maps.Copy(settings, r.Place.InitialisedBackend(backend))
		}
		maps.Copy(settings, r.BackendSettings)
	}
	r.state = r.locate(backend, settings, r.EffectiveWorkspace(), links)
	r.stateIdentity = r.identifyState(settings)
}

// givenBackendSettings returns the settings of the backend block, with those that our init is given.
func (r *Root) givenBackendSettings() backendSettings {
	settings := backendSettings{}
	for name, value := range r.evaluation.Backend() {
		settings.add(name, value)
	}
	for _, flag := range r.InitFlags.Values("-backend-config") {
		if name, value, isSetting := strings.Cut(flag, "="); isSetting {
			settings[name] = value
		} else if flag != "" {
			settings.addFile(r.Place.Path(flag))
		}
	}
	maps.Copy(settings, r.BackendConfig)
	return settings
}

// backendFiles returns the files of settings that init is given.
func (r *Root) backendFiles() (files []string) {
	for _, flag := range r.InitFlags.Values("-backend-config") {
		if flag != "" && !strings.Contains(flag, "=") {
			files = append(files, r.Place.Path(flag))
		}
	}
	return files
}

func (s backendSettings) addFile(path string) {
	parse := hclparse.NewParser().ParseHCLFile
	if strings.HasSuffix(path, ".json") {
		parse = hclparse.NewParser().ParseJSONFile
	}
	file, diags := parse(path)
	if diags.HasErrors() {
		s[unknown] = path
		return
	}
	// A nested block is an error here, and so is told apart only by the file's bytes.
	attributes, diags := file.Body.JustAttributes()
	if diags.HasErrors() {
		s[unknown] = digest(file.Bytes)
	}
	for name, attribute := range attributes {
		value, _ := attribute.Expr.Value(nil)
		s.add(name, value)
	}
}

func (s backendSettings) add(name string, value cty.Value) {
	value, _ = value.UnmarkDeep()
	switch valueType := value.Type(); {
	case !value.IsKnown():
		s[name] = unknown
	case value.IsNull():
	case valueType.IsObjectType() || valueType.IsMapType():
		for key, nested := range value.AsValueMap() {
			s.add(name+"."+key, nested)
		}
	case value.CanIterateElements() && value.LengthInt() == 1 && value.AsValueSlice()[0].CanIterateElements():
		s.add(name, value.AsValueSlice()[0]) // A nested block.
	case !value.IsWhollyKnown():
		s[name] = unknown
	default:
		if text, err := convert.Convert(value, cty.String); err == nil {
			s[name] = text.AsString()
		} else {
			s[name] = string(hclwrite.TokensForValue(value).Bytes())
		}
	}
}

func (r *Root) addressOf(remote config.RemoteState, links *linkResolver) stateAddress {
	all := backendSettings{}
	all.add("backend", remote.Backend)
	all.add("workspace", remote.Workspace)
	all.add("config", remote.Config)
	settings := backendSettings{}
	for name, value := range all {
		if name == "config" {
			settings[unknown] = value
		} else if name, isSetting := strings.CutPrefix(name, "config."); isSetting {
			settings[name] = value
		}
	}
	return r.locate(all.get("backend", unknown), settings, all.get("workspace", "default"), links)
}

// identifyState returns a text that is equal for two roots that use one state, and "" if Terraform could not use any.
func (r *Root) identifyState(settings backendSettings) string {
	// Where the names are global, only another server can tell two states of one address apart.
	hasGlobalNames := slices.Contains([]string{"local", "s3", "azurerm", "gcs", "remote"}, r.state.backend)
	if hasGlobalNames && !r.state.isKnown() && !r.OwnsDataDir {
		return "" // Its init lacks a setting.
	}
	access := maps.Clone(settings)
	for name, value := range r.Environment {
		if !strings.HasPrefix(name, "TF_VAR_") {
			access[name] = value
		}
	}
	maps.DeleteFunc(access, func(name, _ string) bool {
		return cli.IsCredential(name) || r.state.backend == "local" || hasGlobalNames && !strings.Contains(strings.ToLower(name), "endpoint")
	})
	identity := digest(r.state.backend, r.state.container, r.state.key, access)
	if !isKnown(r.state.key) {
		identity += r.EffectiveWorkspace()
	}
	for name, value := range settings {
		if !isKnown(name+value) && (!hasGlobalNames || !r.state.isKnown()) {
			return digest(identity, r.Dir, r.VarFiles, r.Environment, r.BackendSettings)
		}
	}
	return identity
}

// refuseSharedState finds a selected root whose state is also another's. Each would delete what the other creates.
func refuseSharedState(selected, known []*Root) error {
	isSelected := setOf(selected)
	owners := map[string]*Root{}
	for _, root := range known {
		// What could not be parsed may hold the backend. Terraform will refuse it.
		if root.stateIdentity == "" || root.Tree.Module.Problems != nil {
			continue
		}
		if other := owners[root.stateIdentity]; other != nil && (isSelected[root] || isSelected[other]) {
			return fmt.Errorf("the roots %s and %s would share one state, and each would delete the other's resources\n"+
				"Give each its own backend key or workspace", other.Name, root.Name)
		}
		owners[root.stateIdentity] = root
	}
	return nil
}
