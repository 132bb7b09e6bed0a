package process

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// prepare finds the directory and the program, and refuses a command that cannot work.
func prepare(command Command) (*exec.Cmd, error) {
	dir, err := filepath.Abs(command.Dir)
	if err != nil {
		return nil, problem("The working directory cannot be found: %v.", err)
	}
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, problem("The working directory %s does not exist. Create it, or correct its path.", dir)
	} else if err != nil || !info.IsDir() {
		return nil, problem("The working directory %s is not a directory that can be entered. Correct its path or its permissions.", dir)
	}

	env := command.Env
	if env == nil {
		env = os.Environ()
	}
	place := place{dir: dir, searchPath: Getenv(env, "PATH")}
	program, err := place.locate(command.Args[0])
	if name := command.Args[0]; err != nil && ShownProgram(name, dir) != name {
		return nil, explainUnsplit()
	} else if err != nil {
		return nil, err
	}
	if err := place.vetScript(program, command.Args[1:]); err != nil {
		return nil, err
	}
	if command.Dir != "" {
		env = append(slices.Clip(env), "PWD="+dir)
	}
	return &exec.Cmd{Path: program, Args: command.Args, Dir: dir, Env: env}, nil
}

// ShownProgram returns a program's name as a message may give it. If the name has white space and is no file in dir,
// the rest is most likely its arguments, which can hold a secret.
func ShownProgram(name, dir string) string {
	end := strings.IndexFunc(name, unicode.IsSpace)
	if end < 0 {
		return name
	}
	if _, err := os.Stat(place{dir: cmp.Or(dir, ".")}.resolve(name)); err == nil {
		return name
	}
	return name[:end]
}

// place is where a child looks for programs. exec.LookPath alone would use our directory and our PATH.
type place struct {
	dir, searchPath string
}

func (p place) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	// filepath.Join would remove "link/..", which the system follows to somewhere else.
	return p.dir + string(filepath.Separator) + strings.TrimPrefix(path, "./")
}

func (p place) locate(name string) (string, error) {
	if filepath.Base(name) != name {
		program, err := exec.LookPath(p.resolve(name))
		if err != nil {
			return "", explainUnusable(p.resolve(name))
		}
		return program, nil
	}
	if program, ok := p.search(name); ok {
		return program, nil
	}
	return "", p.explainNotOnPath(name)
}

func (p place) search(name string) (string, bool) {
	for _, candidate := range p.candidates(name) {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, true
		}
	}
	return "", false
}

func (p place) candidates(name string) []string {
	var paths []string
	for _, dir := range filepath.SplitList(p.searchPath) {
		// A stray separator in PATH must not make a file in the working directory run.
		if dir != "" {
			paths = append(paths, p.resolve(filepath.Join(dir, name)))
		}
	}
	return paths
}
