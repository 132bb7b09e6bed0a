package backend_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
)

func env(variables map[string]string) func(string) string {
	return func(name string) string { return variables[name] }
}

// parse reads "TYPE NAME=VALUE $VARIABLE=VALUE @=WORKSPACE". The value ? is unknown, and "+" stands for a space.
func parse(text string) backend.Config {
	words := strings.Fields(text)
	variables := map[string]string{}
	config := backend.Config{Type: words[0], Settings: backend.Settings{}, Workspace: "default", Getenv: env(variables)}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(strings.ReplaceAll(word, "+", " "), "=")
		switch {
		case name == "@":
			config.Workspace = value
		case name[0] == '$':
			variables[name[1:]] = value
		case value == "?":
			config.Settings.Override(backend.SettingsOf(cty.ObjectVal(map[string]cty.Value{name: cty.DynamicVal})))
		default:
			config.Settings[name] = value
		}
	}
	return config
}

func TestCompare(t *testing.T) {
	t.Parallel()
	const (
		s3    = "s3 bucket=b key=k "
		azure = "azurerm storage_account_name=s container_name=c key=k "
		hcp   = " organization=o workspaces.name=w "
	)
	for want, pairs := range map[backend.Answer][][2]string{
		backend.Same: {
			{s3 + "region=us-east-1", s3 + "$AWS_REGION=eu-west-1 endpoints.s3=https://s3-fips.eu-west-1.amazonaws.com"},
			{s3 + "region=us-east-1 endpoint=minio.test", s3 + "region=us-gov-west-1 $AWS_ENDPOINT_URL=https://MINIO.test:443/"},
			{s3 + "region=r @=w", "s3 bucket=b key=env:/w/k region=r"},
			{s3 + "region=r @=w workspace_key_prefix=", "s3 bucket=b key=w/k region=r"},
			{azure + "environment=usgovernment", azure + "metadata_host=management.usgovcloudapi.net"},
			{"http address=https://u:p@a.test/s?b=1&a=2", "http $TF_HTTP_ADDRESS=https://a.test/s?a=2&b=1"},
			{"pg conn_str=postgres://reader:p@db.test/tf?sslmode=disable", `pg conn_str=host=db.test+password='a+\'b'+dbname+=+tf`},
			{"pg conn_str=postgres://tf@127.0.0.1", "pg $PGHOST=localhost $PGDATABASE=tf"},
			{`kubernetes secret_suffix=s config_paths=["f"]`, "kubernetes secret_suffix=s config_path=f"},
			{"remote" + hcp + "$TF_CLOUD_HOSTNAME=tfe.test", "cloud" + hcp},
			{"remote" + hcp + "hostname=tfe.test", "cloud workspaces.tags=a @=w $TF_CLOUD_HOSTNAME=tfe.test $TF_CLOUD_ORGANIZATION=O"},
			{"remote organization=o workspaces.prefix=app- @=app-x", "remote organization=o workspaces.prefix=app- @=x"},
			{"oss bucket=b @=w", "oss bucket=b prefix=env:/w"},
			{"local path=./a password=?", "local path=a"},
		},
		backend.Different: {
			{s3 + "region=us-east-1", s3 + "region=us-gov-west-1"},
			{s3 + "region=us-iso-east-1", s3 + "region=us-isob-east-1"},
			{s3 + "region=r", s3 + "region=r endpoint=notamazonaws.com"},
			{"s3 bucket=? key=a", "s3 bucket=b key=b"},
			{azure, azure + "$ARM_ENVIRONMENT=china"},
			{"pg conn_str=postgres://a@db.test", "pg conn_str=postgres://b@db.test"},
			{"oss bucket=b", "oss bucket=b prefix="},
			{"oss bucket=b", "cos bucket=b prefix=env:"},
			{"newer", "s3"},
		},
		backend.CannotTell: {
			{s3, s3 + "region=us-gov-west-1"},
			{s3 + "region=r endpoints=?", s3 + "region=r"},
			{"s3 key=k region=r", s3 + "region=r"},
			{"s3 bucket=b region=r key=../k workspace_key_prefix=? @=..", s3 + "region=r"},
			{"consul path=p", "consul path=p datacenter=one"},
			{"remote" + hcp + "hostname=localterraform.com", "remote" + hcp},
			{"pg conn_str=nonsense", "pg"},
			{"pg conn_str=postgres://db.test/tf", "pg"},
			{"pg conn_str=postgres://db.test/tf", "pg conn_str=postgres://db.test"},
			{"http address=https://a.test/s", "http address=https://a.test/s/"},
			{"http address=https://a.test/s?token=a", "http address=https://a.test/s?token=b"},
			{"kubernetes secret_suffix=s config_path=f", "kubernetes secret_suffix=s config_path=f config_context=c"},
			{"kubernetes secret_suffix=s config_path=f", "kubernetes secret_suffix=s"},
			{"newer at=a", "newer at=b"},
		},
	} {
		for _, pair := range pairs {
			a, b := parse(pair[0]).Identity(), parse(pair[1]).Identity()
			if a.Compare(b) != want || b.Compare(a) != want {
				t.Errorf("%q: got %d, want %d", pair, a.Compare(b), want)
			}
		}
	}
}

// backends describes each backend apart from the code. In a locating setting, # stands for a number, and "|" parts
// the ways to give the same value.
var backends = map[string]struct{ locating, defaults, reaching string }{
	"local": {"path=#.tfstate|path=./#.tfstate", "workspace_dir=terraform.tfstate.d", ""},
	"s3": {
		"bucket=b# key=k# endpoint=s#.test|endpoints.s3=https://s#.test/|$AWS_ENDPOINT_URL_S3=http://s#.test|$AWS_S3_ENDPOINT=s#.test @=w#",
		"workspace_key_prefix=env:", "region profile access_key max_retries dynamodb_table assume_role.role_arn endpoints.sts $AWS_PROFILE",
	},
	"azurerm": {
		"storage_account_name=s# container_name=c# key=k# @=w#",
		"environment=public", "resource_group_name subscription_id sas_token client_id $ARM_ACCESS_KEY",
	},
	"gcs": {
		"bucket=b# prefix=p#|prefix=/p#/ @=w#",
		"storage_custom_endpoint=https://storage.googleapis.com/storage/v1/", "credentials encryption_key impersonate_service_account",
	},
	"oss": {"bucket=b# @=w#", "prefix=env: key=terraform.tfstate endpoint=oss-cn-beijing.aliyuncs.com", "region tablestore_table acl"},
	"cos": {"bucket=b# prefix=p# @=w#", "key=terraform.tfstate", "region secret_id accelerate"},
	"oci": {
		"bucket=b# namespace=n# region=r#|$OCI_region=r# @=w#",
		"key=terraform.tfstate workspace_key_prefix=tf-state-env", "auth user_ocid fingerprint",
	},
	"http": {
		"address=https://a.test/#|address=https://u:p@A.test:443/#|$TF_HTTP_ADDRESS=https://a.test/#",
		"update_method=POST", "retry_max lock_address username skip_cert_verification $TF_HTTP_PASSWORD",
	},
	"consul": {"path=p# datacenter=d# $CONSUL_NAMESPACE=n# @=w#", "address=127.0.0.1:8500", "scheme access_token gzip lock http_auth"},
	"kubernetes": {
		"secret_suffix=s# config_path=f#|$KUBE_CONFIG_PATH=f# config_context=c#|$KUBE_CTX=c# @=w#",
		"namespace=default in_cluster_config=false", "token labels.a config_context_auth_info",
	},
	"pg": {
		"conn_str=postgres://a@h.test/d#|$PG_CONN_STR=postgresql://b:p@h.test:5432/d#|conn_str=user=c+host=h.test+dbname=d# @=w#",
		"schema_name=terraform_remote_state table_name=states", "skip_schema_creation index_name $PGPASSWORD $PGUSER",
	},
	"remote": {"organization=o# workspaces.name=w#", "hostname=app.terraform.io", "token $TF_CLOUD_HOSTNAME $TF_CLOUD_ORGANIZATION"},
	"cloud": {
		"organization=o#|$TF_CLOUD_ORGANIZATION=o# workspaces.name=w#|@=w#",
		"hostname=app.terraform.io", "token workspaces.project $TF_CLOUD_PROJECT",
	},
}

func TestOnlyWhatLocatesAStateChangesItsIdentity(t *testing.T) {
	t.Parallel()
	for backendType, described := range backends {
		random := rand.New(rand.NewPCG(1, 2))
		locating := strings.Fields(described.locating)
		// spell writes one state in a random way. The locating setting at the index moved gets another value.
		spell := func(number, moved int) string {
			words := []string{backendType}
			for i, setting := range locating {
				ways, value := strings.Split(setting, "|"), number
				if i == moved {
					value++
				}
				words = append(words, strings.ReplaceAll(ways[random.IntN(len(ways))], "#", fmt.Sprint(value)))
			}
			for setting := range strings.FieldsSeq(described.defaults) {
				if random.IntN(2) == 0 {
					words = append(words, setting)
				}
			}
			for name := range strings.FieldsSeq(described.reaching) {
				if random.IntN(2) == 0 {
					words = append(words, fmt.Sprint(name, "=x", random.IntN(9)))
				}
			}
			return strings.Join(words, " ")
		}
		for range 200 {
			number := random.IntN(1000)
			first := spell(number, -1)
			for other, want := range map[string]backend.Answer{
				spell(number, -1): backend.Same, spell(number, random.IntN(len(locating))): backend.Different,
			} {
				a, b := parse(first), parse(other)
				if got := a.Identity().Compare(b.Identity()); got != want {
					t.Fatalf("got %d, want %d, for\n%s\n%s", got, want, first, other)
				}
				digestCoversAll := !strings.Contains(first+other, "$KUBE_CONFIG_PATH")
				if digestCoversAll && (a.Digest() == b.Digest()) != (want == backend.Same) {
					t.Fatalf("the digests disagree with the identities of\n%s\n%s", first, other)
				}
			}
		}
	}
}

func TestSettingsThatInitIsGiven(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "backend.hcl")
	if backend.SettingsOfFile(file).AreKnown() {
		t.Error("a missing file may hold anything")
	}
	if err := os.WriteFile(file, []byte("key = \"a\"\nworkspaces {\n name = \"w\"\n}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	got := backend.Settings{"workspaces.prefix": "p", "endpoints.iam": "i", "bucket": "b"}
	got.Override(backend.SettingsOfFile(file))
	got.Override(backend.SettingsOfFlag("endpoints", `{ s3 = "s" }`))
	got.Override(backend.SettingsOfFlag("key", "{b}"))
	want := backend.Settings{"workspaces.name": "w", "endpoints.s3": "s", "bucket": "b", "key": "{b}"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
