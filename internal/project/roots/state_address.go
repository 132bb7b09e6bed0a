package roots

import (
	"cmp"
	"path"
	"strings"
)

// unknown stands for text that cannot be evaluated. No setting can hold it, and whatever is made from it holds it too.
const unknown = "\x00"

func isKnown(text string) bool {
	return !strings.Contains(text, unknown)
}

// stateAddress says where a state is kept. Settings that only say how to get there are left out.
type stateAddress struct {
	backend string
	// container is a bucket or its like, and key the state's name in it.
	container, key string
}

func (a stateAddress) isKnown() bool {
	return isKnown(a.backend) && isKnown(a.container) && isKnown(a.key)
}

// mayEqual reports whether the two agree in each part that both know.
func (a stateAddress) mayEqual(b stateAddress) bool {
	agree := func(a, b string) bool { return a == b || !isKnown(a) || !isKnown(b) }
	return agree(a.backend, b.backend) && agree(a.container, b.container) && agree(a.key, b.key)
}

// backendSettings holds each setting as text. Those of a nested block have keys such as "workspaces.name".
// The key [unknown] is present if there may be settings that could not be seen.
type backendSettings map[string]string

// get returns the first of the fallbacks that is not empty, for a setting that is absent.
func (s backendSettings) get(name string, fallbacks ...string) string {
	outer, _, _ := strings.Cut(name, ".")
	if value, isSet := s[name]; isSet {
		return value
	} else if _, incomplete := s[unknown]; incomplete || !isKnown(s[outer]) {
		return unknown
	}
	return cmp.Or(fallbacks...)
}

// locate returns the address of a workspace's state, as the backend itself would make it in this root.
// The key is unknown for a backend that we do not know.
func (r *Root) locate(backend string, s backendSettings, workspace string, links *linkResolver) stateAddress {
	getenv := r.Place.Getenv
	required := func(name, variable string) string { return s.get(name, getenv(variable), unknown) }
	perWorkspace := func(inDefault, inOther string) string {
		if workspace == "default" {
			return inDefault
		}
		return inOther
	}
	join := func(parts ...string) string {
		if !isKnown(strings.Join(parts, "")) {
			return unknown
		}
		return path.Join(parts...)
	}

	a := stateAddress{backend: backend}
	switch backend {
	case "local":
		a.key = perWorkspace(s.get("path", "terraform.tfstate"), join(s.get("workspace_dir", "terraform.tfstate.d"), workspace, "terraform.tfstate"))
		if isKnown(a.key) {
			a.key = links.resolve(r.Place.Path(a.key))
		}
	case "s3":
		a.container = required("bucket", "")
		a.key = perWorkspace(required("key", ""), join(s.get("workspace_key_prefix", "env:"), workspace, required("key", "")))
	case "azurerm":
		a.container = required("storage_account_name", "") + "/" + required("container_name", "")
		a.key = required("key", "") + perWorkspace("", "env:"+workspace)
	case "gcs":
		a.container = required("bucket", "")
		a.key = join(strings.TrimLeft(s.get("prefix"), "/"), workspace)
	case "oss", "cos":
		a.container = required("bucket", "")
		a.key = join(s.get("prefix"), perWorkspace("", workspace), s.get("key", "terraform.tfstate"))
	case "http":
		a.key = required("address", "TF_HTTP_ADDRESS")
	case "consul":
		a.container = s.get("address", getenv("CONSUL_HTTP_ADDR"))
		a.key = required("path", "") + perWorkspace("", "-env:"+workspace)
	case "kubernetes":
		a.container = s.get("namespace", getenv("KUBE_NAMESPACE"), "default")
		a.key = workspace + "-" + required("secret_suffix", "")
	case "pg":
		a.container = s.get("conn_str", getenv("PG_CONN_STR"))
		a.key = s.get("schema_name", getenv("PG_SCHEMA_NAME"), "terraform_remote_state") + "/" + workspace
	case "cloud", "remote":
		a.backend = "remote"
		a.container = strings.ToLower(s.get("hostname", getenv("TF_CLOUD_HOSTNAME"), "app.terraform.io") + "/" + required("organization", "TF_CLOUD_ORGANIZATION"))
		a.key = cmp.Or(s.get("workspaces.name"), s.get("workspaces.prefix")+perWorkspace(unknown, workspace))
	default:
		a.key = unknown
	}
	return a
}
