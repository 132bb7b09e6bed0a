//go:build unix

package process

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

// vetScript refuses a script whose first line cannot work. It looks before starting, because env or a shell
// reports such a line with an exit code, which would be taken for the script's own.
func (p place) vetScript(program string, _ []string) error {
	line := firstLine(program)
	for _, mark := range []string{"\xef\xbb\xbf#!", "\xff\xfe#\x00", "\xfe\xff\x00#"} {
		if strings.HasPrefix(line, mark) {
			return problem("The script %s starts with a byte-order mark, which hides its #! line. Save it as UTF-8 without one.", program)
		}
	}
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !isScript || len(words) == 0 {
		return nil
	}
	viaEnv := filepath.Base(words[0]) == "env" && len(words) > 1
	switch {
	case viaEnv && words[1] == "-S":
		// env splits the line itself, and takes a carriage return for a space.
		return nil
	case strings.HasSuffix(line, "\r"):
		return problem("The first line of the script %s ends in CRLF, so its interpreter cannot be found. "+
			"Save it with LF line endings, and keep them with eol=lf in .gitattributes.", program)
	case !regularfile.Is(p.resolve(words[0])):
		return problem("The script %s needs the interpreter %s, which does not exist. Install it, or correct the first line.", program, words[0])
	case viaEnv && len(words) == 2 && filepath.Base(words[1]) == words[1] && p.searchPath != "":
		if _, found := p.search(words[1]); !found {
			return problem("The script %s needs the interpreter %s, which was not found on PATH. Install it, or correct the first line.\n\n%s",
				program, words[1], p.describePath())
		}
	}
	return nil
}

// firstLine is empty for a file that may be run but not read.
func firstLine(path string) string {
	const longestShebang = 512

	file, err := regularfile.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, longestShebang))
	line, _, _ := strings.Cut(string(head), "\n")
	return line
}
