// Package git asks the git program about a work tree.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// run returns what a command prints. Paths in its arguments and its output are relative to dir.
func run(dir string, args ...string) (string, error) {
	return output(command(dir, args), args[0])
}

// ownSettings replace those of the user's by which git would take a changed file for unchanged, or the reverse.
var ownSettings = []string{
	// An empty value is "off" both where this is a boolean and, before git 2.36, where it is a program.
	"core.fsmonitor=",
	"core.ignoreStat=false",
	"core.checkStat=default",
	"core.trustctime=true",
	"diff.autoRefreshIndex=true",
}

func command(dir string, args []string, settings ...string) *exec.Cmd {
	options := []string{"--no-replace-objects"}
	for _, setting := range slices.Concat(ownSettings, settings) {
		options = append(options, "-c", setting)
	}
	cmd := exec.Command("git", slices.Concat(options, args)...)
	cmd.Dir = dir
	// Another job may be using the same checkout.
	cmd.Env = append(Environment(dir, os.Environ()), "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

func output(cmd *exec.Cmd, name string) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", name, err)
	}
	return string(out), nil
}

// list returns the entries that a command prints under -z.
func list(dir string, args ...string) ([]string, error) {
	out, err := run(dir, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Ignored returns the files and folders below dir that git ignores and does not track. A folder ends in a slash.
func Ignored(dir string) ([]string, error) {
	return list(dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
}

// Top returns the top of the work tree that holds dir.
func Top(dir string) (string, error) {
	out, err := run(dir, "rev-parse", "--show-toplevel")
	return filepath.FromSlash(strings.TrimSuffix(out, "\n")), err
}
