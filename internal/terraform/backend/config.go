package backend

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/digest"
)

// DefaultFile is where a root without a backend keeps the state of its default workspace.
const DefaultFile = "terraform.tfstate"

// Config is one use of a backend, by a root or by a terraform_remote_state.
type Config struct {
	// Type is the label of a backend block, or "cloud". It is empty for a root without either.
	Type      string
	Settings  Settings
	Workspace string
	// Getenv reads the environment of the Terraform that uses the backend.
	Getenv func(name string) string
	// ResolvePath makes the path of a local state or a kubeconfig absolute and free of symlinks. Without it, a path stays as written.
	ResolvePath func(path string) string

	// missing, unless nil, collects the required settings that are absent.
	missing *[]string
}

// OfRemoteState takes the arguments of a terraform_remote_state, which may be unknown or marked.
func OfRemoteState(backendType, workspace, config cty.Value) Config {
	return Config{
		Type:      cmp.Or(textOf(backendType), unknown),
		Settings:  SettingsOf(config),
		Workspace: cmp.Or(textOf(workspace), "default"),
	}
}

// locators has one function for each backend of Terraform and OpenTofu.
var locators = map[string]func(Config) Identity{
	"":           Config.local,
	"local":      Config.local,
	"azurerm":    Config.azurerm,
	"cloud":      Config.cloud,
	"consul":     Config.consul,
	"cos":        Config.cos,
	"gcs":        Config.gcs,
	"http":       Config.http,
	"kubernetes": Config.kubernetes,
	"oci":        Config.oci,
	"oss":        Config.oss,
	"pg":         Config.pg,
	"remote":     Config.remote,
	"s3":         Config.s3,
}

// Identity returns where the state is. A part is unknown if its setting cannot be evaluated, or is required and
// missing. Of a backend that [locators] lacks, only the type is known.
func (c Config) Identity() Identity {
	if locators[c.Type] == nil {
		return Identity{backend: c.Type, realm: unknown, server: unknown, container: unknown, key: unknown}
	}
	id := locators[c.Type](c)
	id.backend = cmp.Or(id.backend, c.Type)
	return id
}

// LacksSetting reports whether Terraform could use no state until init is given more, such as a bucket.
func (c Config) LacksSetting() bool {
	// The backend pg requires nothing. Its state is unknown only if we do not understand its connection string.
	return locators[c.Type] != nil && c.Type != "pg" && c.Settings.AreKnown() && !c.Identity().IsNamed()
}

// MissingSettings returns the sorted names of the required settings that are absent.
func (c Config) MissingSettings() (names []string) {
	c.missing = &names
	c.Identity()
	slices.Sort(names)
	return names
}

// ExpectsWorkspaces reports whether the settings say where the states of several workspaces are kept.
func (c Config) ExpectsWorkspaces() bool {
	isHCP := c.Type == "cloud" || c.Type == "remote"
	return isHCP && c.Settings.get("workspaces.name") == "" && (c.Type == "cloud" || c.Settings.get("workspaces.prefix") != "") ||
		c.Settings.get("workspace_key_prefix", c.Settings.get("workspace_dir")) != ""
}

// digestPrefix tells a [Config.Digest] from a [Record.FirstDigest].
const digestPrefix = "2:"

// Digest returns the identity in a form for a manifest, which is the same in another checkout and with other
// credentials.
// If the settings are not understood, each of them counts that does not look like a credential.
func (c Config) Digest() string {
	if !c.Identity().IsNamed() && !c.LacksSetting() {
		settings := maps.Clone(c.Settings)
		maps.DeleteFunc(settings, func(name, _ string) bool { return credentialName.MatchString(name) })
		return digestPrefix + digest.Of(c.Type, c.Workspace, settings)
	}
	// CI systems write a kubeconfig under a new name in each job.
	getenv := c.Getenv
	c.Getenv = func(name string) string {
		if strings.HasPrefix(name, "KUBE_CONFIG_PATH") {
			return ""
		}
		return getenv(name)
	}
	c.ResolvePath = nil
	id := c.Identity()
	return digestPrefix + digest.Of(id.backend, id.realm, id.server, id.container, id.key)
}

// credentialName is part of stored digests, so it must not change.
var credentialName = regexp.MustCompile(`username|password|token|access_key|secret_key|credentials`)

// setting returns a setting, or else the first of the environment variables that is set.
func (c Config) setting(name string, variables ...string) string {
	value := c.Settings.get(name)
	for _, variable := range variables {
		if value == "" {
			value = c.Getenv(variable)
		}
	}
	return value
}

// required is [Config.setting] for one that has no default.
func (c Config) required(name string, variables ...string) string {
	value := c.setting(name, variables...)
	if value == "" && c.missing != nil {
		*c.missing = append(*c.missing, name)
	}
	return cmp.Or(value, unknown)
}

// byWorkspace chooses between the text for the default workspace and that for any other.
func (c Config) byWorkspace(inDefault, inOther string) string {
	if c.Workspace == "default" {
		return inDefault
	}
	return inOther
}

// join is path.Join, in which ".." must not remove an unknown part.
func join(parts ...string) string {
	if !isKnown(strings.Join(parts, "")) {
		return unknown
	}
	return path.Join(parts...)
}

func (c Config) local() Identity {
	inWorkspace := join(c.Settings.get("workspace_dir", "terraform.tfstate.d"), c.Workspace, DefaultFile)
	file := c.byWorkspace(c.Settings.get("path", DefaultFile), inWorkspace)
	switch {
	case !isKnown(file):
	case c.ResolvePath != nil:
		file = c.ResolvePath(file)
	default:
		file = filepath.ToSlash(filepath.Clean(file))
	}
	return Identity{backend: "local", key: file}
}

func (c Config) s3() Identity {
	key, prefix := c.required("key"), c.Settings.getEvenIfEmpty("workspace_key_prefix", "env:")
	id := Identity{container: c.required("bucket"), key: c.byWorkspace(key, join(prefix, c.Workspace, key))}
	endpoint := c.Settings.get("endpoints.s3",
		c.setting("endpoint", "AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL"))
	id.server = serverOutside(endpoint, "amazonaws.com", "amazonaws.com.cn", "amazonaws.eu", "api.aws")
	if id.server == "" || !isKnown(id.server) {
		id.realm = awsPartition(c.required("region", "AWS_REGION", "AWS_DEFAULT_REGION"))
	}
	return id
}

var otherPartition = regexp.MustCompile(`^(cn|eusc|us-gov|[a-z]+-iso[a-z]?)-`)

// awsPartition names the group of regions in which a bucket's name is unique.
func awsPartition(region string) string {
	if !isKnown(region) {
		return unknown
	}
	return "aws-" + otherPartition.FindString(region)
}

func (c Config) azurerm() Identity {
	id := Identity{
		container: c.required("storage_account_name") + "/" + c.required("container_name"),
		key:       c.required("key") + c.byWorkspace("", "env:"+c.Workspace),
	}
	// A metadata host describes a cloud, and then the environment is not used.
	if host := serverOf(c.setting("metadata_host", "ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST")); host == "" {
		environment := strings.ToLower(cmp.Or(c.setting("environment", "ARM_ENVIRONMENT"), "public"))
		id.realm = cmp.Or(azureClouds[environment], unknown)
	} else if id.realm = azureClouds[host]; id.realm == "" {
		id.server = host
	}
	return id
}

// azureClouds maps each name of an environment, and its metadata host, to the cloud in which an account's name
// is unique.
var azureClouds = map[string]string{
	"public": "public", "global": "public", "canary": "public", "management.azure.com": "public",
	"usgovernment": "us", "usgovernmentl4": "us", "usgovernmentl5": "us", "dod": "us",
	"management.usgovcloudapi.net": "us",
	"china":                        "china", "management.chinacloudapi.cn": "china",
}

func (c Config) gcs() Identity {
	endpoint := c.setting("storage_custom_endpoint",
		"GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT", "GOOGLE_STORAGE_CUSTOM_ENDPOINT")
	universe := c.setting("universe_domain", "GOOGLE_BACKEND_UNIVERSE_DOMAIN")
	return Identity{
		server:    serverOutside(cmp.Or(endpoint, universe), "googleapis.com"),
		container: c.required("bucket"),
		key:       join(strings.TrimLeft(c.setting("prefix"), "/"), c.Workspace),
	}
}

func (c Config) oss() Identity {
	prefix := strings.Trim(c.Settings.getEvenIfEmpty("prefix", "env:"), "/")
	endpoint := c.setting("endpoint", "ALICLOUD_OSS_ENDPOINT", "ALIBABA_CLOUD_OSS_ENDPOINT", "OSS_ENDPOINT")
	return Identity{
		server:    serverOutside(endpoint, "aliyuncs.com"),
		container: c.required("bucket"),
		key:       join(prefix, c.byWorkspace("", c.Workspace), c.Settings.get("key", DefaultFile)),
	}
}

func (c Config) cos() Identity {
	return Identity{
		server:    serverOutside(c.setting("endpoint", "TENCENTCLOUD_ENDPOINT"), "myqcloud.com", "tencentcos.cn"),
		container: c.required("bucket"),
		key:       join(c.setting("prefix"), c.byWorkspace("", c.Workspace), c.Settings.get("key", DefaultFile)),
	}
}

// oci has buckets of one name in each region. A region that is not set comes from a profile, which is not read.
func (c Config) oci() Identity {
	setting := func(name, fallback string) string { return cmp.Or(c.setting(name, "OCI_"+name, name), fallback) }
	key := setting("key", DefaultFile)
	return Identity{
		realm:     strings.ToLower(setting("region", unknown)),
		container: setting("namespace", unknown) + "/" + setting("bucket", unknown),
		key:       c.byWorkspace(key, join(setting("workspace_key_prefix", "tf-state-env"), c.Workspace, key)),
	}
}

// http has no workspaces.
func (c Config) http() Identity {
	key, spelling := resourceOf(c.required("address", "TF_HTTP_ADDRESS"))
	return Identity{key: key, spelling: spelling}
}

func (c Config) consul() Identity {
	return Identity{
		realm:  c.setting("datacenter"),
		server: serverOf(cmp.Or(c.setting("address", "CONSUL_HTTP_ADDR"), "127.0.0.1:8500")),
		// Consul's client takes these two from the environment alone.
		container: cmp.Or(c.Getenv("CONSUL_PARTITION"), "default") + "/" +
			cmp.Or(c.Getenv("CONSUL_NAMESPACE"), "default"),
		key: c.required("path") + c.byWorkspace("", "-env:"+c.Workspace),
	}
}

// kubernetes reads no kubeconfig, so a file and a context stand for the cluster that they name.
func (c Config) kubernetes() Identity {
	id := Identity{
		server:    serverOf(c.setting("host", "KUBE_HOST")),
		container: cmp.Or(c.setting("namespace", "KUBE_NAMESPACE"), "default"),
		key:       c.Workspace + "-" + c.required("secret_suffix"),
	}
	inCluster := c.setting("in_cluster_config", "KUBE_IN_CLUSTER_CONFIG")
	switch isInCluster, _ := strconv.ParseBool(inCluster); {
	case id.server != "":
	case !isKnown(inCluster):
		id.server = unknown
	case isInCluster:
		id.server = "kubernetes.default.svc"
	default:
		id.server = c.kubeconfig()
		id.realm = cmp.Or(c.setting("config_context_cluster", "KUBE_CTX_CLUSTER"), c.setting("config_context", "KUBE_CTX"))
	}
	return id
}

// kubeconfig returns the files that a kubernetes backend is given, each in one spelling. Without any, it is unknown.
func (c Config) kubeconfig() string {
	given := cmp.Or(c.setting("config_path", "KUBE_CONFIG_PATH"), c.required("config_paths", "KUBE_CONFIG_PATHS"))
	var files []string
	if json.Unmarshal([]byte(given), &files) != nil {
		files = filepath.SplitList(given)
	}
	for i, file := range files {
		if c.ResolvePath == nil || !isKnown(file) {
			continue
		}
		if rest, isInHome := strings.CutPrefix(file, "~/"); isInHome {
			file = filepath.Join(c.Getenv("HOME"), rest)
		}
		files[i] = c.ResolvePath(file)
	}
	return strings.Join(files, ",")
}

// pg counts the table, which only OpenTofu lets a user name.
func (c Config) pg() Identity {
	server, database := postgresDatabase(c.setting("conn_str", "PG_CONN_STR"), c.Getenv)
	schema := cmp.Or(c.setting("schema_name", "PG_SCHEMA_NAME"), "terraform_remote_state")
	table := cmp.Or(c.setting("table_name", "PG_TABLE_NAME"), "states")
	return Identity{server: server, container: database, key: schema + "/" + table + "/" + c.Workspace}
}

// remote, unlike a cloud block, takes nothing from the environment.
func (c Config) remote() Identity {
	workspace := c.byWorkspace(unknown, c.Workspace)
	if prefix := c.setting("workspaces.prefix"); !strings.HasPrefix(workspace, prefix) {
		workspace = prefix + workspace
	}
	return hcpWorkspace(c.setting("hostname"), c.required("organization"), c.Settings.get("workspaces.name", workspace))
}

// cloud leaves out the tags and the project, since a workspace's name is unique in its organization.
func (c Config) cloud() Identity {
	workspace := c.Settings.get("workspaces.name", c.byWorkspace(unknown, c.Workspace))
	organization := c.required("organization", "TF_CLOUD_ORGANIZATION")
	return hcpWorkspace(c.setting("hostname", "TF_CLOUD_HOSTNAME"), organization, workspace)
}

func hcpWorkspace(hostname, organization, workspace string) Identity {
	server := serverOf(cmp.Or(hostname, "app.terraform.io"))
	if server == "localterraform.com" {
		server = unknown // It stands for whichever host runs the plan.
	}
	return Identity{backend: "remote", server: server, container: strings.ToLower(organization), key: workspace}
}
