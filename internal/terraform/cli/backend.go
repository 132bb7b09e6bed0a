package cli

import (
	"encoding/json"
	"os"
	"regexp"
)

// BackendRecord is the file in which init notes the backend and its settings.
func (p Place) BackendRecord() string {
	return p.DataPath("terraform.tfstate")
}

// InitialisedBackend returns the string settings that an earlier init gave a backend of that type.
func (p Place) InitialisedBackend(backendType string) map[string]string {
	var record struct {
		Backend struct {
			Type   string
			Config map[string]any
		}
	}
	settings := map[string]string{}
	content, _ := os.ReadFile(p.BackendRecord())
	if json.Unmarshal(content, &record) == nil && record.Backend.Type == backendType {
		for name, value := range record.Backend.Config {
			if text, ok := value.(string); ok {
				settings[name] = text
			}
		}
	}
	return settings
}

var credentialSetting = regexp.MustCompile(`username|password|token|access_key|secret_key|credentials`)

// IsCredential reports whether a backend's setting says who asks, and not which state. Digests in manifests leave
// such settings out, so the names must not change.
func IsCredential(setting string) bool {
	return credentialSetting.MatchString(setting)
}
