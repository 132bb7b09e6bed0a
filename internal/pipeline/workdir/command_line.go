package workdir

import (
	"regexp"
	"slices"
	"strings"
)

// commandLine returns what a user types into a POSIX shell to run Terraform on this root's state, in any checkout.
func (r *Runner) commandLine(args ...string) string {
	words := append([]string{"tfassert", "run"}, r.spec.RunArguments...)
	if r.run.NamedProgram != "" {
		words = append(words, "--terraform", r.spec.CLI.Name())
	}
	line := shellWords(slices.Concat(words, []string{"--"}, args))
	if workspace := r.EffectiveWorkspace(); r.spec.Workspace == "" && workspace != "default" {
		return "TF_WORKSPACE=" + quote(workspace) + " " + line
	}
	return line
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

var plainWord = regexp.MustCompile(`^[\w./=:@+-]+$`)

// quote makes a word safe for a POSIX shell.
func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
