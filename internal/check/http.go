package check

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

const maxRedirects = 10

type httpProbe struct {
	block *block
	spec  *HTTP
}

func (p httpProbe) run(ctx context.Context, output *capture) attempt {
	transport := &transport{probe: p, host: p.spec.URL.Host}
	transport.stage.Store(stageConnection)
	defer transport.close()
	response, err := p.send(ctx, transport)
	if err != nil {
		return attempt{status: Failed, failure: transport.explain(err, p.block.elapsedTimeout(ctx))}
	}
	defer func() { _ = response.Body.Close() }()
	// After a switch of protocols, net/http no longer watches the context.
	defer context.AfterFunc(ctx, func() { _ = response.Body.Close() })()

	stream := output.newStream()
	err = p.readBody(stream, response)
	body := stream.text()
	a := attempt{status: Failed, code: &response.StatusCode, streams: []namedText{{bodyName, body}}}
	a.headers = response.Header
	a.cutShort = err != nil || output.overflowed()
	expectsBody := p.spec.ExpectBody != nil || p.spec.ExpectJSON != nil
	switch {
	case !p.accepts(response.StatusCode):
		a.failure = p.explainStatus(response, transport.wantsCertificate.Load())
	case output.overflowed():
		a.reason = fmt.Sprintf(`The body is longer than max_output_bytes (%d). `+
			`Raise the limit, or set method = "HEAD" if the status is enough.`, p.block.settings.MaxOutputBytes)
	case err != nil:
		a.reason = explainNetwork(stageBody, printable(response.Request.URL.Host), err, p.block.elapsedTimeout(ctx))
	case expectsBody && body != "" && !isReadable(response):
		a.reason = "The body is compressed with something other than gzip alone, and cannot be read. " +
			"Leave out the header Accept-Encoding."
	default:
		a.failure = firstFailure(
			p.expectHeaders(response.Header),
			expectPattern(bodyWording, p.spec.ExpectBody, body),
			p.block.expectJSON(bodyWording, p.spec.ExpectJSON, body),
		)
	}
	if a.reason == "" {
		a.status = Passed
	}
	return a
}

// readBody decompresses gzip, which net/http does only if the request has no Accept-Encoding of its own.
func (p httpProbe) readBody(to io.Writer, response *http.Response) (err error) {
	var body io.Reader = response.Body
	if encodingOf(response) == "gzip" {
		// The answer to a HEAD has the header, and no body.
		if body, err = gzip.NewReader(body); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	_, err = io.Copy(to, io.LimitReader(body, p.block.settings.MaxOutputBytes+1))
	return err
}

// encodingOf lists the codings of a body, in the order in which they were applied.
func encodingOf(response *http.Response) string {
	return strings.TrimPrefix(strings.ToLower(strings.Join(response.Header.Values("Content-Encoding"), ",")), "x-")
}

// isReadable passes a name that is no compression, since some servers put a character set there.
func isReadable(response *http.Response) bool {
	encoding := encodingOf(response)
	return !strings.Contains(encoding, ",") && !slices.Contains([]string{"br", "compress", "deflate", "zstd"}, encoding)
}

func (p httpProbe) expectHeaders(headers http.Header) failure {
	for _, name := range slices.Sorted(maps.Keys(p.spec.ExpectHeaders)) {
		value := strings.Join(headers.Values(name), ", ")
		switch {
		case headers.Values(name) == nil:
			return failure{reason: "The response has no header " + name + ".", unmet: "expect_headers"}
		case !p.spec.ExpectHeaders[name].MatchString(value):
			f := failure{reason: "The header " + name + " does not match expect_headers.", unmet: "expect_headers"}
			if !redact.IsCredential(name, value) {
				f.explanation = f.reason + " It is: " + p.block.describeFound(value)
			}
			return f
		}
	}
	return failure{}
}

func (p httpProbe) send(ctx context.Context, transport http.RoundTripper) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, p.spec.Method, p.spec.URL.String(), strings.NewReader(p.spec.Body))
	if err == nil {
		request.Header.Set("User-Agent", "terraform-provider-assert")
		maps.Copy(request.Header, p.spec.Headers)
		maps.Copy(request.Header, p.spec.SensitiveHeaders)
		request.Host = cmp.Or(request.Header.Get("Host"), request.Host)

		var response *http.Response
		client := http.Client{Transport: transport, CheckRedirect: p.checkRedirect}
		if response, err = client.Do(request); err == nil {
			return response, nil
		}
	}
	// The outer error only adds the URL.
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return nil, err
}

// checkRedirect decides whether to follow a redirect, and takes the secrets out of a request that may not have them.
func (p httpProbe) checkRedirect(next *http.Request, earlier []*http.Request) error {
	last := earlier[len(earlier)-1]
	changesRequest := next.Method != last.Method || next.ContentLength != last.ContentLength
	switch {
	case p.accepts(next.Response.StatusCode):
		return http.ErrUseLastResponse
	case len(earlier) > maxRedirects:
		return explainedError{reason: fmt.Sprintf("The status is still a redirect after %d of them. "+
			"Look for a loop, or use the final URL.", maxRedirects)}
	case last.URL.Scheme == "https" && next.URL.Scheme != "https":
		return explainedError{reason: fmt.Sprintf("The status is %d, a redirect from https to an address without "+
			"TLS, which is not followed. Correct the redirect, or add that status to status_codes.", next.Response.StatusCode)}
	// Only 303 says that the request was carried out, and that its result is elsewhere.
	case next.Response.StatusCode != http.StatusSeeOther && changesRequest:
		return explainedError{reason: fmt.Sprintf("The status is %d, a redirect that would turn the request into a "+
			"GET with no body, which is not followed. Use the final URL, or add that status to status_codes.", next.Response.StatusCode)}
	}
	// net/http would put the last URL there, with its query.
	if p.spec.Headers.Get("Referer") == "" && p.spec.SensitiveHeaders.Get("Referer") == "" {
		next.Header.Del("Referer")
	}
	// net/http guards only a few names, and lets even those reach another port or a subdomain.
	if p.isElsewhere(next) || slices.ContainsFunc(earlier, p.isElsewhere) {
		next.Header.Del("Authorization")
		next.Header.Del("Cookie")
		for name := range p.spec.secretHeaders() {
			next.Header.Del(name)
		}
	}
	return nil
}

// isElsewhere reports whether a request goes to another host or port than the URL names.
// The step from http to https on the default ports stays in the same place.
func (p httpProbe) isElsewhere(request *http.Request) bool {
	port := func(u *url.URL) string {
		if u.Port() == map[string]string{"http": "80", "https": "443"}[u.Scheme] {
			return ""
		}
		return u.Port()
	}
	return !strings.EqualFold(request.URL.Hostname(), p.spec.URL.Hostname()) || port(request.URL) != port(p.spec.URL)
}

func (p httpProbe) accepts(status int) bool {
	if p.spec.StatusCodes == nil {
		return status >= 200 && status <= 299
	}
	return slices.Contains(p.spec.StatusCodes, int64(status))
}

func (p httpProbe) explainStatus(response *http.Response, wantsCertificate bool) failure {
	code := response.StatusCode
	status := strings.TrimSpace(fmt.Sprint(code, " ", http.StatusText(code)))
	redirected := p.isElsewhere(response.Request)
	if redirected {
		status += ", after a redirect to " + printable(response.Request.URL.Host)
	}

	fix := "Correct the request, or add that status to status_codes."
	denied := code == http.StatusUnauthorized || code == http.StatusForbidden
	switch {
	case denied && redirected:
		fix = "Credentials do not follow a redirect to another host or port, so use the final URL."
	case wantsCertificate && p.spec.ClientCertificate == nil && code/100 == 4 && code != http.StatusNotFound:
		fix = "The server has asked for a client certificate. " + clientCertificateFix
	case denied:
		fix = "Check the credentials, which belong in sensitive_headers."
	case code/100 == 3 && code != http.StatusNotModified && response.Header.Get("Location") == "":
		fix = "It is a redirect with no Location header, so it cannot be followed. " +
			"Correct the server, or add that status to status_codes."
	case code == http.StatusProxyAuthRequired:
		fix = proxyFix
	case code >= http.StatusInternalServerError || code == http.StatusTooManyRequests:
		fix = "Check the server's log, or set retry if it needs time."
	}
	f := failure{reason: fmt.Sprintf(
		"The status is %s, and only %s passes. %s", status, cmp.Or(listCodes(p.spec.StatusCodes), "200 to 299"), fix,
	)}
	if p.spec.StatusCodes != nil {
		f.unmet = "status_codes"
	}
	return f
}
