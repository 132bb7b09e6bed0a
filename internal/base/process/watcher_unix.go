//go:build unix

package process

import (
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// watcher kills a process group if we die, on a system that has no signal for a parent's death. It is a shell that
// waits for a line from us, and gets the end of the pipe instead.
type watcher struct {
	shell *exec.Cmd
	pipe  io.WriteCloser
}

func startWatcher(leader int) (w *watcher, err error) {
	w = &watcher{shell: exec.Command("/bin/sh", "-c", `read -r _ || kill -s KILL -- "-$0"`, strconv.Itoa(leader))}
	w.shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if w.pipe, err = w.shell.StdinPipe(); err != nil {
		return nil, err
	}
	if err := w.shell.Start(); err != nil {
		return nil, err
	}
	return w, nil
}

func (w *watcher) dismiss() {
	_, _ = io.WriteString(w.pipe, "\n")
	_ = w.shell.Wait()
}
