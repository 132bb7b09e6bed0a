package backend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// Record is what init has noted of a backend in a data directory. It has every setting that init was given,
// but nothing from the environment.
type Record struct {
	backendType string
	config      map[string]jsontext.Value
}

// ReadRecord reads the file in which init notes a backend. The record is empty unless init has set up one of that type.
func ReadRecord(file, backendType string) Record {
	var stored struct {
		Backend struct {
			Type   string                    `json:"type"`
			Config map[string]jsontext.Value `json:"config"`
		} `json:"backend"`
	}
	content, err := regularfile.Read(file)
	if err != nil || json.Unmarshal(content, &stored) != nil || stored.Backend.Type != backendType {
		return Record{backendType: backendType}
	}
	return Record{backendType: backendType, config: stored.Backend.Config}
}

// Settings returns the settings that init was given.
func (r Record) Settings() Settings {
	settings := Settings{}
	for name, text := range r.config {
		if text.Kind() == 'n' {
			continue // Most are null.
		}
		var value ctyjson.SimpleJSONValue
		if value.UnmarshalJSON(text) != nil {
			settings[name] = unknown
		} else {
			settings.add(name, value.Value)
		}
	}
	return settings
}

// IsFirstDigest reports whether a stored digest was made by [Record.FirstDigest], and not by [Config.Digest].
func IsFirstDigest(stored string) bool {
	return stored != "" && !strings.HasPrefix(stored, digestPrefix)
}

// FirstDigest returns the digest in the first form that manifests have held, and must not change. It covers only
// settings that are strings, so use it only to check a manifest that has no other.
func (r Record) FirstDigest(workspace string) string {
	locating := map[string][]string{
		"s3":      {"bucket", "key", "workspace_key_prefix", "endpoint"},
		"azurerm": {"storage_account_name", "container_name", "key"},
		"gcs":     {"bucket", "prefix"},
	}[r.backendType]
	settings := Settings{}
	for name, text := range r.config {
		counts := !credentialName.MatchString(name) && (locating == nil || slices.Contains(locating, name))
		if value := ""; counts && text.Kind() == '"' && json.Unmarshal(text, &value) == nil {
			settings[name] = value
		}
	}
	if r.backendType == "" || r.backendType == "local" {
		return digest.Of(Config{Settings: settings, Workspace: workspace}.Identity().LocalFile())
	}
	return digest.Of(fmt.Sprintf("%s %q %q map[]", r.backendType, workspace, settings))
}
