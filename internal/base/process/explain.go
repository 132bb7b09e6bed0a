package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"syscall"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/regularfile"
)

const nameTheInterpreter = `name its interpreter first, as in ["sh", "check.sh"] or ["pwsh", "-File", "check.ps1"]`

// problem makes an error of whole sentences, which is shown to users as it is and never wrapped.
func problem(format string, args ...any) error {
	return fmt.Errorf(format, args...)
}

func (p place) explainNotOnPath(name string) error {
	if regularfile.Is(p.resolve(name)) {
		return problem("The program %q is not on PATH, but it is in the working directory %s. Write %q to run that one.", name, p.dir, "./"+name)
	}
	if i := slices.IndexFunc(p.candidates(name), regularfile.Is); i >= 0 && p.searchPath == os.Getenv("PATH") {
		return explainUnusable(p.candidates(name)[i])
	}
	return problem("The program %q was not found on PATH. Install it, or give its full path.\n\n%s", name, p.describePath())
}

func explainUnsplit() error {
	return problem("The first element has white space, and no program has that whole name or path. " +
		`No shell splits a command: give each argument as an element of its own, or write ["sh", "-ec", "..."].`)
}

func (p place) describePath() string {
	if p.searchPath != os.Getenv("PATH") {
		return "PATH is the one that the command's own environment sets."
	}
	return "PATH is " + p.searchPath
}

func explainUnusable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return problem("The program %s does not exist. Correct its path: a relative one starts from the working directory.", path)
	case err != nil:
		return problem("The program %s cannot be reached: %v. Correct its path, or the permissions of its directories.", path, errors.Unwrap(err))
	case info.IsDir():
		return problem("The program %s is a directory. Name a file in it.", path)
	case runtime.GOOS == "windows":
		return problem("The file %s is not executable. If it is a script, %s.", path, nameTheInterpreter)
	}
	return problem("The file %s is not executable. Run chmod +x on it (in git, git update-index --chmod=+x), or %s.", path, nameTheInterpreter)
}

// explainStart covers what the system refuses although the program was found.
func explainStart(program string, err error) error {
	const windowsBadExeFormat = syscall.Errno(193)

	var cause syscall.Errno
	if !errors.As(err, &cause) {
		return problem("The program %s could not be started: %v.", program, err)
	}
	fix := "Check that it runs from a terminal."
	switch cause {
	case syscall.ENOEXEC, windowsBadExeFormat:
		fix = "It is not built for this system, or is a script without a #! line. For a script, " + nameTheInterpreter + "."
	case syscall.ENOENT:
		fix = "The file exists, so its interpreter or loader is missing. Install that, or use a build for this system."
	case syscall.E2BIG:
		fix = "Pass large values through stdin instead of arguments or the environment."
	case syscall.EMFILE, syscall.EAGAIN:
		fix = "Run fewer commands at once, or raise the system's limits."
	}
	return problem("The program %s could not be started: %v. %s", program, cause, fix)
}
