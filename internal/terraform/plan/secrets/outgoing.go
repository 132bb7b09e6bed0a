package secrets

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"maps"
	"regexp"
	"strings"
	"unicode"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// Today's files do not say how a value that goes away was made. So one that only resembles a secret is hidden: it has a
// run of the secret's letters and digits, in any case and with anything between them, perhaps under Base64 or gzip.

// likenessLength is how many letters and digits make a likeness. Fewer would be a common word.
const likenessLength = 12

func (c *collection) addOutgoingLikenesses(changes []Change) {
	outgoing := map[string]bool{}
	for _, change := range changes {
		if !change.Before.IsNull() && !bytes.Equal(change.Before, change.After) {
			stays := textsIn(change.After, rawjson.Everything)
			for text := range textsIn(change.Before, rawjson.Everything) {
				if !stays[text] && !isShort(text) && !redact.IsJSON(text) && !isIdentifier(text) {
					outgoing[text] = true
				}
			}
		}
	}
	if len(outgoing) == 0 {
		return
	}
	runs := map[string]bool{}
	for secret := range c.values {
		if redact.IsJSON(secret) {
			continue
		}
		letters := lettersOf(secret)
		for start := 0; len(letters)-start >= redact.MinAnywhere; start += likenessLength {
			end := min(start+likenessLength, len(letters))
			runs[letters[max(0, end-likenessLength):end]] = true
		}
	}
	likenesses, known := redact.ForReport(maps.Keys(runs), func(string, int, int) bool { return false }), c.finder()
	for text := range outgoing {
		for _, line := range linesOf(text) {
			// What the search finds is hidden already, and the rest of its line stays readable.
			if likenesses.AppearIn(lettersOf(withDecodings(known.Hide(line, ""), 0))) {
				c.add(line)
			}
		}
	}
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{12,}`)

// withDecodings returns a text, followed by what its Base64 holds. The limits keep the work in proportion to the text.
func withDecodings(text string, depth int) string {
	const deepest, mostGrowth = 3, 10
	if depth == deepest {
		return text
	}
	parts := []string{text}
	for _, run := range base64Run.FindAllString(text, -1) {
		decoded, _ := base64.RawStdEncoding.DecodeString(run)
		if unzipped, err := gzip.NewReader(bytes.NewReader(decoded)); err == nil {
			decoded, _ = io.ReadAll(io.LimitReader(unzipped, int64(mostGrowth*len(run))))
		}
		parts = append(parts, withDecodings(string(decoded), depth+1))
	}
	return strings.Join(parts, "\n")
}
