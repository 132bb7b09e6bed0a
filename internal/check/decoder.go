package check

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"
)

// decoder collects the problems of one block.
type decoder struct {
	arguments Arguments
	problems  []Problem
}

func (d *decoder) get(name string) argument {
	return argument{decoder: d, name: name, value: d.arguments[name]}
}

func (d *decoder) settings() Settings {
	s := Settings{
		Timeout:         d.get("timeout").duration(`"30s", "5m" or "1h30m"`),
		MaxOutputBytes:  d.get("max_output_bytes").integer(1, LargestMaxOutputBytes),
		SensitiveOutput: d.get("sensitive_output").flag(),
		ErrorMessage:    d.get("error_message").text(),
	}
	if retry := d.get("retry"); retry.isSet() {
		s.decodeRetry(retry)
	}
	return s
}

func (d *decoder) commandsByName() map[string][]string {
	lone, named := d.get("command"), d.get("commands")
	byName := map[string][]string{}
	switch {
	case lone.value == nil && named.value == nil:
		lone.refuse("is null or missing. Set either command or commands")
	case lone.isSet() && named.isSet():
		lone.refuse("cannot be set together with commands")
	case lone.isSet():
		byName[""] = lone.command()
	default:
		named.eachEntry(func(name string, entry argument) { byName[name] = entry.command() })
	}
	return byName
}

// argument is an argument or a part of one. Each of its readers gives the zero value
// for what is not set, and also for what it refuses.
type argument struct {
	decoder *decoder
	name    string
	steps   []any
	value   any
}

func (a argument) part(step, value any) argument {
	return argument{decoder: a.decoder, name: a.name, steps: append(slices.Clip(a.steps), step), value: value}
}

func (a argument) isSet() bool { return IsSet(a.value) }

func (a argument) refuse(complaint string) {
	a.decoder.problems = append(a.decoder.problems, Problem{Argument: a.name, Steps: a.steps, Complaint: complaint})
}

// required refuses null.
func (a argument) required() argument {
	if a.value == nil {
		a.refuse("must not be null")
	}
	return a
}

func (a argument) text() string {
	text, ok := AsText(a.value)
	if a.isSet() && !ok {
		a.refuse("must be a string")
	}
	return text
}

func (a argument) flag() bool {
	text, _ := AsText(a.value)
	if a.isSet() && text != "true" && text != "false" {
		a.refuse("must be true or false")
	}
	return text == "true"
}

func (a argument) integer(lowest, highest int64) int64 {
	text, _ := AsText(a.value)
	number, err := strconv.ParseInt(text, 10, 64)
	switch {
	case !a.isSet():
	case err != nil && !errors.Is(err, strconv.ErrRange):
		a.refuse("must be a whole number")
	case number < lowest:
		a.refuse(fmt.Sprintf("must be at least %d", lowest))
	case number > highest:
		a.refuse(fmt.Sprintf("must be at most %d", highest))
	default:
		return number
	}
	return 0
}

// elements refuses a null element.
func (a argument) elements() []argument {
	list, ok := a.value.([]any)
	if a.isSet() && !ok {
		a.refuse("must be a list")
	}
	elements := make([]argument, len(list))
	for i, element := range list {
		elements[i] = a.part(i, element).required()
	}
	return elements
}

func (a argument) isEmptyList() bool {
	list, ok := a.value.([]any)
	return ok && len(list) == 0
}

// eachEntry visits the entries of a map in key order, and refuses a null one.
func (a argument) eachEntry(visit func(key string, entry argument)) {
	entries, ok := a.value.(map[string]any)
	if a.isSet() && !ok {
		a.refuse("must be a map")
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		visit(key, a.part(key, entries[key]).required())
	}
}

// codes reads a list of exit codes or status codes.
func (a argument) codes(lowest, highest int64) (codes []int64) {
	if a.isEmptyList() {
		a.refuse("must hold at least one code")
	}
	for _, element := range a.elements() {
		codes = append(codes, element.integer(lowest, highest))
	}
	return codes
}

// duration reads one that is above zero.
func (a argument) duration(examples string) time.Duration {
	text, _ := AsText(a.value)
	duration, err := time.ParseDuration(text)
	if a.isSet() && (err != nil || duration <= 0) {
		a.refuse("must be a duration above zero with a unit, such as " + examples)
		return 0
	}
	return duration
}

func (a argument) pattern() *regexp.Regexp {
	if !a.isSet() {
		return nil
	}
	if a.value == "" {
		a.refuse(`must not be empty, since that matches anything. To expect nothing, write "^$"`)
	}
	pattern, err := regexp.Compile(a.text())
	if err != nil {
		complaint := "must be a regular expression in RE2 syntax, as for Terraform's regex function"
		if cause, ok := errors.AsType[*syntax.Error](err); ok {
			complaint += ": " + cause.Code.String()
		}
		a.refuse(complaint)
	}
	return pattern
}

func (a argument) jsonText() []byte {
	if !a.isSet() {
		return nil
	}
	text, err := json.Marshal(a.value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		a.refuse("must not hold an infinite number, which JSON does not have")
	}
	return text
}

func (a argument) command() (command []string) {
	if a.isEmptyList() {
		a.refuse("must name a program")
	}
	for i, element := range a.elements() {
		if i == 0 && element.value == "" {
			element.refuse("must name a program")
		}
		command = append(command, element.textForProgram())
	}
	return command
}

func (a argument) variables() map[string]string {
	if a.value == nil {
		return nil
	}
	variables := map[string]string{}
	a.eachEntry(func(name string, entry argument) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			entry.refuse(`must have a name that is not empty and holds no "=" or NUL character`)
		}
		variables[name] = entry.textForProgram()
	})
	return variables
}

func (a argument) textForProgram() string {
	text := a.text()
	if strings.ContainsRune(text, 0) {
		a.refuse("must not hold a NUL character, which no system can pass to a program")
	}
	return text
}

func (a argument) url() *url.URL {
	if !a.isSet() {
		return nil
	}
	parsed, err := url.Parse(a.text())
	isHTTP := err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
	switch {
	case !isHTTP || parsed.Hostname() == "":
		a.refuse(`must be a URL such as "https://example.com/health", with no line break, ` +
			`and with special characters percent-encoded`)
	case parsed.Port() != "" && !isPort(parsed.Port()):
		a.refuse("must have a port from 1 to 65535")
	case strings.Contains(parsed.RawQuery, " "):
		a.refuse("must not have a space in its query. Use the function urlencode")
	default:
		return parsed
	}
	return nil
}

func (a argument) method() string {
	method := strings.ToUpper(a.text())
	// A method is a token, as the name of a header is.
	if a.isSet() && !httpguts.ValidHeaderFieldName(method) {
		a.refuse(`must be an HTTP method, such as "GET", "HEAD" or "POST"`)
	}
	return method
}

// headers refuses a name that is repeated, here or from taken.
func (a argument) headers(taken http.Header) http.Header {
	headers := http.Header{}
	a.eachEntry(func(name string, entry argument) {
		// A token that was read from a file often ends in a newline, and HTTP ignores space around a value.
		value := strings.TrimSpace(entry.text())
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			entry.refuse("must have the name of a header, with no space or colon")
		case !httpguts.ValidHeaderFieldValue(value):
			entry.refuse("must not hold a line break or another control character")
		case headers.Values(name) != nil || taken.Values(name) != nil:
			entry.refuse("sets a header that is already set. Letter case makes no difference in a header's name")
		}
		headers.Set(name, value)
	})
	return headers
}

func (a argument) certificates() *x509.CertPool {
	if !a.isSet() {
		return nil
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(a.pem()) {
		a.refuse(`must hold a certificate in PEM form, whose first line is "-----BEGIN CERTIFICATE-----" with no ` +
			`indent. To read a file, use the function file`)
	}
	return pool
}

func (a argument) headerPatterns() map[string]*regexp.Regexp {
	patterns := map[string]*regexp.Regexp{}
	a.eachEntry(func(name string, entry argument) {
		canonical := http.CanonicalHeaderKey(name)
		if _, isRepeated := patterns[canonical]; isRepeated || !httpguts.ValidHeaderFieldName(name) {
			entry.refuse("must have the name of a header, with no space or colon, and only once in any letter case")
		}
		patterns[canonical] = entry.pattern()
	})
	return patterns
}

func (d *decoder) clientCertificate() *tls.Certificate {
	certificate, key := d.get("client_cert_pem"), d.get("client_key_pem")
	switch {
	case certificate.isSet() && key.value == nil:
		certificate.refuse("needs client_key_pem")
	case key.isSet() && certificate.value == nil:
		key.refuse("needs client_cert_pem")
	case certificate.isSet() && key.isSet():
		pair, err := tls.X509KeyPair(certificate.pem(), key.pem())
		if err == nil {
			return &pair
		}
		key.refuse("must be the private key of client_cert_pem. Both must be in PEM form with no indent, " +
			"and the key must not be encrypted. To read a file, use the function file")
	}
	return nil
}

func (a argument) pem() []byte {
	return []byte(strings.TrimPrefix(a.text(), "\uFEFF"))
}
