package leaktest_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// markers makes the secrets. Each is two random words, with something between them that Terraform escapes or splits at.
type markers struct {
	random *rand.Rand
	// secrets is keyed by place, and places by word.
	secrets, places map[string]string
	// exact gives the place of each secret that is no marker, and is searched for only as it is.
	exact map[string]string
}

func newMarkers(seed uint64) *markers {
	return &markers{random: rand.New(rand.NewPCG(seed, seed)), secrets: map[string]string{}, places: map[string]string{}, exact: map[string]string{}}
}

func (m *markers) word(place string) string {
	word := fmt.Sprintf("mk%010d", m.random.Int64N(1e10))
	m.places[word] = place
	return word
}

func (m *markers) secret(place string, isWord bool) string {
	if m.secrets[place] == "" {
		m.secrets[place] = m.word(place)
		if between := []string{" ", `"`, `\`, "\n", "\n\n  ", "<&>", "é", "${", "\t", "/+="}; !isWord {
			m.secrets[place] += between[m.random.IntN(len(between))] + m.word(place)
		}
	}
	return m.secrets[place]
}

var (
	secretPlaceholder = regexp.MustCompile(`@([a-z_]+)(:round)?(:word)?@`)
	childPlaceholder  = regexp.MustCompile(`@child ([^@]+)@`)
)

// plant fills in the placeholders of a file.
func (m *markers) plant(text string, round int) string {
	text = childPlaceholder.ReplaceAllStringFunc(text, func(placeholder string) string {
		return tftest.ChildHCL(strings.Fields(childPlaceholder.FindStringSubmatch(placeholder)[1])...)
	})
	return secretPlaceholder.ReplaceAllStringFunc(text, func(placeholder string) string {
		match := secretPlaceholder.FindStringSubmatch(placeholder)
		place := match[1]
		if match[2] != "" {
			place += fmt.Sprint(" of round ", round)
		}
		quoted := hclwrite.TokensForValue(cty.StringVal(m.secret(place, match[3] != ""))).Bytes()
		return string(quoted[1 : len(quoted)-1])
	})
}

// find returns the places whose secrets are in a text: in any letter case, reversed, or in Base64.
// It also gives the text around the first.
func (m *markers) find(text string) (places []string, context string) {
	lower, found := strings.ToLower(text), map[string]bool{}
	for word, place := range m.places {
		reversed := []byte(word)
		slices.Reverse(reversed)
		offsets := []int{strings.Index(lower, word), strings.Index(lower, string(reversed))}
		for shift := range 3 {
			offsets = append(offsets, strings.Index(text, base64.StdEncoding.EncodeToString([]byte(word[shift:shift+9]))))
		}
		if at := slices.Max(offsets); at >= 0 {
			found[place] = true
			context = text[max(0, min(at, len(text))-200):min(len(text), at+50)]
		}
	}
	for secret, place := range m.exact {
		if at := strings.Index(text, secret); at >= 0 {
			found[place], context = true, text[max(0, at-200):min(len(text), at+50)]
		}
	}
	return slices.Sorted(maps.Keys(found)), context
}
