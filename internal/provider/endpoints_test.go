package provider_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// echoServer answers with the request's header Token.
func echoServer(t *testing.T) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, "Token: ", r.Header.Get("Token"))
	}))
	t.Cleanup(server.Close)
	return server
}

func TestAccEndpointAttributes(t *testing.T) {
	t.Parallel()
	server, closed := echoServer(t), closedAddress(t)
	runSteps(t, resource.TestStep{
		Config: fmt.Sprintf(`
data "assert_http" "up" {
  url     = %[1]q
  headers = { Token = 5 }
}
data "assert_http" "hidden" {
  url              = %[1]q
  sensitive_output = true
  status_codes     = [404]
  severity         = "none"
}
data "assert_http" "down" {
  url      = "http://%[3]s"
  severity = "none"
}
data "assert_tcp" "up" { address = %[2]q }
resource "assert_tcp" "down" {
  address  = %[3]q
  severity = "warning"
}`, server.URL, server.Listener.Addr(), closed),
		ConfigStateChecks: slices.Concat(
			attributes("data.assert_http.up", map[string]knownvalue.Check{
				"passed": knownvalue.Bool(true), "status_code": knownvalue.Int64Exact(200), "response_body": knownvalue.StringExact("Token: 5"),
			}),
			attributes("data.assert_http.hidden", map[string]knownvalue.Check{
				"passed": knownvalue.Bool(false), "status_code": knownvalue.Int64Exact(200), "response_body": knownvalue.Null(),
			}),
			attributes("data.assert_http.down", map[string]knownvalue.Check{
				"passed": knownvalue.Bool(false), "status_code": knownvalue.Null(), "response_body": knownvalue.Null(),
			}),
			attributes("data.assert_tcp.up", map[string]knownvalue.Check{"passed": knownvalue.Bool(true)}),
			attributes("assert_tcp.down", map[string]knownvalue.Check{"passed": knownvalue.Null()}),
		),
	})
}

func TestAccSensitiveHeaderReachesNoOutputLogPlanOrState(t *testing.T) {
	t.Parallel()
	m := tftest.InitModule(t, `
data "assert_http" "api" {
  url               = "`+echoServer(t).URL+`"
  sensitive_headers = { Token = file("secret") }
  expect_body       = "^Token: h.*2$"
}`)
	m.Write("secret", "hunter2\n")
	m.Env = append(m.Env, "TF_LOG=trace", "TF_LOG_PATH="+filepath.Join(m.Dir, "log"))
	m.Want(0, "plan", "-out=plan")
	wantNoSecretInPlan(t, m)
	m.Want(0, "apply", "plan")
	wantNoSecret(t, "the state", m.Read("terraform.tfstate"))

	m.Write("secret", "hunter3")
	m.Want(1, "plan").Has("HTTP check failed: 127.0.0.1:", "The body does not match expect_body.", "body: Token: ***").Lacks("hunter")
	wantNoSecret(t, "the log", m.Read("log"))
}

// closedAddress returns an address on which nothing listens. It is the client's end of an open connection, so no other test can take it.
func closedAddress(t *testing.T) string {
	t.Helper()
	connection, err := net.Dial("tcp", echoServer(t).Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = connection.Close() })
	return connection.LocalAddr().String()
}
