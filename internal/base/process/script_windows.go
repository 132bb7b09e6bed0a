package process

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

func isBatchFile(program string) bool {
	extension := strings.ToLower(filepath.Ext(program))
	return extension == ".bat" || extension == ".cmd"
}

// vetScript refuses what a batch file would run as code. A batch file is run by cmd.exe,
// which does not follow the quoting rules that os/exec writes.
func (place) vetScript(program string, args []string) error {
	if !isBatchFile(program) {
		return nil
	}
	// The path is always quoted, which protects all but a pair of these.
	if strings.Count(program, "%") > 1 {
		return problem("The path of the batch file %s holds text between two %%, which cmd.exe would take for a variable. Move or rename it.", program)
	}
	for i, arg := range args {
		if strings.ContainsAny(arg, "\"%&|<>^\r\n") {
			return problem(`Argument %d holds a line break or one of " %% & | < > ^, which cmd.exe would interpret for the batch file %s. `+
				"Pass the value through the environment or stdin.", i+1, program)
		}
	}
	return nil
}

// throughInterpreter makes cmd.exe the program of a command that runs a batch file. When Windows does that itself,
// cmd.exe drops the first and last quote of the line, and so splits a path with a space once an argument is quoted too.
func throughInterpreter(cmd *exec.Cmd) error {
	if !isBatchFile(cmd.Path) {
		return nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	words := []string{`"` + cmd.Path + `"`}
	for _, arg := range cmd.Args[1:] {
		words = append(words, syscall.EscapeArg(arg))
	}
	// With /s only the outer quotes go. /d skips the registry's AutoRun, and /v:off leaves ! alone.
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`
	cmd.Path = filepath.Join(system, "cmd.exe")
	return nil
}
