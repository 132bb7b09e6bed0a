package tftest

import (
	"os"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// A file lock tells whether a process lives. Unlike a process ID it works on every platform,
// and is not fooled by a zombie.

const pollInterval = 10 * time.Millisecond

// held keeps the child's locks from the garbage collector, which would close them.
var held []*flock.Flock

func hold(file string) {
	lock := flock.New(file + ".lock")
	must(0, lock.Lock())
	held = append(held, lock)
	must(0, os.WriteFile(file, []byte("x"), 0o600))
}

// AwaitHeld waits until a [Child] has taken the step hold=file.
func AwaitHeld(t testing.TB, file string) {
	t.Helper()
	await(t, "no process came to hold "+file, func() bool { return holdsBytes("1:" + file) })
}

// AwaitReleased waits until the [Child] that took the step hold=file is gone.
func AwaitReleased(t testing.TB, file string) {
	t.Helper()
	if !holdsBytes("1:" + file) {
		t.Fatalf("no process ever held %s", file)
	}
	lock := flock.New(file + ".lock")
	defer func() { _ = lock.Close() }()
	await(t, "the process that holds "+file+" still runs", func() bool { return must(lock.TryLock()) })
}

func await(t testing.TB, failure string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatal(failure)
		}
	}
}
