package examples_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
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
