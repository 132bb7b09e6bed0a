package workdir

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./=:@+-]+$`)

// quote makes a word safe for a POSIX shell.
func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
