package ci_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// server is the roots' http backend, and the parts of each system's API that the scripts use.
type server struct {
	*httptest.Server
	mu sync.Mutex
	// The fields below change only while a step runs, or between runs.
	states       map[string]string
	read         map[string]bool
	refuseStates bool
	comments     []comment
	// locks counts the calls about a lock, and newRuns those that start a run on main.
	locks, newRuns int
}

type comment struct{ author, body string }

// The account of the pipeline's token, on each system.
const (
	gitHubBot = "github-actions[bot]"
	gitLabBot = "project_1_bot"
)

func newServer(t *testing.T) *server {
	t.Helper()
	s := &server{states: map[string]string{}, read: map[string]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /state/{root...}", func(w http.ResponseWriter, req *http.Request) {
		s.read[req.PathValue("root")] = true
		fmt.Fprint(w, s.states[req.PathValue("root")])
	})
	mux.HandleFunc("POST /state/{root...}", func(w http.ResponseWriter, req *http.Request) {
		if state, err := io.ReadAll(req.Body); err != nil || s.refuseStates {
			w.WriteHeader(http.StatusForbidden)
		} else {
			s.states[req.PathValue("root")] = string(state)
		}
	})
	mux.HandleFunc("/lock", func(http.ResponseWriter, *http.Request) { s.locks++ })
	for path, body := range map[string]string{
		"/repos/org/infra/actions/workflows/terraform.yml/dispatches": `"ref": "main"`,
		"/api/v4/projects/1/trigger/pipeline":                         "name=\"ref\"\r\n\r\nmain",
		"/p/_apis/pipelines/3/runs":                                   `"refName": "refs/heads/main"`,
	} {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, req *http.Request) {
			content, _ := io.ReadAll(req.Body)
			hasToken := req.Header.Get("Authorization") == "Bearer token" || strings.Contains(string(content), "\r\n\r\ntoken\r\n")
			if !hasToken || !strings.Contains(string(content), body) {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			s.newRuns++
		})
	}
	const issues, notes = "/repos/org/infra/issues", "/api/v4/projects/1/merge_requests/7/notes"
	mux.HandleFunc("GET "+issues+"/7/comments", s.list("user", "login"))
	mux.HandleFunc("POST "+issues+"/7/comments", s.write(gitHubBot))
	mux.HandleFunc("PATCH "+issues+"/comments/{id}", s.write(gitHubBot))
	mux.HandleFunc("GET /api/v4/user", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"username": %q}`, gitLabBot) })
	mux.HandleFunc("GET "+notes, s.list("author", "username"))
	mux.HandleFunc("POST "+notes, s.write(gitLabBot))
	mux.HandleFunc("PUT "+notes+"/{id}", s.write(gitLabBot))
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		defer s.lock()()
		w.Header().Set("Content-Type", "application/json")
		mux.ServeHTTP(w, req)
	}))
	t.Cleanup(s.Close)
	return s
}

// lock returns the function that unlocks.
func (s *server) lock() func() {
	s.mu.Lock()
	return s.mu.Unlock
}

// clientEnv keeps gh and glab to this server, which is also their proxy.
func (s *server) clientEnv(t *testing.T) []string {
	t.Helper()
	return []string{
		"HTTPS_PROXY=" + s.URL, "HTTP_PROXY=" + s.URL, "https_proxy=" + s.URL, "http_proxy=" + s.URL, "NO_PROXY=", "no_proxy=", "DO_NOT_TRACK=1",
		"GH_CONFIG_DIR=" + t.TempDir(), "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=false",
		"GLAB_CONFIG_DIR=" + t.TempDir(), "GLAB_CHECK_UPDATE=false", "GLAB_SEND_TELEMETRY=false", "API_PROTOCOL=http",
	}
}

// list serves one comment on each page.
func (s *server) list(authorKey, nameKey string) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		page, _ := strconv.Atoi(req.URL.Query().Get("page"))
		page = max(page, 1)
		if page < len(s.comments) {
			w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=%d>; rel="next"`, s.URL, req.URL.Path, page+1))
		}
		entries := []any{}
		if page <= len(s.comments) {
			entry := s.comments[page-1]
			entries = append(entries, map[string]any{"id": page, "body": entry.body, authorKey: map[string]string{nameKey: entry.author}})
		}
		// gh joins the pages as text, and GitHub ends none with a line break.
		content, _ := json.Marshal(entries)
		_, _ = w.Write(content)
	}
}

func (s *server) write(author string) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		var content struct{ Body string }
		if json.NewDecoder(req.Body).Decode(&content) != nil || strings.TrimSpace(content.Body) == "" {
			w.WriteHeader(http.StatusUnprocessableEntity)
			return
		}
		if id, err := strconv.Atoi(req.PathValue("id")); err == nil {
			s.comments[id-1].body = content.Body
		} else {
			s.comments = append(s.comments, comment{author, content.Body})
		}
		fmt.Fprint(w, "{}")
	}
}
