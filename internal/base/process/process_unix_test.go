//go:build unix

package process_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func script(t *testing.T, content string, mode os.FileMode) process.Command {
	t.Helper()
	path := filepath.Join(t.TempDir(), "check.sh")
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
	return process.Command{Args: []string{path}}
}

func TestScriptsThatCannotStartAreExplained(t *testing.T) {
	for content, want := range map[string]string{
		"#!/bin/sh\r\necho\r\n":              "ends in CRLF",
		"#!/bin/sh -e\r\necho\r\n":           "ends in CRLF",
		"#!/usr/bin/env sh\r\necho\r\n":      "ends in CRLF",
		"\xef\xbb\xbf#!/bin/sh\n":            "byte-order mark",
		"\xff\xfe#\x00!\x00":                 "byte-order mark",
		"#!/no/such/shell\n":                 "needs the interpreter /no/such/shell, which does not exist",
		"#!/usr/bin/env no-such-shell\necho": "needs the interpreter no-such-shell, which was not found on PATH",
		"echo no first line\n":               "without a #! line",
	} {
		wantRefusal(t, script(t, content, 0o700), want)
	}
	wantRefusal(t, script(t, "#!/bin/sh\n", 0o600), "is not executable", "chmod +x")
	wantRefusal(t, process.Command{Args: tftest.Child(strings.Repeat("x", 8<<20))}, "through stdin")

	for _, first := range []string{"#!/bin/sh", "#! /bin/sh -e", "#!/usr/bin/env sh", "#!/usr/bin/env -S sh -e"} {
		if got := stdoutOf(t, script(t, first+"\nprintf ran\n", 0o700)); got != "ran" {
			t.Errorf("%s printed %q", first, got)
		}
	}
}

func TestSignalIsNamed(t *testing.T) {
	t.Parallel()
	if exit, err := start(t, process.Command{Args: tftest.Child("die")}).Wait(); exit != (process.Exit{Code: -1, Signal: "SIGKILL"}) || err != nil {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestKillIsNotIgnored(t *testing.T) {
	t.Parallel()
	ready := filepath.Join(t.TempDir(), "ready")
	child := start(t, process.Command{Args: []string{"sh", "-c", `trap "" TERM; echo >"$0"; sleep 600`, ready}})
	tftest.AwaitHeld(t, ready)
	child.Kill()
	if exit, _ := child.Wait(); exit.Signal != "SIGKILL" {
		t.Errorf("got %+v", exit)
	}
}

func TestInterruptLetsTheChildFinish(t *testing.T) {
	t.Parallel()
	ready := filepath.Join(t.TempDir(), "ready")
	var stdout bytes.Buffer
	child := start(t, process.Command{Stdout: &stdout, Args: []string{"sh", "-c",
		`trap 'echo interrupted; exit 0' INT; echo >"$0"; while sleep 0.05; do :; done`, ready}})
	tftest.AwaitHeld(t, ready)
	child.Interrupt()
	if exit, _ := child.Wait(); exit.Code != 0 || stdout.String() != "interrupted\n" {
		t.Errorf("got %+v, %q", exit, &stdout)
	}
}
