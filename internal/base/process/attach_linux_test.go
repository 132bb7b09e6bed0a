package process_test

import (
	"bufio"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

func TestWhatWasTypedAheadIsDiscarded(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(err)
	defer func() { _ = keyboard.Close() }()
	must(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(err)
	defer func() { _ = terminal.Close() }()

	echo := bufio.NewReader(keyboard)
	typeLine := func(line string) {
		_, err := keyboard.WriteString(line + "\n")
		must(err)
		_, err = echo.ReadString('\n')
		must(err)
	}
	typeLine("yes")
	typeLine("yes")
	process.DiscardTyped(terminal)
	typeLine("no")
	if line, _ := bufio.NewReader(terminal).ReadString('\n'); line != "no\n" {
		t.Errorf("read %q, want the line that was typed last", line)
	}
	if !(process.Streams{Err: terminal}).IsWatched() || (process.Streams{}).IsWatched() {
		t.Error("a run is watched if, and only if, one of its streams is a terminal")
	}
}
