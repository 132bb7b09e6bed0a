package secrets

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
)

// PublishPlan is [Set.Publish] for a plan as Terraform prints it for people. It leaves Terraform's own words alone,
// and searches each resource for the secrets that [Set.For] gives.
func (s *Set) PublishPlan(text string) string {
	text = s.content().hideCopies(logtext.WithoutColor(text))
	if len(s.content().values) == 0 {
		return text
	}
	var shown strings.Builder
	for _, section := range splitPlan(text) {
		section.text = s.content().hideKeys(section.text)
		own := ownWords(section.text)
		isOwn := func(start, end int) bool { return !slices.Contains(own[start:end], false) }
		shown.WriteString(s.For(section.address).inText().HideExcept(section.text, Hidden, isOwn))
	}
	return shown.String()
}

// section is the lines about one resource, or those between two resources, which have no address.
type section struct{ address, text string }

var changeHeading = regexp.MustCompile(`^  # (.+?) (will|must|is|has) `)

func splitPlan(text string) (sections []section) {
	address, start, end := "", 0, 0
	startSection := func(next string) {
		sections = append(sections, section{address, text[start:end]})
		address, start = next, end
	}
	for line := range strings.Lines(text) {
		if heading := changeHeading.FindStringSubmatch(line); heading != nil {
			startSection(heading[1])
		}
		if end += len(line); strings.HasPrefix(line, "    }") && address != "" {
			startSection("")
		}
	}
	startSection("")
	return sections
}

var (
	attributeStart = regexp.MustCompile(`^( +(?:[-+~] )?)[\w-]+ += `)
	valueEnd       = regexp.MustCompile(`^([\])}]|EOT)`)
	// wordsInValue matches what Terraform writes in the place of a value, or after one.
	wordsInValue = regexp.MustCompile(`\((known after apply|sensitive value|write-only attribute)\)|-> null\b` +
		`|# forces replacement|# \(\d+ unchanged \w+ hidden\)|\bjsonencode\(`)
)

// ownWords reports for each byte of a plan whether Terraform wrote it. A value starts after an attribute's name, and
// goes on while its lines are indented further. Any other value is in quotes, or in a warning.
func ownWords(text string) []bool {
	own := make([]bool, 0, len(text))
	nameColumn, inWarning := -1, false
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		inValue := nameColumn >= 0 &&
			(indent > nameColumn || strings.TrimSpace(content) == "" || indent == nameColumn && valueEnd.MatchString(content))
		inWarning = inWarning || !inValue && (strings.Contains(line, "Warning: ") || strings.Contains(line, "Error: "))

		ownUpTo := 0
		if !inValue && !inWarning {
			before, _, _ := strings.Cut(line, `"`)
			nameColumn, ownUpTo = -1, len(before)
			if attribute := attributeStart.FindStringSubmatch(line); attribute != nil {
				nameColumn, ownUpTo = len(attribute[1]), len(attribute[0])
			}
		}
		start := len(own)
		for i := range len(line) {
			own = append(own, i < ownUpTo)
		}
		for _, words := range wordsInValue.FindAllStringIndex(line, -1) {
			for i := words[0]; i < words[1]; i++ {
				own[start+i] = true
			}
		}
	}
	return own
}

var keyInValue = regexp.MustCompile(`(?m)^ +(?:[-+~] )?"?([^\s"]+)"? += `)

// hideKeys hides the keys of another state's sensitive maps, which are too like other words to be searched for.
func (c *collection) hideKeys(text string) string {
	if len(c.keys) == 0 {
		return text
	}
	var shown strings.Builder
	own, copied := ownWords(text), 0
	for _, match := range keyInValue.FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; c.keys[text[start:end]] && !own[start] {
			shown.WriteString(text[copied:start] + Hidden)
			copied = end
		}
	}
	return shown.String() + text[copied:]
}
