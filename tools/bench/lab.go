//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const terraformPackage = "terraform=1.15.5"

var benchDir = must(filepath.Abs(filepath.Join(".cache", "bench")))

// lab has our programs and the peers installed. Any failure in it ends the workload.
type lab struct {
	scratch, plugins string
	env              []string
	origin           string
	// small is whether the workloads are only being tried, and sumsMemory is that of the present [group].
	small, sumsMemory bool
	folders           int
	// aws is nil until a workload needs it.
	aws *mockAWS
}

func newLab(small bool) *lab {
	l := &lab{scratch: filepath.Join(benchDir, "scratch"), plugins: filepath.Join(benchDir, "plugins"), origin: describeOrigin(), small: small}
	must(0, os.RemoveAll(l.scratch))
	bin := filepath.Join(benchDir, "bin")
	setUp("make", "install", "PLUGIN_DIR="+l.plugins, "GOBIN="+bin)

	path := []string{bin}
	for _, name := range []string{terraformPackage, "conftest=0.68.0", "terragrunt=1.0.6"} {
		path = append(path, setUp("scripts/tool.sh", name))
	}
	l.addProvider("external", "2.4.0")
	l.addProvider("local", "2.9.0")
	cliConfig := filepath.Join(l.scratch, "cli.tfrc")
	write(cliConfig, fmt.Sprintf("provider_installation {\n filesystem_mirror {\n path = %q\n }\n}\n", l.plugins))

	// Nothing of the user's environment may favour one side.
	l.env = []string{
		"PATH=" + strings.Join(append(path, os.Getenv("PATH")), ":"), "HOME=" + l.scratch, "LANG=C.UTF-8",
		"TF_CLI_CONFIG_FILE=" + cliConfig, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0", "AWS_EC2_METADATA_DISABLED=true",
		"TG_TF_PATH=terraform", "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true", fmt.Sprint("TG_PARALLELISM=", runtime.NumCPU()),
		// The scripts keep this many roots in flight.
		fmt.Sprint("JOBS=", runtime.NumCPU()),
	}
	return l
}

func (l *lab) close() {
	if l.aws != nil {
		l.aws.server.Stop()
	}
}

// addProvider links one of HashiCorp's providers into the mirror, since a package can be over a gigabyte.
func (l *lab) addProvider(name, version string) {
	path := filepath.Join("registry.terraform.io", "hashicorp", name, version, runtime.GOOS+"_"+runtime.GOARCH)
	link := filepath.Join(l.plugins, path)
	must(0, os.RemoveAll(link))
	must(0, os.MkdirAll(filepath.Dir(link), 0o750))
	must(0, os.Symlink(filepath.Join(setUp("scripts/tool.sh", "terraform-provider-"+name+"="+version), "..", "plugins", path), link))
}

// size chooses between a workload's real size and that at which it is tried.
func (l *lab) size(full, small int) int {
	if l.small {
		return small
	}
	return full
}

// folder returns a new folder that holds the files.
func (l *lab) folder(files map[string]string) string {
	l.folders++
	dir := filepath.Join(l.scratch, fmt.Sprint(l.folders))
	fill(dir, files)
	return dir
}

// keptFolder returns a folder that holds the files, and in which the script has run. It lasts from one run of the
// benchmarks to the next, and is made again when the files or the script change. In the files, @DIR@ is its path.
func (l *lab) keptFolder(name string, files map[string]string, script string) string {
	dir := filepath.Join(benchDir, "kept", name)
	recipe := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, dir, terraformPackage, files, script)))
	if made, _ := os.ReadFile(dir + ".recipe"); string(made) == recipe {
		return dir
	}
	must(0, errors.Join(os.RemoveAll(dir+".recipe"), os.RemoveAll(dir)))
	fill(dir, files)
	l.sh(dir, script, 0)
	write(dir+".recipe", recipe)
	return dir
}

// fill makes dir the top of a git work tree, so that no tool looks at the checkout around it.
func fill(dir string, files map[string]string) {
	setUp("git", "-c", "init.defaultBranch=main", "init", "--quiet", dir)
	for name, content := range files {
		write(filepath.Join(dir, name), strings.ReplaceAll(content, "@DIR@", dir))
	}
}

// sh runs a script that is not timed, and returns its output.
func (l *lab) sh(dir, script string, exitCode int) string {
	l.run(dir, script, exitCode)
	return l.lastOutput()
}

func (l *lab) outputFile() string { return filepath.Join(l.scratch, "output") }
func (l *lab) lastOutput() string { return read(l.outputFile()) }

func describeOrigin() string {
	processor := runtime.GOARCH
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpuinfo); match != nil {
		processor = string(match[1])
	}
	commit := setUp("git", "describe", "--always", "--dirty")
	return fmt.Sprintf("%s on %s, %d cores of %s, %s, %s", commit, runtime.GOOS, runtime.NumCPU(), processor, runtime.Version(), terraformPackage)
}

func setUp(program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Stderr = os.Stderr
	return string(bytes.TrimSpace(must(cmd.Output())))
}

func read(path string) string {
	return string(must(os.ReadFile(path)))
}

// write makes a script executable.
func write(path, content string) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o750))
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	must(0, os.WriteFile(path, []byte(content), mode))
}

// repeat joins count copies of a format, in which %[1]d is the copy's index.
func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// confirm ends the workload if a side did not do its work.
func confirm[T comparable](what string, got, want T) {
	if got != want {
		fail("%s: got %v, want %v", what, got, want)
	}
}

func fail(format string, args ...any) {
	panic(fmt.Sprintf(format, args...))
}
