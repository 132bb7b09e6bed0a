package examples_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestAccEndpointReference(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"data-sources", "resources", "ephemeral-resources"} {
		for name, message := range map[string]string{"assert_http": "The API is not", "assert_tcp": "Is the VPN up?"} {
			t.Run(form+"/"+name, func(t *testing.T) {
				if form == "ephemeral-resources" {
					tftest.Need(t, tftest.Ephemeral)
				}
				m := example(t, form+"/"+name)
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if r.Header.Get("Authorization") == "Bearer open-sesame" {
						_, _ = fmt.Fprint(w, `{"status": "ok"}`)
					}
				}))
				defer server.Close()
				m.Env = append(m.Env, "TF_VAR_api_url="+server.URL, "TF_VAR_api_token=open-sesame",
					"TF_VAR_database_address="+strings.TrimPrefix(server.URL, "http://"))
				m.Want(0, "apply", "-auto-approve").Has("Creation complete")

				if name == "assert_http" {
					m.Env = append(m.Env, "TF_VAR_api_url="+strings.Replace(server.URL, "http", "https", 1))
				} else {
					server.Close()
				}
				m.Want(1, "plan").Has(message)
			})
		}
	}
}

func TestAccServiceModule(t *testing.T) {
	m := example(t, "service-module")
	if tftest.Terraform(t).Has(tftest.TestCommand) {
		m.Want(0, "test").Has("3 passed, 0 failed")
	}
	var isHealthy atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !isHealthy.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	m.Env = append(m.Env, "TF_VAR_url="+server.URL)
	m.Write("main.tf", strings.Replace(m.Read("main.tf"), `"2m"`, `"10ms"`, 1))

	m.Want(1, "apply", "-auto-approve", "-var=image=shop:latest").Has("must have a version").Lacks("Creating")
	m.Want(1, "apply", "-auto-approve", "-var=image=shop:1.0.0").Has("service: Creation complete", "did not become healthy")
	m.Want(0, "plan", "-out=repair", "-var=image=shop:1.0.1")
	isHealthy.Store(true)
	m.Want(0, "apply", "repair")
	isHealthy.Store(false)
	m.Want(0, "plan", "-detailed-exitcode", "-var=image=shop:1.0.1")
	m.Want(0, "destroy", "-auto-approve", "-var=image=shop:1.0.1").Has("4 destroyed")
}
