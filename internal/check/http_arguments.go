package check

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

// HTTP is a check of the response to one request. A zero field means its default, but for URL.
type HTTP struct {
	Settings
	URL              *url.URL
	Method           string
	Headers          http.Header
	SensitiveHeaders http.Header
	Body             string
	StatusCodes      []int64
	ExpectBody       *regexp.Regexp
	// ExpectHeaders is keyed by canonical names.
	ExpectHeaders map[string]*regexp.Regexp
	// ExpectJSON is JSON text.
	ExpectJSON []byte
	// Authorities takes the place of the system's.
	Authorities            *x509.CertPool
	MinCertificateValidity time.Duration
	ClientCertificate      *tls.Certificate
	clientKey              string
}

// DecodeHTTP reads an assert_http block. The result must not be run if there is a problem.
func DecodeHTTP(arguments Arguments) (HTTP, []Problem) {
	d := &decoder{arguments: arguments}
	h := HTTP{
		Settings:               d.settings(),
		URL:                    d.get("url").required().url(),
		Method:                 d.get("method").method(),
		Headers:                d.get("headers").headers(nil),
		Body:                   d.get("body").text(),
		StatusCodes:            d.get("status_codes").codes(100, 599),
		ExpectBody:             d.get("expect_body").pattern(),
		ExpectJSON:             d.get("expect_json").jsonText(),
		ExpectHeaders:          d.get("expect_headers").headerPatterns(),
		ClientCertificate:      d.clientCertificate(),
		clientKey:              d.get("client_key_pem").text(),
		Authorities:            d.get("ca_cert_pem").certificates(),
		MinCertificateValidity: d.get("min_certificate_validity").duration(`"720h" for 30 days`),
	}
	h.SensitiveHeaders = d.get("sensitive_headers").headers(h.Headers)
	for _, name := range []string{"min_certificate_validity", "client_cert_pem"} {
		if d.get(name).isSet() && h.URL != nil && h.URL.Scheme != "https" {
			d.get(name).refuse(`needs a url that starts with "https://"`)
		}
	}
	return h, d.problems
}

// shortestMaskedPart is the length from which a part of a header or a query is masked when it stands alone.
// A shorter one, such as the 1 of page=1, would be found all over a body.
const shortestMaskedPart = 8

// secretHeaders returns the sensitive headers, and those of the others that are credentials.
func (h HTTP) secretHeaders() http.Header {
	secret := http.Header{}
	maps.Copy(secret, h.SensitiveHeaders)
	for name, values := range h.Headers {
		if redact.IsCredential(name, h.Headers.Get(name)) {
			secret[name] = values
		}
	}
	return secret
}

// sensitiveValues lists the secrets of the request, and the parts of them that a server may repeat alone.
func (h HTTP) sensitiveValues() (values []string) {
	values = append(values, h.clientKey)
	secret := h.secretHeaders()
	for name := range secret {
		value := secret.Get(name)
		values = append(values, value)
		if scheme, credentials, ok := strings.Cut(value, " "); ok && strings.HasSuffix(name, "Authorization") {
			values = append(values, credentials)
			if decoded, err := base64.StdEncoding.DecodeString(credentials); err == nil && strings.EqualFold(scheme, "Basic") {
				_, password, _ := strings.Cut(string(decoded), ":")
				values = append(values, string(decoded), password)
			}
		}
		values = append(values, longParts(value, ` ;,="`)...)
	}
	if user := h.URL.User; user != nil {
		password, _ := user.Password()
		values = append(values, password, user.Username()+":"+password)
		if password == "" {
			values = append(values, user.Username())
		}
	}
	return values
}

// unquotableValues lists the parts of the URL that a message must not take from a body that repeats them.
func (h HTTP) unquotableValues() []string {
	values := append(longParts(h.URL.User.Username(), ""), h.URL.RawQuery)
	// The secret of a webhook is a segment of its path.
	values = slices.Concat(values, longParts(h.URL.Path, "/"), longParts(h.URL.EscapedPath(), "/"))
	for pair := range strings.SplitSeq(h.URL.RawQuery, "&") {
		_, value, _ := strings.Cut(pair, "=")
		decoded, _ := url.QueryUnescape(value)
		values = slices.Concat(values, []string{pair}, longParts(value, ""), longParts(decoded, ""))
	}
	return values
}

func longParts(text, separators string) []string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestMaskedPart })
}
