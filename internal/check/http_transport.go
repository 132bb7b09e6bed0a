package check

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"sync/atomic"
	"time"
)

const proxyFix = "The proxy comes from HTTPS_PROXY or HTTP_PROXY. " +
	"Check its address, credentials and rules, or add the host to NO_PROXY."

// explainedError ends a request with a failure that is already worded.
type explainedError failure

func (e explainedError) Error() string { return e.reason }

// transport sends the requests of one attempt, and remembers how far the last one came.
type transport struct {
	probe httpProbe
	// used holds the transport of each request.
	used []*http.Transport
	// host and proxy are those of the last request. The proxy is nil if there was none.
	host  string
	proxy *url.URL
	// stage and wantsCertificate are written by the goroutines of net/http.
	stage            atomic.Value
	wantsCertificate atomic.Bool
}

const clientCertificateFix = "Set client_cert_pem and client_key_pem."

// newInner returns the transport for one request, since TLS depends on where a redirect has led.
func (t *transport) newInner(request *http.Request) *http.Transport {
	spec, runner := t.probe.spec, t.probe.block.runner
	settings := &tls.Config{RootCAs: spec.Authorities, MinVersion: tls.VersionTLS12}
	// net/http keeps a Host header only for a redirect within the server. Without one, it takes the URL's.
	if request.Host != "" && request.Host != request.URL.Host {
		settings.ServerName = (&url.URL{Host: request.Host}).Hostname()
	}
	t.wantsCertificate.Store(false)
	settings.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		t.wantsCertificate.Store(true)
		if spec.ClientCertificate == nil || t.probe.isElsewhere(request) {
			return &tls.Certificate{}, nil
		}
		return spec.ClientCertificate, nil
	}
	inner := &http.Transport{
		Proxy: func(request *http.Request) (_ *url.URL, err error) {
			t.proxy, err = runner.proxyFor(request.URL)
			return t.proxy, err
		},
		OnProxyConnectResponse: refuseFailedTunnel,
		DialContext:            runner.dialer.DialContext,
		TLSClientConfig:        settings,
		ForceAttemptHTTP2:      true,
		DisableKeepAlives:      true,
		MaxResponseHeaderBytes: 1 << 20,
	}
	t.used = append(t.used, inner)
	return inner
}

func (t *transport) close() {
	for _, inner := range t.used {
		inner.CloseIdleConnections()
	}
}

func refuseFailedTunnel(_ context.Context, proxy *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}
	return explainedError{reason: fmt.Sprintf(
		"The connection was refused by the proxy %s, with status %d. %s", proxy.Host, response.StatusCode, proxyFix,
	)}
}

// RoundTrip sends one request: the first, or one that a redirect asks for.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	t.host = printable(request.URL.Host)
	t.stage.Store(stageConnection)
	traced := httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		DNSStart: func(httptrace.DNSStartInfo) { t.stage.Store(stageLookup) },
		DNSDone: func(done httptrace.DNSDoneInfo) {
			t.advance(done.Err == nil, stageLookup, stageConnection)
		},
		TLSHandshakeStart: func() { t.stage.Store(stageTLS) },
		GotConn:           func(httptrace.GotConnInfo) { t.stage.Store(stageStatus) },
	})
	response, err := t.newInner(request).RoundTrip(request.WithContext(traced))
	minValidity := t.probe.spec.MinCertificateValidity
	if err != nil || minValidity == 0 || response.TLS == nil {
		return response, err
	}
	if expiry := expiryOf(response.TLS.VerifiedChains); time.Until(expiry) < minValidity {
		_ = response.Body.Close()
		return nil, explainedError{unmet: "min_certificate_validity", reason: fmt.Sprintf(
			"The TLS certificate of %s, or one that signed it, expires at %s, "+
				"which is sooner than min_certificate_validity allows. Renew it.",
			t.host, expiry.UTC().Format(time.RFC3339))}
	}
	return response, nil
}

func (t *transport) advance(succeeded bool, from, to stage) {
	if succeeded {
		t.stage.CompareAndSwap(from, to)
	}
}

// expiryOf returns when the last of the chains stops being valid.
func expiryOf(chains [][]*x509.Certificate) (expiry time.Time) {
	for _, chain := range chains {
		first := slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
		if first.NotAfter.After(expiry) {
			expiry = first.NotAfter
		}
	}
	return expiry
}

// explain words the error of a request that got no usable response. timeout is the one that has run out, or zero.
func (t *transport) explain(err error, timeout time.Duration) failure {
	if explained, ok := errors.AsType[explainedError](err); ok {
		return failure(explained)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return failure{reason: fmt.Sprintf(`%s %s failed: the server speaks plain HTTP. `+
			`Start the URL with "http://", or correct the port.`, stageTLS, t.host)}
	}
	// Under TLS 1.3 a server refuses a client only after the handshake, and may just close the connection.
	if cause, _ := explainTLS(err); t.wantsCertificate.Load() && timeout == 0 && cause == "" {
		fix := clientCertificateFix
		if t.probe.spec.ClientCertificate != nil {
			fix = "Check that it trusts client_cert_pem, which is not presented after a redirect to another host or port."
		}
		return failure{reason: fmt.Sprintf("%s %s failed: the server asked for a client certificate, "+
			"and then ended the connection. %s", stageTLS, t.host, fix)}
	}
	at, _ := t.stage.Load().(stage)
	switch {
	case t.proxy == nil:
		return failure{reason: explainNetwork(at, t.host, err, timeout)}
	case at == stageLookup || at == stageConnection:
		return failure{reason: explainNetwork(at, "the proxy "+t.proxy.Host, err, timeout) + " " + proxyFix}
	}
	return failure{reason: explainNetwork(at, t.host+", through the proxy "+t.proxy.Host+",", err, timeout)}
}
