//go:build unix

package process

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// group is a process group.
type group struct {
	handle
	leader *os.Process
	// watcher may be nil.
	watcher *watcher
}

func startGroup(cmd *exec.Cmd, endWithParent bool) (*group, error) {
	// A new session is a new group without a terminal, so a password prompt fails at once.
	// In a mere background group it would stop the child until its timeout.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if endWithParent {
		tieToParent(cmd.SysProcAttr)
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := &group{leader: cmd.Process}
	if endWithParent && runtime.GOOS != "linux" {
		// The child runs even if it cannot be watched.
		g.watcher, _ = startWatcher(cmd.Process.Pid)
	}
	return g, nil
}

func (g *group) interrupt() { _ = g.leader.Signal(os.Interrupt) }
func (g *group) terminate() { g.signal(syscall.SIGTERM) }
func (g *group) kill()      { g.signal(syscall.SIGKILL) }

func (g *group) release() {
	g.use(func() {
		if g.released = true; g.watcher != nil {
			g.watcher.dismiss()
		}
	})
}

func (g *group) signal(signal syscall.Signal) {
	g.use(func() { _ = syscall.Kill(-g.leader.Pid, signal) })
}

func exitOf(state *os.ProcessState) Exit {
	exit := Exit{Code: state.ExitCode()}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		if exit.Signal = unix.SignalName(status.Signal()); exit.Signal == "" {
			exit.Signal = status.Signal().String()
		}
	}
	return exit
}
