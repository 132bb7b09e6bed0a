//go:build unix

package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// googleService plans without a call. In a universe other than Google's own, the provider does not ask who it is.
const googleService = `
provider "google" {
  project         = "bench"
  region          = "europe-west1"
  universe_domain = "bench.invalid"
}
resource "google_storage_bucket" "uploads" {
  name     = "uploads"
  location = "EU"
}
resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}
resource "google_compute_subnetwork" "service" {
  name          = "service"
  network       = google_compute_network.main.id
  ip_cidr_range = "10.0.0.0/24"
}
resource "google_compute_firewall" "https" {
  name          = "https"
  network       = google_compute_network.main.id
  priority      = 30
  source_ranges = ["10.0.0.0/8"]
  allow {
    protocol = "tcp"
    ports    = ["443"]
  }
}
resource "google_pubsub_topic" "events" { name = "events" }
`

func savedPlanWorkloads() []workload {
	return []workload{
		{"review of 20 saved AWS plans", 3, func(l *lab) []side {
			l.useAWS()
			return savedPlanSides(l, "aws", awsRoot("@DIR@/roots/r0000"), awsRules(), func(dir string) {
				write(filepath.Join(dir, "root.tfstate"), l.aws.state)
				l.sh(dir, "terraform plan -out=tfplan", 0)
			})
		}},
		{"review of 20 saved Google plans", 3, func(l *lab) []side {
			l.addProvider("google", "7.33.0")
			ours, rego := plantedRules("google_compute_firewall", "priority")
			rules := map[string]string{"tfassert.hcl": ours, "policy/rules.rego": "package main\n" + rego}
			return savedPlanSides(l, "google", googleService, rules, l.planWithoutGoogle)
		}},
	}
}

// savedPlanSides has plan save a plan in one root, and copies that into the others. Neither side can tell.
func savedPlanSides(l *lab, provider, config string, rules map[string]string, plan func(dir string)) []side {
	roots, files := l.size(20, 3), map[string]string{}
	for i := range roots {
		files[rootName(i)+"/main.tf"] = config
	}
	dir := l.keptFolder(fmt.Sprintf("saved-%s-%d", provider, roots), files, initRoots)
	fill(dir, rules)
	plan(filepath.Join(dir, rootName(0)))
	for i := 1; i < roots; i++ {
		write(filepath.Join(dir, rootName(i), "tfplan"), read(filepath.Join(dir, rootName(0), "tfplan")))
	}
	return []side{
		{dir: dir, script: "tfassert review roots/*/tfplan --format json", verify: reviewsOf(roots)},
		{
			name: "`show -json` and conftest", dir: dir, goal: 6, verify: reviewsOf(roots),
			// Four is the most that tfassert review reads at once.
			script: `ls -d roots/* | xargs -P $((JOBS < 4 ? JOBS : 4)) -n 1 sh -c 'terraform -chdir=$0 show -json tfplan >$0/plan.json'
conftest test --no-color roots/*/plan.json`,
		},
	}
}

func (l *lab) planWithoutGoogle(dir string) {
	exports, confirmSilence := l.isolateGoogle()
	l.sh(dir, exports+"terraform plan -out=tfplan", 0)
	confirmSilence()
}

func freshGoogleSides(l *lab) []side {
	l.addProvider("google", "7.33.0")
	roots, files := l.size(20, 2), map[string]string{}
	for i := range roots {
		files[rootName(i)+"/main.tf"] = googleService
	}
	dir := l.keptFolder(fmt.Sprint("google-fresh-", roots), files, lockRoots)
	rules, _ := plantedRules("google_compute_firewall", "priority")
	fill(dir, map[string]string{"tfassert.hcl": rules})
	exports, confirmSilence := l.isolateGoogle()
	exports += fourAtOnce
	before := func() { freshCheckout(dir, "tfassert-out") }
	return []side{
		{dir: dir, script: exports + planWithTfassert + " --format json", before: before, verify: func(output string) {
			reviewsOf(roots)(jsonReport(output))
			confirmSilence()
		}},
		{
			name: "`init` and `plan` under `xargs`, with no review", dir: dir, script: exports + initAndPlanWithXargs,
			goal: 2, before: before, verify: func(output string) {
				confirm("plans", strings.Count(output, "5 to add"), roots)
				confirmSilence()
			},
		},
	}
}

// isolateGoogle returns the start of a script that gives the provider a new key that opens nothing. Its proxy and its
// metadata server are a server on loopback, which must get no request.
func (l *lab) isolateGoogle() (exports string, confirmSilence func()) {
	var request atomic.Value
	request.Store("")
	trap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request.Store(r.Method + " " + r.RequestURI)
		w.WriteHeader(http.StatusForbidden)
	}))
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(must(rsa.GenerateKey(rand.Reader, 2048))))})
	credentials := must(json.Marshal(map[string]string{
		"type": "service_account", "project_id": "bench", "client_email": "bench@bench.invalid",
		"private_key": string(key), "token_uri": trap.URL, "universe_domain": "bench.invalid",
	}))

	// Part of the provider asks for the default credentials. Without this file, it would look for a metadata server.
	keyFile := filepath.Join(l.scratch, "google.json")
	write(keyFile, string(credentials))

	exports = fmt.Sprintf("export GOOGLE_CREDENTIALS=%[1]q GOOGLE_APPLICATION_CREDENTIALS=%[1]q "+
		"GCE_METADATA_HOST=%[2]s HTTPS_PROXY=%[3]s HTTP_PROXY=%[3]s\n", keyFile, trap.Listener.Addr(), trap.URL)
	return exports, func() { confirm("a request by the Google provider", request.Load(), "") }
}
