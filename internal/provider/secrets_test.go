package provider_test

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// secretFile is read by the configuration, because Terraform itself stores variables in a plan and logs its arguments.
const secretFile = "BEGIN hunter2\nhunter3 END\n"

func wantNoSecret(t *testing.T, where, content string) {
	t.Helper()
	if i := strings.Index(content, "hunter"); i >= 0 {
		t.Errorf("%s has the secret: %q", where, content[max(i-200, 0):min(i+50, len(content))])
	}
}

// wantNoSecretInPlan looks at the saved plan in the file "plan".
func wantNoSecretInPlan(t *testing.T, m *tftest.Module) {
	t.Helper()
	const name = "plan"
	wantNoSecret(t, "the plan's JSON", m.Want(0, "show", "-json", name).Stdout)
	archive, err := zip.OpenReader(filepath.Join(m.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	for _, entry := range []string{"tfplan", "tfstate", "tfstate-prev"} {
		content, err := fs.ReadFile(archive, entry)
		if err != nil {
			t.Fatal(err)
		}
		wantNoSecret(t, entry, string(content))
	}
}

func TestAccSecretsReachNoOutputLogPlanOrState(t *testing.T) {
	t.Parallel()
	const settings = "sensitive_environment = { S = file(\"secret\") }\nseverity = var.severity\n"
	m := tftest.InitModule(t, `variable "severity" {}`+"\n"+
		commandCheck("masked", settings+`expect_stdout = "^BEGIN h.*2\n"`, "env=S")+
		commandCheck("failing", settings, "env=S", "exit=1")+
		commandCheck("hidden", "sensitive_output = true\nseverity = var.severity", "env=INHERITED", "exit=1"))
	m.Write("secret", secretFile)
	m.Env = append(m.Env, "INHERITED=hunter4", "TF_LOG=trace", "TF_LOG_PATH="+filepath.Join(m.Dir, "log"))

	m.Want(1, "plan", "-var=severity=error").Has("stdout: ***", "sensitive_output is set").Lacks("hunter", "data.check_command.masked,")
	m.Want(0, "plan", "-var=severity=warning", "-out=plan").Lacks("hunter")
	wantNoSecretInPlan(t, m)
	m.Want(0, "apply", "plan").Lacks("hunter")
	m.Want(0, "plan", "-var=severity=warning", "-detailed-exitcode")

	wantNoSecret(t, "the state", m.Read("terraform.tfstate"))
	wantNoSecret(t, "the log", m.Read("log"))
	if !strings.Contains(m.Read("log"), "tf_rpc=ReadDataSource") || !strings.Contains(m.Read("terraform.tfstate"), `"***\n"`) {
		t.Error("the log lacks the provider's lines, or the state lacks the masked output")
	}
}

func TestAccDiagnosticsAndLogsQuoteNoArgument(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
locals { secret = sensitive(file("secret")) }
data "check_command" "mismatch" {
  provider    = assert
  command     = concat(`+tftest.ChildHCL("out=[1]")+`, ["exit=0", local.secret])
  stdin       = local.secret
  environment = { S = local.secret }
  expect_json = [local.secret]
}
data "check_command" "missing" {
  provider    = assert
  command     = ["no-such-program", local.secret]
  environment = { PATH = local.secret }
}`+commandCheck("pattern", "expect_stdout = local.secret"))
	m.Write("secret", secretFile)
	m.Env = append(m.Env, "TF_LOG=trace", "TF_LOG_PATH="+filepath.Join(m.Dir, "log"))
	m.Want(1, "plan").Has("where a string is expected", "was not found on PATH", "does not match expect_stdout").Lacks("hunter")
	m.Write("invalid.tf", commandCheck("invalid", `expect_stdout = "(${local.secret}"`))
	m.Want(1, "plan").Has("Invalid expect_stdout").Lacks("hunter")
	wantNoSecret(t, "the log", m.Read("log"))
}

func TestAccCredentialsAreMaskedWithoutBeingPointedOut(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, commandCheck("a", `environment = { API_KEY = file("key") }`, "env=API_KEY", "env=AWS_SECRET_ACCESS_KEY")+`
		data "assert_http" "a" {
			url     = "`+echoServer(t).URL+`"
			headers = { Authorization = "Bearer ${file("key")}" }
		}
		output "type" { value = data.assert_http.a.response_headers["Content-Type"] }`)
	m.Write("key", "hunter2")
	m.Env = append(m.Env, "AWS_SECRET_ACCESS_KEY=hunter3")
	m.Want(0, "apply", "-auto-approve").Has("text/plain").Lacks("hunter")
	wantNoSecret(t, "the state", m.Read("terraform.tfstate"))
}
