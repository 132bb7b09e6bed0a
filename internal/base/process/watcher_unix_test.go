//go:build unix

package process

import (
	"strings"
	"testing"
)

func TestAWatcherKillsTheGroupUnlessItIsDismissed(t *testing.T) {
	t.Parallel()
	for signal, end := range map[string]func(*watcher, *Child){
		"SIGKILL": func(w *watcher, _ *Child) { _ = w.pipe.Close(); _ = w.shell.Wait() },
		"SIGTERM": func(w *watcher, child *Child) { w.dismiss(); child.group.terminate() },
	} {
		child, err := Start(Command{Args: strings.Fields("sleep 60")})
		if err != nil {
			t.Fatal(err)
		}
		w, err := startWatcher(child.group.leader.Pid)
		if err != nil {
			t.Fatal(err)
		}
		end(w, child)
		if exit, _ := child.Wait(); exit.Signal != signal {
			t.Errorf("got %+v, want %s", exit, signal)
		}
	}
}
