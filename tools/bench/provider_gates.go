//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
)

func gateWorkloads() []workload {
	return []workload{
		{"plan, 200 `assert_http` blocks", 11, httpSides},
		{"first plan, 1,000 resource gates", 11, resourceSides(false)},
		{"later plan, 1,000 resource gates", 11, resourceSides(true)},
	}
}

func providerGrowthWorkloads() []workload {
	return []workload{
		grow("plan: resource gates", 100, func(l *lab, n int) side { return planSide(l, "", resourceGates(n), 0) }),
		grow("later plan: `checks` of a resource", 1000, func(l *lab, n int) side {
			s := planSide(l, "", strings.Replace(checks(n), `data "assert"`, `resource "assert"`, 1), 0)
			l.sh(s.dir, applyAll, 0)
			return s
		}),
		grow("plan: `assert_http` blocks", 200, func(l *lab, n int) side { return newEndpoint().side(l, "", requiresAssert, ourRequest, n, 0) }),
		grow("plan: `assert_tcp` blocks", 200, func(l *lab, n int) side {
			block := "data \"assert_tcp\" \"c%[1]d\" {\n address = \"" + newEndpoint().server.Listener.Addr().String() + "\"\n}\n"
			return planSide(l, "", requiresAssert+repeat(n, block), 0)
		}),
	}
}

const (
	applyAll = "terraform apply -auto-approve"

	ourRequest = `data "assert_http" "c%[1]d" {
  url           = "@URL@/%[1]d"
  expect_body   = "^ok$"
  error_message = "Down."
}
`
	theirRequest = `data "http" "c%[1]d" {
  url = "@URL@/%[1]d"
  lifecycle {
    postcondition {
      condition     = self.status_code == 200 && self.response_body == "ok"
      error_message = "Down."
    }
  }
}
`
)

// endpoint is a server on loopback that counts its requests. It lasts until the benchmarks end.
type endpoint struct {
	server   *httptest.Server
	requests atomic.Int64
}

func newEndpoint() *endpoint {
	e := &endpoint{}
	e.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		e.requests.Add(1)
		_, _ = io.WriteString(w, "ok")
	}))
	return e
}

func (e *endpoint) side(l *lab, name, header, block string, count int, goal float64) side {
	s := planSide(l, name, header+repeat(count, strings.ReplaceAll(block, "@URL@", e.server.URL)), goal)
	s.verify = func(string) { confirm("requests of "+name, e.requests.Swap(0), int64(count)) }
	return s
}

func httpSides(l *lab) []side {
	l.addProvider("http", "3.6.0")
	e, count := newEndpoint(), l.size(200, 2)
	return []side{
		e.side(l, "ours", requiresAssert, ourRequest, count, 0),
		e.side(l, "`http` with postconditions", requires("http", "hashicorp/http"), theirRequest, count, 1),
	}
}

func resourceGates(count int) string {
	return requiresAssert + limitVariable +
		repeat(count, "resource \"assert\" \"c%[1]d\" {\n condition = var.limit > %[1]d\n error_message = \"Past %[1]d.\"\n}\n")
}

// resourceSides gives the peer one gate of ours, so that both sides pay for starting the provider.
func resourceSides(applied bool) func(*lab) []side {
	return func(l *lab) []side {
		count := l.size(1000, 3)
		preconditions := resourceGates(1) + repeat(count,
			"resource \"terraform_data\" \"c%[1]d\" {\n lifecycle {\n precondition {\n condition = var.limit > %[1]d\n error_message = \"Past %[1]d.\"\n }\n }\n}\n")
		sides := []side{planSide(l, "ours", resourceGates(count), 0), planSide(l, "`terraform_data`, and the provider's start", preconditions, 1)}
		for _, s := range sides {
			if applied {
				l.sh(s.dir, applyAll, 0)
			}
			confirmLastTwoFail(l, s, count)
		}
		return sides
	}
}

// confirmLastTwoFail lowers the limit, to prove that a side judges its conditions.
func confirmLastTwoFail(l *lab, s side, count int) {
	output := l.sh(s.dir, fmt.Sprintf("%s -var limit=%d", plan, count-2), 1)
	failures := regexp.MustCompile(`(?m)^Past \d+\.`).FindAllString(output, -1)
	slices.Sort(failures)
	confirm("failures of "+s.name, strings.Join(failures, " "), fmt.Sprintf("Past %d. Past %d.", count-2, count-1))
}
