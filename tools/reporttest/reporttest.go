// Package reporttest holds the sample results and the checks that the tests of reports, CI systems and progress share.
package reporttest

import (
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

var (
	lineEnd        = regexp.MustCompile("\r\n|\r|\n")
	loggingCommand = regexp.MustCompile(`^ *::|##\[|(?i:##vso\[)`)
)

// commandsIn returns the lines that an agent could take for a command, if it ignored all but printable ASCII.
func commandsIn(log string) []string {
	var commands []string
	for _, line := range lineEnd.Split(log, -1) {
		visible := strings.Map(func(r rune) rune {
			if r < ' ' || r > '~' {
				return -1
			}
			return r
		}, line)
		if loggingCommand.MatchString(visible) {
			commands = append(commands, line)
		}
	}
	return commands
}

// WantHarmless ends the test if a log holds a logging command or a control character.
func WantHarmless(t *testing.T, log string) {
	t.Helper()
	if commands := commandsIn(log); commands != nil {
		t.Fatalf("logging commands %q in %q", commands, log)
	}
	if strings.ContainsFunc(log, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Fatalf("a control character in %q", log)
	}
}

// WantAll fails the test unless got holds each text.
func WantAll(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("want %q in:\n%.3000s", text, got)
		}
	}
}

// Environment returns a getenv that knows only the given NAME=VALUE pairs.
func Environment(pairs ...string) func(string) string {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

// Seeded gives the same numbers in every run.
func Seeded() *rand.Rand {
	return rand.New(rand.NewPCG(1, 2))
}

// ReadFile ends the test if the file cannot be read.
func ReadFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// ClosedStream refuses every write.
type ClosedStream struct{}

func (ClosedStream) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

// Rounds returns how many random cases a test tries: n, or a tenth of it under -short.
func Rounds(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}
