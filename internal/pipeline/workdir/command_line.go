package workdir

import (
	"regexp"
	"strings"
)

// commandLine returns what a user types into a POSIX shell to run Terraform on this root's state.
func (w *Workdir) commandLine(args ...string) string {
	dataDir := ""
	if w.OwnsDataDir {
		dataDir = w.Place.DataDir()
	}
	return w.commandLineWith(dataDir, w.EffectiveWorkspace(), args...)
}

func (w *Workdir) commandLineWith(dataDir, workspace string, args ...string) string {
	var words []string
	if dataDir != "" {
		words = append(words, "TF_DATA_DIR="+quote(dataDir))
	}
	if workspace != "default" {
		words = append(words, "TF_WORKSPACE="+quote(workspace))
	}
	words = append(words, quote(w.CLI.Name()))
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./=:@+-]+$`)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
