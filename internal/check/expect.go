package check

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// wording is how a reason speaks of one stream.
type wording struct {
	// subject starts a sentence about the stream, and isEmpty is a clause that says that it has nothing.
	subject, isEmpty string
	// patternArgument holds the stream's regular expression.
	patternArgument string
	// onlyJSON tells how to keep other text out of the stream.
	onlyJSON string
}

var (
	stdoutWording = wording{
		subject: "The output", isEmpty: "The command printed nothing to stdout", patternArgument: "expect_stdout",
		onlyJSON: "Print only the JSON to stdout, and send everything else to stderr.",
	}
	stderrWording = wording{
		subject: "The error output", isEmpty: "The command printed nothing to stderr", patternArgument: "expect_stderr",
	}
	bodyWording = wording{
		subject: "The body", isEmpty: "The body is empty", patternArgument: "expect_body",
		onlyJSON: "Ask for JSON alone, or use expect_body.",
	}
)

// firstFailure returns the zero failure if every expectation was met.
func firstFailure(failures ...failure) failure {
	return cmp.Or(failures...)
}

func expectPattern(w wording, pattern *regexp.Regexp, text string) failure {
	switch {
	case pattern == nil || matches(pattern, text):
		return failure{}
	case text == "":
		return failure{
			reason: w.isEmpty + ", which does not match " + w.patternArgument + ".", unmet: w.patternArgument,
		}
	}
	return failure{reason: w.subject + " does not match " + w.patternArgument + ".", unmet: w.patternArgument}
}

// matches lets $ match before a final newline too, as it does in grep and in PowerShell.
func matches(pattern *regexp.Regexp, text string) bool {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	trimmed, hadNewline := strings.CutSuffix(text, "\n")
	return pattern.MatchString(trimmed) || hadNewline && pattern.MatchString(text)
}

func listCodes(codes []int64) string {
	texts := make([]string, len(codes))
	for i, code := range codes {
		texts[i] = strconv.FormatInt(code, 10)
	}
	return strings.Join(texts, " or ")
}
