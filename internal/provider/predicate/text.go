package predicate

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
)

func textPredicates() []Predicate {
	text := subject("string", String)
	const caseNote = "Digits and punctuation do not count. A letter that has no case, as in Japanese, gives `false`."
	return []Predicate{
		{
			Name: "empty", Meaning: "a string is empty", True: `""`, False: `" "`,
			Parameters: []Parameter{nonNullSubject("string", String)},
			decide:     ofOne(func(s string) bool { return s == "" }),
		},
		{
			Name: "not_empty", Meaning: "a string is not empty", Parameters: []Parameter{text}, True: `"web"`,
			False:  `""`,
			decide: ofOne(func(s string) bool { return s != "" }),
		},
		{
			Name: "lowercased", Meaning: "every letter of a string is in lower case", Notes: caseNote,
			Parameters: []Parameter{text}, True: `"web-1"`, False: `"Web-1"`, decide: everyLetter(unicode.IsLower),
		},
		{
			Name: "uppercased", Meaning: "every letter of a string is in upper case", Notes: caseNote,
			Parameters: []Parameter{text}, True: `"WEB_1"`, False: `"Web_1"`, decide: everyLetter(unicode.IsUpper),
		},
		{
			Name: "starts_with", Meaning: "a string starts with a prefix", True: `"https://", "https://example.com"`,
			False:      `"https://", "http://example.com"`,
			Notes:      "The known start of a string template can decide, while the rest is known only after apply.",
			Parameters: []Parameter{{Name: "prefix", Kind: String, Description: "How the string must start."}, text},
			decide:     startsWith, decidesEarly: true,
		},
		{
			Name: "ends_with", Meaning: "a string ends with a suffix", True: `".zip", "app.zip"`,
			False:      `".zip", "app.tar"`,
			Parameters: []Parameter{{Name: "suffix", Kind: String, Description: "How the string must end."}, text},
			decide: func(args arguments) (Answer, error) {
				return answer(strings.HasSuffix(args.text(1), args.text(0))), nil
			},
		},
		{
			Name: "regex", Meaning: "a regular expression matches somewhere in a string", True: `"[0-9]+", "web-1"`,
			False: `"^[0-9]+$", "web-1"`,
			Parameters: []Parameter{{Name: "pattern", Kind: String, Description: "A regular expression, " +
				"in the syntax of Terraform's `regex`."}, text},
			decide: matches, decidesEarly: true,
		},
	}
}

func everyLetter(hasCase func(rune) bool) func(arguments) (Answer, error) {
	return ofOne(func(s string) bool {
		return !strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) && !hasCase(r) })
	})
}

func startsWith(args arguments) (Answer, error) {
	if isUnknown(args[0]) {
		return Undecided, nil
	}
	prefix := args.text(0)
	unknown, ok := args[1].(Unknown)
	switch {
	case !ok:
		return answer(strings.HasPrefix(args.text(1), prefix)), nil
	case !strings.HasPrefix(unknown.Prefix, prefix) && !strings.HasPrefix(prefix, unknown.Prefix):
		return No, nil
	case unknown.NotNull && len(unknown.Prefix) >= len(prefix):
		return Yes, nil
	default:
		return Undecided, nil
	}
}

// matches refuses a broken pattern while the string is unknown, and so before an apply has begun.
func matches(args arguments) (Answer, error) {
	if isUnknown(args[0]) {
		return Undecided, nil
	}
	pattern, err := regexp.Compile(args.text(0))
	if err != nil {
		// The whole error quotes the pattern.
		problem := &syntax.Error{Code: syntax.ErrInternalError}
		errors.As(err, &problem)
		return Undecided, argumentError(0, "must be a regular expression: %s", problem.Code)
	}
	if isUnknown(args[1]) {
		return Undecided, nil
	}
	return answer(pattern.MatchString(args.text(1))), nil
}
