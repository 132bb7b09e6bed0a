package redact

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")
	htmlEscapes     = strings.NewReplacer(
		"<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "\u2028", `\u2028`, "\u2029", `\u2029`,
	)
)

// spellEscaped adds a text as it is, as in a URL, as in a string of Go, HCL or JSON, and as in JSON inside such a
// string.
func spellEscaped(text string, add func(string)) {
	add(text)
	if !strings.ContainsFunc(text, func(r rune) bool { return !isASCIILetterOrDigit(r) }) {
		return
	}
	inGo := func(text string) string {
		quoted := strconv.Quote(text)
		return quoted[1 : len(quoted)-1]
	}
	inJSON := escapeForJSON(text)
	for _, spelling := range []string{
		inGo(text), templateEscapes.Replace(inGo(text)),
		inJSON, inGo(inJSON), htmlEscapes.Replace(inJSON), inGo(htmlEscapes.Replace(inJSON)),
		url.QueryEscape(text), url.PathEscape(text),
	} {
		if spelling != text {
			add(spelling)
		}
	}
}

func escapeForJSON(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted[1 : len(quoted)-1])
}

// spellLines adds each line of a secret, which may be printed alone or indented.
// It skips a line such as "{", which gives nothing away and is part of every JSON document.
func spellLines(secret string, add func(string)) {
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); line != secret && strings.ContainsFunc(line, isLetterOrDigit) {
			spellEscaped(line, add)
		}
	}
}

// spellBase64 adds the Base64 of a secret as it is, and as a string of JSON holds it.
func spellBase64(secret string, add func(string)) {
	inJSON := escapeForJSON(secret)
	for _, spelling := range slices.Compact([]string{secret, inJSON, htmlEscapes.Replace(inJSON)}) {
		encodeBase64(spelling, add)
	}
}

// encodeBase64 adds the Base64 of a secret, and the characters that it gives to the Base64 of any longer text.
// Those depend on where in a group of three bytes the secret starts.
func encodeBase64(secret string, add func(string)) {
	add(base64.RawStdEncoding.EncodeToString([]byte(secret)))
	// Fewer characters would match by chance.
	const shortest = 6
	if len(secret) < shortest {
		return
	}
	for shift := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte("  "[:shift] + secret))
		// The characters at either end also depend on the bytes beside the secret.
		add(encoded[(shift*4+2)/3 : (shift+len(secret))*4/3])
	}
}

// IsJSON reports whether a secret is an object, an array or a string in JSON, which Terraform prints value by value.
func IsJSON(secret string) bool {
	secret = strings.TrimSpace(secret)
	return secret != "" && strings.IndexByte(`{["`, secret[0]) >= 0 && jsontext.Value(secret).IsValid()
}

func isLetterOrDigit(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

func isASCIILetterOrDigit(r rune) bool {
	return r <= unicode.MaxASCII && isLetterOrDigit(r)
}

func isASCIISpecial(r rune) bool {
	return r <= unicode.MaxASCII && !isLetterOrDigit(r)
}
