package backend_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/backend"
)

func recordOf(t *testing.T, backendType, config string) backend.Record {
	t.Helper()
	file := filepath.Join(t.TempDir(), "terraform.tfstate")
	if err := os.WriteFile(file, []byte(`{"backend":{"type":"`+backendType+`","config":{`+config+`}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return backend.ReadRecord(file, backendType)
}

// Released versions of tfassert made these digests.
func TestStoredDigestsStillMatch(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ backendType, workspace, config, want string }{
		{"", "default", ``,
			"f1607da8cc60474ae2bd17c28b08c0185e1b671b1b63f108bc71636d09d2332f"},
		{"", "dev", ``,
			"852f401f25cedd0eb48f7055417d873d3e183b9a6f1cfecd067fff201f138b78"},
		{"local", "default", `"path":"./a/b.tfstate","workspace_dir":null`,
			"214e33cc4f6b6b2b5d57e3717e4ca78c3deb8de46cd2f159a45a207853557ee0"},
		{"local", "dev", `"path":null,"workspace_dir":"w"`,
			"29baf1d0de91b9df9b5c9e8c424e312d871a1899802ea250345cea4415dbb162"},
		{"s3", "default", `"bucket":"b","key":"k","region":"us-east-1","endpoint":"http://localhost:9000","endpoints":{"s3":"x"},"encrypt":true,"token":"t"`,
			"a9e64730882276c65bd1a578d9e9d7ae9f849fd0b5e6892b88c0b56e0064c082"},
		{"s3", "dev", `"bucket":"b","key":"k","workspace_key_prefix":"p","profile":"plan"`,
			"7169ba54df43969b791f95fdc20ccbbbd8a3db1bc494f717d9e9322519dbf87b"},
		{"azurerm", "default", `"storage_account_name":"s","container_name":"c","key":"k","environment":"china"`,
			"19f34ebeb6981699c444d6d6e0356039c78212a9aa85e76dee6f7ef0c342eaa9"},
		{"gcs", "default", `"bucket":"b","prefix":"é<p>","credentials":"c"`,
			"0401514317512ee72e29f8cd6c69106028cf7e4801b4f1844551aad740961bb3"},
		{"http", "default", `"address":"http://localhost/a","lock_method":"PUT","password":"p","retry_max":5`,
			"eea620bbf5075537e82101d775a0848a69ce1e0082f6294c82a918057f127916"},
		{"cloud", "app", `"organization":"o","hostname":null,"workspaces":{"name":"app"}`,
			"74cb236ca904fb44606f61f3706233861a2d265b5d8eb4273c48ef25a13b9df7"},
	} {
		got := recordOf(t, test.backendType, test.config).FirstDigest(test.workspace)
		if got != test.want || !backend.IsFirstDigest(got) {
			t.Errorf("%s {%s}: got %s", test.backendType, test.config, got)
		}
	}
}

func TestTheDigestCoversNestedSettings(t *testing.T) {
	t.Parallel()
	const bucket = `"bucket":"b","key":"k","region":"r",`
	for backendType, configs := range map[string][3]string{
		"s3": {
			bucket + `"endpoints":{"s3":"http://a.test","iam":null}`,
			bucket + `"endpoints":{"s3":"http://a.test/","iam":"x"},"max_retries":9`,
			bucket + `"endpoints":{"s3":"http://b.test","iam":null}`,
		},
		"cloud": {
			`"organization":"o","workspaces":{"name":"a","tags":null}`,
			`"organization":"o","workspaces":{"name":"a"},"token":"t"`,
			`"organization":"o","workspaces":{"name":"b","tags":null}`,
		},
		"newer": {`"at":{"x":1}`, `"at":{"x":1},"password":"p"`, `"at":{"x":2}`},
		"pg":    {`"conn_str":"? a"`, `"conn_str":"? a","schema_name":null`, `"conn_str":"? b"`},
	} {
		var digests [3]string
		for i, config := range configs {
			settings := recordOf(t, backendType, config).Settings()
			digests[i] = backend.Config{Type: backendType, Settings: settings, Workspace: "default", Getenv: env(nil)}.Digest()
		}
		if digests[0] != digests[1] || digests[0] == digests[2] || backend.IsFirstDigest(digests[0]) {
			t.Errorf("only the last of %q is another state", configs)
		}
	}
}

func TestTheDigestIsTheSameInAnotherJob(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"local path=a", "kubernetes secret_suffix=a"} {
		inJob := func(dir string) string {
			config := parse(text + " $KUBE_CONFIG_PATH=" + dir + "/kubeconfig")
			config.ResolvePath = func(path string) string { return dir + "/" + path }
			return config.Digest()
		}
		if inJob("/plan") != inJob("/apply") {
			t.Errorf("the digest of %s depends on the job's folder", text)
		}
	}
}
