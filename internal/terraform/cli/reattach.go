package cli

import (
	"runtime"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

const (
	// NoRelayVariable names the environment variable that, with any value, leaves all providers to Terraform.
	NoRelayVariable  = "TFASSERT_NO_RELAY"
	reattachVariable = "TF_REATTACH_PROVIDERS"
)

// Endpoint is where a provider is served, and in which version of the plugin protocol.
type Endpoint struct {
	Socket   string
	Protocol int
	// Pid is of a process that lives while it is served. Terraform 1.5 kills that one if it cannot connect.
	Pid int
}

// Reattached returns a copy in which Terraform finds the providers at those endpoints, by their full addresses.
// It then neither installs nor checks them.
func (w Workdir) Reattached(endpoints map[string]Endpoint) Workdir {
	providers := map[string]any{}
	for address, endpoint := range endpoints {
		// Without Test, Terraform would also kill the process when it is done.
		providers[address] = map[string]any{
			"Protocol": "grpc", "ProtocolVersion": endpoint.Protocol, "Pid": endpoint.Pid, "Test": true,
			"Addr": map[string]string{"Network": "unix", "String": endpoint.Socket},
		}
	}
	text, _ := json.Marshal(providers, lenient)
	return w.With(reattachVariable + "=" + string(text))
}

// CanReattach reports whether the user leaves it to us how a root's providers are reached. Only Terraform can put a
// provider's log into its own, and on Windows a provider listens where any user can connect.
func (c CLI) CanReattach(w Workdir) bool {
	asksForProviderLogs := slices.ContainsFunc(w.environment(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "TF_LOG") && name != "TF_LOG_CORE" && name != "TF_LOG_PATH" && w.Getenv(name) != ""
	})
	return runtime.GOOS != "windows" && w.Getenv(NoRelayVariable) == "" && w.Getenv(reattachVariable) == "" &&
		!asksForProviderLogs && !c.HasDevOverrides(w)
}

// IsAboutUnreachableProvider recognises the error of a Terraform that cannot connect to an [Endpoint].
func IsAboutUnreachableProvider(text string) bool {
	return strings.Contains(strings.ToLower(strings.Join(strings.Fields(text), " ")), "reattachment process not found")
}
