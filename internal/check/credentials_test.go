package check

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAVariableIsMaskedIfItsNameSaysThatItIsASecret(t *testing.T) {
	t.Parallel()
	for names, isMasked := range map[string]bool{
		"AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN ARM_CLIENT_SECRET ARM_ACCESS_KEY GOOGLE_CREDENTIALS PGPASSWORD MYSQL_PWD " +
			"TF_TOKEN_example_com TF_VAR_db_password SYSTEM_ACCESSTOKEN VAULT_SECRET_ID DD_API_KEY db_pass SLACK_WEBHOOK_URL": true,
		"PWD OLDPWD PATH AWS_ACCESS_KEY_ID AWS_WEB_IDENTITY_TOKEN_FILE SSH_AUTH_SOCK SECRET_NAME GIT_AUTHOR_EMAIL " +
			"CACHE_KEY ACTIONS_ID_TOKEN_REQUEST_URL": false,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := credentialsIn([]string{name + "=hunter2"}); (got != nil) != isMasked {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}

	runner := NewRunner([]string{"INHERITED_TOKEN=hunter2", "USE_TOKEN=true", "DB=pg://u:hunter4@host"}, 1)
	got := runner.RunCommands(t.Context(), Commands{
		ByName:      map[string][]string{"": tftest.Child("env=INHERITED_TOKEN", "out=,", "env=API_KEY", "env=USE_TOKEN", "env=DB")},
		Environment: map[string]string{"API_KEY": "hunter3"},
	})[""]
	if got.Stdout != "***,***truepg://u:***@host" {
		t.Errorf("got %+v", got)
	}
}

func TestACredentialAmongPlainHeadersIsMaskedAndStaysWithItsHost(t *testing.T) {
	t.Parallel()
	headers := Arguments{"headers": map[string]any{"authorization": "Bearer hunter2", "X-Api-Key": "hunter3", "X-Plain": "shown-text"}}
	server := serve(t, echo)
	if got := request(t, server.URL, headers); strings.Contains(got.Body, "hunter") || !strings.Contains(got.Body, "shown-text") {
		t.Errorf("got %q", got.Body)
	}
	if got := request(t, serve(t, redirectTo(server.URL)).URL, headers); strings.Contains(got.Body, "X-Api-Key") {
		t.Errorf("got %q", got.Body)
	}
}

func TestResponseHeaders(t *testing.T) {
	t.Parallel()
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Vary"] = []string{"Origin", "Accept"}
		w.Header().Set("Set-Cookie", "session=hunter2")
	})
	expect := func(name, pattern string) Outcome {
		return request(t, server.URL, Arguments{"expect_headers": map[string]any{name: pattern}})
	}
	got := expect("vary", "^Origin, Accept$")
	if want(t, got, Passed); got.Headers["Vary"] != "Origin, Accept" || got.Headers["Set-Cookie"] != maskText {
		t.Errorf("got %v", got.Headers)
	}
	want(t, expect("Vary", "Cookie"), Failed, "The header Vary does not match expect_headers. It is: Origin, Accept")
	want(t, expect("Age", ".*"), Failed, "The response has no header Age.")
	if got := expect("Set-Cookie", "Secure"); got.Status != Failed || strings.Contains(got.Detail, "hunter") {
		t.Errorf("got %+v", got)
	}
	if got := request(t, server.URL, Arguments{"sensitive_output": true}); got.Headers != nil {
		t.Errorf("got %v", got.Headers)
	}
}

func TestClientCertificates(t *testing.T) {
	t.Parallel()
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		server, authority := serveTLS(t, echo, &tls.Config{ClientAuth: tls.RequireAnyClientCert, MinVersion: tls.VersionTLS12, MaxVersion: version})
		key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
		if err != nil {
			t.Fatal(err)
		}
		withCertificate := Arguments{
			"ca_cert_pem": authority, "client_cert_pem": authority,
			"client_key_pem": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
		}
		want(t, request(t, server.URL, withCertificate), Passed)
		want(t, request(t, server.URL, Arguments{"ca_cert_pem": authority}), Failed, "asked for a client certificate", "Set client_cert_pem")
		front, _ := serveTLS(t, redirectTo(server.URL), nil)
		want(t, request(t, front.URL, withCertificate), Failed, "not presented after a redirect")

		withCertificate["url"], withCertificate["client_key_pem"] = server.URL, "hunter2"
		if _, problems := DecodeHTTP(withCertificate); len(problems) != 1 || strings.Contains(fmt.Sprint(problems), "hunter") {
			t.Errorf("got %v", problems)
		}
	}
}

func TestTheHostHeaderNamesTheTLSServer(t *testing.T) {
	t.Parallel()
	server, authority := serveTLS(t, func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.TLS.ServerName) }, nil)
	as := func(host string) Outcome {
		return request(t, server.URL, Arguments{"ca_cert_pem": authority, "headers": map[string]any{"Host": host}})
	}
	if got := as("example.com:443"); got.Status != Passed || got.Body != "example.com" {
		t.Errorf("got %+v", got)
	}
	want(t, as("shop.test"), Failed, "the certificate is for another name")
}
