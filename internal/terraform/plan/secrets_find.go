package plan

import (
	"encoding/base64"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// A short secret, such as "1" or "prod", is also part of much innocent text. Hiding it there would garble the text,
// and show by the gaps what the secret is.
const (
	// minAnywhere is the length in bytes from which a secret is found inside other words.
	minAnywhere = 8
	// minWord is the length from which a secret is found as a whole word. A shorter one is found only between quotes.
	minWord = 4
)

// finder finds any number of secrets, in the forms in which they get printed, in one pass over a text.
type finder struct {
	forms map[string]bool
	// lengths holds those of the forms, longest first, by their opening.
	lengths map[string][]int
	// canOpen says which two bytes start a form, which rules out most offsets without a look-up.
	canOpen   [1 << 16]bool
	addresses map[string]bool
}

// openingLength is that of the shortest form, which is one character between quotes.
const openingLength = 3

func newFinder(set *secretSet) *finder {
	f := &finder{forms: map[string]bool{}, lengths: map[string][]int{}, addresses: set.addresses}
	for secret := range set.values {
		f.addSecret(secret)
	}
	for opening, lengths := range f.lengths {
		slices.SortFunc(lengths, func(a, b int) int { return b - a })
		f.lengths[opening] = slices.Compact(lengths)
	}
	return f
}

func (f *finder) addSecret(secret string) {
	f.addSpellings(secret)
	if len(secret) >= minAnywhere {
		// The last character of Base64 depends on what follows the secret, and the others on what comes before it.
		for shift := range 3 {
			encoded := base64.RawStdEncoding.EncodeToString([]byte("  "[:shift] + secret))
			f.addForm(encoded[(shift*4+2)/3 : (shift+len(secret))*4/3])
		}
	}
	// Terraform prints a string of several lines indented, line by line, and a string of JSON value by value.
	if document := raw(strings.TrimSpace(secret)); isDocument(jsontext.Value(document)) {
		inner := &secretSet{values: map[string]bool{}}
		inner.addMasked(document, everything)
		for value := range inner.values {
			f.addSecret(value)
		}
		return
	}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); line != secret && strings.ContainsFunc(line, isAlphanumeric) {
			f.addSpellings(line)
		}
	}
}

func isDocument(text jsontext.Value) bool {
	return slices.Contains([]jsontext.Kind{'{', '[', '"'}, text.Kind()) && text.IsValid()
}

var (
	templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")
	htmlEscapes     = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "\u2028", `\u2028`, "\u2029", `\u2029`)
)

// addSpellings adds a text as it is, in a URL, and in the strings of Go, HCL and JSON, and of JSON inside those.
func (f *finder) addSpellings(text string) {
	f.addForm(text)
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !isAlphanumeric(r) }) {
		return
	}
	inGo := func(text string) string {
		quoted := strconv.Quote(text)
		return quoted[1 : len(quoted)-1]
	}
	quoted, _ := jsontext.AppendQuote(nil, text)
	inJSON := string(quoted[1 : len(quoted)-1])
	for _, form := range []string{
		inGo(text), templateEscapes.Replace(inGo(text)),
		inJSON, inGo(inJSON), htmlEscapes.Replace(inJSON), inGo(htmlEscapes.Replace(inJSON)),
		url.QueryEscape(text), url.PathEscape(text),
	} {
		f.addForm(form)
	}
}

func (f *finder) addForm(form string) {
	if form == "" {
		return
	}
	// A long form is found piece by piece, which bounds the work at each offset of a text.
	const longest = 64
	if len(form) > longest {
		for start := 0; start < len(form); start += longest {
			start = min(start, len(form)-longest)
			f.addForm(form[start : start+longest])
		}
		return
	}
	if len(form) < minWord {
		form = `"` + form + `"`
	}
	if !f.forms[form] {
		f.forms[form] = true
		f.canOpen[int(form[0])<<8|int(form[1])] = true
		f.lengths[form[:openingLength]] = append(f.lengths[form[:openingLength]], len(form))
	}
}

// find yields the start and the end of the longest secret at each offset that has one.
func (f *finder) find(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		foundUpTo := 0
		for start := 0; start+openingLength <= len(text); start++ {
			if !f.canOpen[int(text[start])<<8|int(text[start+1])] {
				continue
			}
			for _, length := range f.lengths[text[start:start+openingLength]] {
				if end := start + length; end <= len(text) && f.forms[text[start:end]] && (start < foundUpTo || f.standsOut(text, start, end)) {
					foundUpTo = max(foundUpTo, end)
					if !yield(start, end) {
						return
					}
					break
				}
			}
		}
	}
}

// standsOut reports whether a match is more than a chance part of a word, or of a resource's address.
func (f *finder) standsOut(text string, start, end int) bool {
	joins := func(i int) bool {
		return i > 0 && i < len(text) && isAlphanumeric(rune(text[i-1])) && isAlphanumeric(rune(text[i]))
	}
	// The letter of an escape such as \n is not part of the word after it.
	followsEscape := start >= 2 && text[start-2] == '\\'
	if end-start < minAnywhere && (joins(start) && !followsEscape || joins(end)) {
		return false
	}
	return !f.isInKey(text, start, end) && !f.isInNames(text, start, end)
}

// longestAddress bounds the search for the address around a match.
const longestAddress = 500

func (f *finder) isInKey(text string, start, end int) bool {
	from := max(0, start-longestAddress)
	opening := strings.LastIndex(text[from:start+1], `["`)
	if opening <= 0 || !isInName(rune(text[from+opening-1])) {
		return false
	}
	rest := text[from+opening : min(len(text), end+longestAddress)]
	key := addrs.FirstStep(rest)
	return from+opening+len(key) >= end && f.addresses[key]
}

func (f *finder) isInNames(text string, start, end int) bool {
	before, after := text[max(0, start-longestAddress):start], text[end:min(len(text), end+longestAddress)]
	start -= len(before) - len(strings.TrimRightFunc(before, isInName))
	end += len(after) - len(strings.TrimLeftFunc(after, isInName))
	names := strings.Trim(text[start:end], ".")
	// The first line of a block has the type and the name as two labels.
	if labels, isLabel := strings.CutSuffix(text[max(0, start-longestAddress):start], `" "`); isLabel {
		names = labels[strings.LastIndexByte(labels, '"')+1:] + "." + names
	}
	return f.addresses[names]
}

func isInName(r rune) bool {
	return isAlphanumeric(r) || strings.ContainsRune("_-.", r)
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// search returns nil if there is nothing to find.
func (s *Secrets) search() *finder {
	if s == nil || len(s.content().values) == 0 {
		return nil
	}
	return s.finder.get(func() *finder { return newFinder(s.content()) })
}

func (s *Secrets) appearIn(text string) bool {
	if f := s.search(); f != nil {
		for range f.find(text) {
			return true
		}
	}
	return false
}
