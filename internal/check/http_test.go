package check

import (
	"compress/gzip"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// offlineRunner asks no name server, and uses no proxy.
func offlineRunner() *Runner {
	r := NewRunner(nil, DefaultConcurrency)
	r.proxyFor = func(*url.URL) (_ *url.URL, _ error) { return }
	r.dialer.Resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("no name server")
	}}
	return r
}

func decodeValidHTTP(t *testing.T, address string, arguments Arguments) HTTP {
	t.Helper()
	all := Arguments{"url": address}
	maps.Copy(all, arguments)
	h, problems := DecodeHTTP(all)
	if problems != nil {
		t.Fatal(problems)
	}
	return h
}

func request(t *testing.T, address string, arguments Arguments) Outcome {
	t.Helper()
	return offlineRunner().RunHTTP(t.Context(), decodeValidHTTP(t, address, arguments))
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// serveTLS also returns the server's certificate.
func serveTLS(t *testing.T, handler http.HandlerFunc, config *tls.Config) (*httptest.Server, string) {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS, server.EnableHTTP2 = config, true
	server.StartTLS()
	t.Cleanup(server.Close)
	return server, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

// serveBytes answers every request with the text, and then stalls or hangs up.
func serveBytes(t *testing.T, text string, stall bool) string {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		defer func() { _ = connection.Close() }()
		_, _ = io.WriteString(connection, text)
		if stall {
			<-t.Context().Done()
		}
	}).URL
}

// closedAddress returns an address on which nothing listens. It is the client's end of an open connection, so no other test can take it.
func closedAddress(t *testing.T) string {
	t.Helper()
	connection, err := net.Dial("tcp", serve(t, echo).Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = connection.Close() })
	return connection.LocalAddr().String()
}

// echo answers with the whole request.
func echo(w http.ResponseWriter, r *http.Request) {
	dump, _ := httputil.DumpRequest(r, true)
	_, _ = w.Write(dump)
}

func redirectTo(target string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, http.StatusFound) }
}

func TestRequestIsSentAsWritten(t *testing.T) {
	t.Parallel()
	got := request(t, serve(t, echo).URL+"/a?b=c", Arguments{
		"method": "post", "body": "ping", "headers": map[string]any{"host": "shop.test", "x-a": "1", "User-Agent": "mine"},
	})
	for _, part := range []string{"POST /a?b=c ", "Host: shop.test\r", "X-A: 1\r", "User-Agent: mine\r", "\r\n\r\nping"} {
		if got.Status != Passed || *got.Code != http.StatusOK || !strings.Contains(got.Body, part) {
			t.Errorf("want %q: %+v", part, got)
		}
	}
}

func TestStatusAndBody(t *testing.T) {
	t.Parallel()
	const ok = "HTTP/1.1 200 OK\r\n\r\n"
	for _, c := range []struct {
		response  string
		arguments Arguments
		failure   string
	}{
		{"HTTP/1.1 204 No Content\r\n\r\n", nil, ""},
		{"HTTP/1.1 299 \r\n\r\n", nil, ""},
		{"HTTP/1.1 404 \r\n\r\n", Arguments{"status_codes": []any{"404"}}, ""},
		{ok + "\uFEFF{\"a\": 1, \"b\": 2}\r\n", Arguments{"expect_json": map[string]any{"a": true}}, "The body's a is 1, which is not the expected value."},
		{ok + "\uFEFF{\"a\": true, \"b\": 2}\r\n", Arguments{"expect_json": map[string]any{"a": true}, "expect_body": "2}$"}, ""},
		{ok + "four", Arguments{"max_output_bytes": "4"}, ""},

		{"HTTP/1.1 304 \r\n\r\n", nil, "The status is 304 Not Modified, and only 200 to 299 passes."},
		{"HTTP/1.1 503 \r\n\r\nbusy", nil, "or set retry if it needs time.\n\nbody:\n  busy"},
		{"HTTP/1.1 302 \r\n\r\n", nil, "a redirect with no Location header"},
		{"HTTP/1.1 200 \r\nContent-Encoding: br\r\n\r\n?", nil, ""},
		{"HTTP/1.1 200 \r\nContent-Encoding: br\r\n\r\n?", Arguments{"expect_body": "."}, "compressed with something other than gzip"},
		{"HTTP/1.1 401 \r\n\r\n", nil, "Check the credentials"},
		{ok, Arguments{"status_codes": []any{"201", "202"}}, "only 201 or 202 passes"},
		{ok, Arguments{"expect_body": "ok"}, "The body is empty, which does not match expect_body."},
		{ok + "<html>", Arguments{"expect_json": true}, "The body is not JSON"},
		{ok + "five!", Arguments{"max_output_bytes": "4"}, "longer than max_output_bytes (4)"},
		{"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nok", Arguments{"expect_body": "ok"}, "failed: the connection was closed too early."},
		{"", nil, "Waiting for the status from 127.0.0.1:"},
		{"SSH-2.0-OpenSSH\r\n", nil, "malformed HTTP response. Check that this port serves HTTP"},
	} {
		status := Failed
		if c.failure == "" {
			status = Passed
		}
		want(t, request(t, serveBytes(t, c.response, false), c.arguments), status, c.failure)
	}
}

func TestEndlessCompressedBodyIsBounded(t *testing.T) {
	t.Parallel()
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		for err := error(nil); err == nil; {
			_, err = compressed.Write(make([]byte, 1<<16))
			err = errors.Join(err, compressed.Flush())
		}
	})
	got := request(t, server.URL, Arguments{"max_output_bytes": "1000000"})
	want(t, got, Failed, "longer than max_output_bytes")
	if len(got.Body) > keptAfterOverflow {
		t.Errorf("kept %d bytes", len(got.Body))
	}
}

func TestStalledServerTimesOutAtItsStage(t *testing.T) {
	t.Parallel()
	// The system accepts a connection for a listener that never does.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = silent.Close() })
	for address, at := range map[string]stage{
		"https://" + silent.Addr().String():                                                   stageTLS,
		"http://" + silent.Addr().String():                                                    stageStatus,
		serveBytes(t, "HTTP/1.1 200 OK\r\n\r\nso", true):                                      stageBody,
		serveBytes(t, "HTTP/1.1 101 \r\nConnection: Upgrade\r\nUpgrade: other\r\n\r\n", true): stageBody,
	} {
		t.Run(string(at), func(t *testing.T) {
			t.Parallel()
			want(t, request(t, address, Arguments{"timeout": "3s", "status_codes": []any{"200", "101"}}), Failed, string(at), "timed out after 3s")
		})
	}
}

func TestCancellationEndsARequest(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	h := decodeValidHTTP(t, server.URL, Arguments{"timeout": "1h", "retry": map[string]any{"attempts": "9", "interval": "1h"}})
	want(t, offlineRunner().RunHTTP(ctx, h), Cancelled, "interrupted")
}

func TestTLS(t *testing.T) {
	t.Parallel()
	server, certificate := serveTLS(t, echo, nil)
	trusting := func(validity time.Duration) Arguments {
		return Arguments{"ca_cert_pem": "\uFEFF" + strings.ReplaceAll(certificate, "\n", "\r\n"), "min_certificate_validity": validity.String()}
	}
	left := time.Until(server.Certificate().NotAfter)
	want(t, request(t, server.URL, trusting(left-time.Hour)), Passed)
	want(t, request(t, server.URL, trusting(left+time.Hour)), Failed, "sooner than min_certificate_validity")
	want(t, request(t, server.URL, nil), Failed, string(stageTLS), "ca_cert_pem")
	want(t, request(t, strings.Replace(serve(t, echo).URL, "http", "https", 1), nil), Failed, string(stageTLS), "plain HTTP")

	old, _ := serveTLS(t, echo, &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11}) //nolint:gosec // It must be refused.
	want(t, request(t, old.URL, trusting(time.Hour)), Failed, string(stageTLS), "TLS 1.2 or later")
	downgrading, _ := serveTLS(t, redirectTo(serve(t, echo).URL), nil)
	want(t, request(t, downgrading.URL, trusting(time.Hour)), Failed, "without TLS")
}

func TestProxyComesFromTheEnvironment(t *testing.T) {
	server, certificate := serveTLS(t, echo, nil)
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Host == "forbidden.test:443":
			w.WriteHeader(http.StatusForbidden)
		case r.Method != http.MethodConnect:
			_, _ = fmt.Fprint(w, "proxied ", r.Host)
		default:
			// Every tunnel leads to the test's own server.
			client, _, _ := http.NewResponseController(w).Hijack()
			upstream, _ := net.Dial("tcp", server.Listener.Addr().String())
			defer func() { _, _ = client.Close(), upstream.Close() }()
			_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(client, upstream) }()
			_, _ = io.Copy(upstream, client)
		}
	})
	through := func(proxyHost, address string, arguments Arguments) Outcome {
		for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
			t.Setenv(name, "http://me:hunter2@"+proxyHost)
		}
		t.Setenv("NO_PROXY", "direct.test")
		t.Setenv("no_proxy", "direct.test")
		runner := NewRunner(nil, 1)
		runner.dialer = offlineRunner().dialer
		got := runner.RunHTTP(t.Context(), decodeValidHTTP(t, address, arguments))
		if strings.Contains(got.Detail, "hunter2") {
			t.Error(got.Detail)
		}
		return got
	}
	host, trusting := proxy.Listener.Addr().String(), Arguments{"ca_cert_pem": certificate}
	want(t, through(host, "http://shop.test", Arguments{"expect_body": "^proxied shop.test$"}), Passed)
	// This is the name in the certificate of httptest.
	want(t, through(host, "https://example.com", trusting), Passed)
	want(t, through(host, "https://shop.test", trusting), Failed, string(stageTLS), "for another name")
	want(t, through(host, "https://forbidden.test", nil), Failed, "refused by the proxy", "status 403", "NO_PROXY")
	want(t, through(host, "http://direct.test", nil), Failed, "The name lookup of direct.test failed")
	want(t, through(closedAddress(t), "http://shop.test", nil), Failed, "The connection to the proxy 127.0.0.1:", "NO_PROXY")
}

func TestSecretsFollowARedirectOnlyToTheSamePlace(t *testing.T) {
	t.Parallel()
	var origin *httptest.Server
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/back" {
			redirectTo(origin.URL+"/echo")(w, r)
			return
		}
		echo(w, r)
	})
	origin = serve(t, func(w http.ResponseWriter, r *http.Request) {
		if target := map[string]string{"/same": "/echo", "/other": other.URL, "/round": other.URL + "/back", "/loop": "/loop"}[r.URL.Path]; target != "" {
			redirectTo(target)(w, r)
			return
		}
		echo(w, r)
	})
	arguments := Arguments{"sensitive_headers": map[string]any{"x-key": "hunter2"}, "headers": map[string]any{"Authorization": "a", "Cookie": "b"}}
	for path, follows := range map[string]bool{"/same": true, "/other": false, "/round": false} {
		got := request(t, origin.URL+path+"?signature=1", arguments)
		for _, header := range []string{"X-Key: ***", "Authorization: a", "Cookie: b"} {
			if got.Status != Passed || strings.Contains(got.Body, header) != follows || strings.Contains(got.Body, "signature") {
				t.Errorf("%s, %s: %+v", path, header, got)
			}
		}
	}
	want(t, request(t, origin.URL+"/loop", nil), Failed, "still a redirect after 10")
	if got := request(t, origin.URL+"/other", Arguments{"status_codes": []any{"302"}}); got.Status != Passed {
		t.Errorf("an expected redirect was followed: %+v", got)
	}
}

func TestIsElsewhere(t *testing.T) {
	t.Parallel()
	h := decodeValidHTTP(t, "http://shop.test", nil)
	for target, elsewhere := range map[string]bool{
		"http://SHOP.test:80/a": false, "https://shop.test": false, "http://shop.test:443": true, "http://api.shop.test": true, "http://shop.test.other": true,
	} {
		if got := (httpProbe{spec: &h}).isElsewhere(httptest.NewRequest(http.MethodGet, target, nil)); got != elsewhere {
			t.Errorf("%s: got %t", target, got)
		}
	}
}

func TestNoMessageQuotesCredentialsOrAQuery(t *testing.T) {
	t.Parallel()
	repeating := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		_, token, _ := strings.Cut(r.Header.Get("Proxy-Authorization"), " ")
		session, _ := r.Cookie("session")
		_, _ = fmt.Fprintln(w, user, password, token, session.Value, r.URL.Query().Get("key"))
		echo(w, r)
	})
	for _, address := range []string{
		repeating.URL,
		"http://" + closedAddress(t),
		"http://unknown.test",
		serveBytes(t, "hunter5 is no status line\r\n", false),
		serveBytes(t, "HTTP/1.1 302 Found\r\nLocation: http://[::1/?key=hunter6\r\n\r\n", false),
		serve(t, redirectTo("http://me:hunter7@"+closedAddress(t)+"/?key=hunter8")).URL,
	} {
		got := request(t, strings.Replace(address, "//", "//hunter-one:hunter2@", 1)+"/?a=1&key=hunter3%2Fand+more", Arguments{
			"expect_body": "never", "error_message": "No hunter4.",
			"sensitive_headers": map[string]any{"Proxy-Authorization": "Bearer hunter4", "Cookie": "a=b; session=hunter-nine"},
		})
		want(t, got, Failed)
		// The second text starts the Base64 of the URL's credentials.
		if shown := got.Subject + got.Message + got.Reason + got.Detail; strings.Contains(shown, "hunter") || strings.Contains(shown, "aHVudGVy") {
			t.Error(shown)
		}
	}
}

func TestTCP(t *testing.T) {
	t.Parallel()
	connect := func(address string) Outcome { return offlineRunner().RunTCP(t.Context(), TCP{Address: address}) }
	want(t, connect(serve(t, echo).Listener.Addr().String()), Passed)
	want(t, connect(closedAddress(t)), Failed, "The connection to 127.0.0.1:", "refused", "Check the host and the port")
	want(t, connect("unknown.test:5432"), Failed, "The name lookup of unknown.test:5432 failed", "Correct the name")
}

func TestEndpointChecksCanBeForbidden(t *testing.T) {
	t.Setenv(allowVariable, "false")
	var requests atomic.Int32
	server := serve(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	want(t, request(t, server.URL, nil), Forbidden, allowVariable)
	want(t, offlineRunner().RunTCP(t.Context(), TCP{Address: server.Listener.Addr().String()}), Forbidden, allowVariable)
	if requests.Load() > 0 {
		t.Error("a request was sent")
	}
}

func TestNoMessageQuotesThePath(t *testing.T) {
	t.Parallel()
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		_, _ = fmt.Fprintln(w, "No hook at", r.URL.Path, r.URL.EscapedPath(), "for", r.URL.Path[len("/hook/T1/"):])
	})
	want(t, request(t, server.URL+"/hook/T1/hunter%20two", nil), Failed, "No hook at *** *** for ***")
}

func TestBodyIsDecompressedWhoeverAskedForGzip(t *testing.T) {
	t.Parallel()
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		_, _ = io.WriteString(compressed, "true")
		_ = compressed.Close()
	})
	headers := map[string]any{"Accept-Encoding": "gzip"}
	want(t, request(t, server.URL, Arguments{"headers": headers, "expect_json": true}), Passed)
	want(t, request(t, server.URL, Arguments{"headers": headers, "method": "HEAD"}), Passed)
}

func TestNoRedirectChangesTheRequestButSeeOther(t *testing.T) {
	t.Parallel()
	target := serve(t, echo).URL
	for code, status := range map[int]Status{301: Failed, 302: Failed, 303: Passed, 307: Passed, 308: Passed} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, code) })
		for _, arguments := range []Arguments{{"method": "POST"}, {"method": "PUT", "body": "ping"}, {"body": "ping"}} {
			want(t, request(t, server.URL, arguments), status)
		}
		want(t, request(t, server.URL, Arguments{"method": "HEAD"}), Passed)
	}
}

func TestABodyUnderTwoCodingsMeetsNoExpectation(t *testing.T) {
	t.Parallel()
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "deflate, gzip")
		_, _ = io.WriteString(w, "noise")
	})
	want(t, request(t, server.URL, Arguments{"expect_body": "^[^E]*$"}), Failed, "cannot be read")
}
