package plan

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
)

// Hidden stands in the place of a secret, in Terraform's words.
const Hidden = "(sensitive value)"

// identifiers are the fields that hold a name or a path, by which results are matched up.
// An address is among them: Terraform allows no sensitive value in one.
var identifiers = map[string]bool{
	"Address": true, "Rule": true, "Kind": true, "Key": true, "Actions": true,
	"Root": true, "Name": true, "MayChangeAfter": true, "SkippedBecause": true,
	"Path": true, "Plan": true, "Plans": true, "File": true, "ResourceFile": true,
}

// Publish is the one door for text that leaves tfassert. It hides the secrets in every string that target points to,
// at any depth, so that a field which is added to a result later is covered too. It passes over identifiers, and over
// strings of a named type, such as a status.
//
// A text must be published before it is cut short, or the start of a secret could stay.
func (s *Secrets) Publish(target any) {
	value := reflect.ValueOf(target)
	if value.Kind() != reflect.Pointer {
		panic("Publish needs a pointer, or it would leave the text as it is")
	}
	s.publish(value)
}

func (s *Secrets) publish(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() && value.Len() > 0 {
			value.SetString(s.hide(value.String()))
		}
	case reflect.Pointer:
		s.publish(value.Elem())
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			s.publish(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() && !identifiers[field.Name] {
				s.publish(value.Field(i))
			}
		}
	case reflect.Map, reflect.Interface:
		panic("Publish cannot change the text in a map or an interface")
	}
}

func (s *Secrets) hide(text string) string {
	if s == nil {
		return text
	}
	text = s.content().hideCopies(logtext.WithoutColor(text))
	f := s.search()
	if f == nil {
		return text
	}
	var shown strings.Builder
	copied := 0
	for start, end := range f.find(text) {
		// Secrets that overlap or touch become one gap.
		if start > copied || copied == 0 {
			shown.WriteString(text[copied:start])
			shown.WriteString(Hidden)
		}
		copied = max(copied, end)
	}
	if copied == 0 {
		return text
	}
	// A piece of a long secret can end inside a character.
	return strings.ToValidUTF8(shown.String()+text[copied:], "")
}

var (
	resourceHeading = regexp.MustCompile(`^  # (.*terraform_data\.[^ \[]+(?:\[.*\])?) `)
	outputAttribute = regexp.MustCompile(`^      [-+~ ] output += `)
)

// hideCopies hides the whole output of a terraform_data in a plan as Terraform prints it for people.
// That also covers what a search cannot find: keys, bools and short numbers.
func (s *secretSet) hideCopies(text string) string {
	if len(s.copiers) == 0 || !strings.Contains(text, " output ") {
		return text
	}
	var shown strings.Builder
	inCopier, inOutput := false, false
	for line := range strings.Lines(text) {
		const deeperThanAnAttribute = "        "
		if inOutput && (strings.HasPrefix(line, deeperThanAnAttribute) || strings.TrimSpace(line) == "") {
			continue
		}
		inOutput = false
		if heading := resourceHeading.FindStringSubmatch(line); heading != nil {
			inCopier = s.copiers[heading[1]]
		} else if strings.HasPrefix(line, "    }") {
			inCopier = false
		} else if opening := outputAttribute.FindString(line); inCopier && opening != "" && !strings.HasPrefix(line[len(opening):], "(known after apply)") {
			line, inOutput = opening+Hidden+"\n", true
		}
		shown.WriteString(line)
	}
	return shown.String()
}
