package process_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

func TestMain(m *testing.M) { tftest.Main(m) }

func start(t *testing.T, command process.Command) *process.Child {
	t.Helper()
	child, err := process.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	return child
}

func stdoutOf(t *testing.T, command process.Command) string {
	t.Helper()
	var stdout bytes.Buffer
	command.Stdout = &stdout
	if exit, err := start(t, command).Wait(); err != nil || exit.Code != 0 {
		t.Fatalf("got %+v, %v", exit, err)
	}
	return stdout.String()
}

func wantRefusal(t *testing.T, command process.Command, texts ...string) string {
	t.Helper()
	_, err := process.Start(command)
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Fatalf("want an error with %q, got %v", text, err)
		}
	}
	return err.Error()
}

// copyChild puts the child program into dir, and returns its file name.
func copyChild(t *testing.T, dir, name string) string {
	t.Helper()
	self := tftest.Child()[0]
	name += strings.TrimPrefix(filepath.Ext(self), ".test")
	content, err := os.ReadFile(self)
	if err = errors.Join(err, os.MkdirAll(dir, 0o750), os.WriteFile(filepath.Join(dir, name), content, 0o700)); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestArgumentsArriveUnchanged(t *testing.T) {
	t.Parallel()
	args := []string{"", "two words", `"quoted"`, `back\slash\`, "$HOME", "*", "é\n"}
	got := stdoutOf(t, process.Command{Args: append(tftest.Child("args"), args...)})
	if want := fmt.Sprintf("%q", args); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// This test is not parallel: a fork elsewhere, while the copy is open, would make it "busy".
func TestProgramIsFoundFromTheChildsDirectoryAndPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's a dir")
	name := copyChild(t, filepath.Join(dir, "bin"), "my 'tool'")
	steps := tftest.Child("out=found")[1:]
	if shown := process.ShownProgram("./bin/"+name, dir); shown != "./bin/"+name {
		t.Errorf("a program that exists is shown as %q", shown)
	}

	for _, command := range []process.Command{
		{Args: append([]string{"./bin/" + name}, steps...), Dir: dir},
		{Args: append([]string{name}, steps...), Env: append(os.Environ(), "PATH="+filepath.Join(dir, "bin"))},
		{Args: append([]string{name}, steps...), Dir: dir, Env: append(os.Environ(), "PATH=bin")},
	} {
		if got := stdoutOf(t, command); got != "found" {
			t.Errorf("%s printed %q", command.Args[0], got)
		}
	}
	wantRefusal(t, process.Command{Args: []string{name}, Dir: filepath.Join(dir, "bin"), Env: []string{"PATH=" + string(filepath.ListSeparator)}},
		"is not on PATH, but it is in the working directory", "./"+name)
}

func TestWhatCannotStartIsExplained(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	wantRefusal(t, process.Command{Args: []string{"no-such-program"}}, `"no-such-program" was not found on PATH`, os.Getenv("PATH"))
	for _, unsplit := range []string{"login -p hunter2", "login -p a/hunter2", "./login\thunter2"} {
		message := wantRefusal(t, process.Command{Args: []string{unsplit}}, "No shell splits a command")
		if shown := message + process.ShownProgram(unsplit, ""); strings.Contains(shown, "hunter2") {
			t.Errorf("an argument is shown: %s", shown)
		}
	}
	wantRefusal(t, process.Command{Args: []string{"./gone"}, Dir: dir}, filepath.Join(dir, "gone")+" does not exist")
	wantRefusal(t, process.Command{Args: []string{dir}}, "is a directory")
	wantRefusal(t, process.Command{Args: tftest.Child(), Dir: filepath.Join(dir, "gone")}, "working directory", "does not exist")
	wantRefusal(t, process.Command{Args: tftest.Child(), Dir: tftest.Child()[0]}, "is not a directory")

	message := wantRefusal(t, process.Command{Args: []string{"no-such-program", "hunter2"}, Env: []string{"PATH=/hunter2"}}, "own environment")
	if strings.Contains(message, "hunter2") {
		t.Errorf("the message quotes an argument or the environment: %s", message)
	}
}

func TestLargeStdinDoesNotDeadlock(t *testing.T) {
	t.Parallel()
	input := strings.Repeat("0123456789abcdef", 1<<19)
	if got := stdoutOf(t, process.Command{Args: tftest.Child("cat"), Stdin: input}); got != input {
		t.Errorf("got %d bytes back of %d", len(got), len(input))
	}
	if got := stdoutOf(t, process.Command{Args: tftest.Child("out=unread"), Stdin: input}); got != "unread" {
		t.Errorf("got %q", got)
	}
	if got := stdoutOf(t, process.Command{Args: tftest.Child("cat", "out=closed")}); got != "closed" {
		t.Errorf("got %q", got)
	}
}

func TestOneWriterKeepsTheOrderOfBothStreams(t *testing.T) {
	t.Parallel()
	var both bytes.Buffer
	exit, err := start(t, process.Command{Args: tftest.Child("out=1", "err=2", "out=3", "exit=7"), Stdout: &both, Stderr: &both}).Wait()
	if both.String() != "123" || exit.Code != 7 || err != nil {
		t.Errorf("got %q, %+v, %v", &both, exit, err)
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestChildIsDrainedPastABrokenWriter(t *testing.T) {
	t.Parallel()
	exit, err := start(t, process.Command{Args: tftest.Child("cat", "exit=4"), Stdin: strings.Repeat("x", 1<<20), Stdout: brokenWriter{}}).Wait()
	if exit.Code != 4 || !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestKillEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	grandchild := filepath.Join(t.TempDir(), "grandchild")
	child := start(t, process.Command{Args: tftest.Child("spawn=hold="+grandchild+",sleep=10m", "sleep=10m"), Stdout: &bytes.Buffer{}})
	tftest.AwaitHeld(t, grandchild)
	child.Kill()
	if exit, _ := child.Wait(); exit.Code == 0 {
		t.Errorf("got %+v", exit)
	}
	tftest.AwaitReleased(t, grandchild)
}

func TestBackgroundChildIsNeitherAwaitedNorEnded(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	held, release, survived := filepath.Join(dir, "held"), filepath.Join(dir, "release"), filepath.Join(dir, "survived")
	background := "spawn=hold=" + held + ",await=1:" + release + ",mark=" + survived

	if got := stdoutOf(t, process.Command{Args: tftest.Child(background, "out=done"), Stdin: strings.Repeat("x", 1<<20), EndWithParent: true}); got != "done" {
		t.Errorf("got %q", got)
	}
	if err := os.WriteFile(release, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	tftest.AwaitHeld(t, survived)
	tftest.AwaitReleased(t, held)
}

// slowWriter is still busy with its first write when the grace for stragglers has passed.
type slowWriter struct{ written int }

func (w *slowWriter) Write(p []byte) (int, error) {
	if w.written == 0 {
		time.Sleep(time.Second)
	}
	w.written += len(p)
	return len(p), nil
}

func TestSlowReaderLosesNoOutput(t *testing.T) {
	t.Parallel()
	const size = 15_000
	var stdout slowWriter
	if _, err := start(t, process.Command{Args: tftest.Child("cat"), Stdin: strings.Repeat("x", size), Stdout: &stdout}).Wait(); err != nil || stdout.written != size {
		t.Errorf("got %d bytes of %d, %v", stdout.written, size, err)
	}
}
