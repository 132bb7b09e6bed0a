package process

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// os/exec closes the handle of the first thread, which ResumeThread would need.
var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// group is a job object.
type group struct {
	handle
	job windows.Handle
	pid uint32
}

func startGroup(cmd *exec.Cmd, endWithParent bool) (*group, error) {
	// The child starts suspended, so that it spawns nothing before it is in the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := throughInterpreter(cmd); err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job: job}
	if err := cmd.Start(); err != nil {
		g.release()
		return nil, err
	}
	g.pid = uint32(cmd.Process.Pid)

	var joinErr error
	err = cmd.Process.WithHandle(func(process uintptr) { joinErr = g.join(windows.Handle(process), endWithParent) })
	if err = errors.Join(err, joinErr); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		g.release()
		return nil, err
	}
	return g, nil
}

func (g *group) join(process windows.Handle, endWithParent bool) error {
	if endWithParent {
		if err := g.setLimits(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
			return err
		}
	}
	if err := windows.AssignProcessToJobObject(g.job, process); err != nil {
		return err
	}
	if status, _, _ := ntResumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (g *group) setLimits(flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags
	_, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

// interrupt sends Ctrl-Break, the only event that can be aimed at one group. Go programs see os.Interrupt.
func (g *group) interrupt() {
	g.use(func() { _ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, g.pid) })
}

// terminate has no gentle form here: PowerShell answers Ctrl-Break by entering its debugger.
func (g *group) terminate() { g.kill() }

func (g *group) kill() {
	g.use(func() { _ = windows.TerminateJobObject(g.job, 1) })
}

func (g *group) release() {
	g.use(func() {
		g.released = true
		// What the child left running lives on, as it does on Unix.
		_ = g.setLimits(0)
		_ = windows.CloseHandle(g.job)
	})
}

func exitOf(state *os.ProcessState) Exit {
	return Exit{Code: state.ExitCode()}
}
