package tftest

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const childFlag = "-tftest.child"

// Child returns a command that starts the test binary as a small program, which takes the steps in order:
//
//	out=TEXT, err=TEXT   write TEXT to stdout or stderr
//	hex=DIGITS           write those bytes to stdout
//	env=NAME             write the variable's value to stdout
//	args                 write the remaining arguments to stdout, quoted, and exit
//	cwd                  write the working directory to stdout
//	cat                  copy stdin to stdout
//	flood                write to stdout for ever
//	sleep=DURATION       wait
//	mark=FILE            append one byte to FILE
//	need=N:FILE          exit 1 unless FILE holds at least N bytes
//	await=N:FILE         wait until FILE holds at least N bytes
//	hold=FILE            lock FILE until this process ends; see [AwaitHeld] and [AwaitReleased]
//	spawn=STEP,STEP      start another child on the same streams, and leave it running
//	die                  be killed
//	exit=N               exit with that code
func Child(steps ...string) []string {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return append([]string{self, childFlag}, steps...)
}

// ChildHCL is [Child] as a Terraform expression.
func ChildHCL(steps ...string) string {
	list, _ := json.Marshal(Child(steps...))
	return string(list)
}

func runChild(steps []string) int {
	for i, step := range steps {
		verb, arg, _ := strings.Cut(step, "=")
		switch verb {
		case "exit":
			return must(strconv.Atoi(arg))
		case "args":
			fmt.Printf("%q", steps[i+1:])
			return 0
		case "need":
			if !holdsBytes(arg) {
				return 1
			}
		default:
			takeStep(verb, arg)
		}
	}
	return 0
}

func takeStep(verb, arg string) {
	switch verb {
	case "out":
		fmt.Print(arg)
	case "err":
		fmt.Fprint(os.Stderr, arg)
	case "hex":
		must(os.Stdout.Write(must(hex.DecodeString(arg))))
	case "env":
		fmt.Print(os.Getenv(arg))
	case "cwd":
		fmt.Print(must(os.Getwd()))
	case "cat":
		must(io.Copy(os.Stdout, os.Stdin))
	case "flood":
		for line := strings.Repeat("flood\n", 1000); ; {
			must(fmt.Print(line))
		}
	case "sleep":
		time.Sleep(must(time.ParseDuration(arg)))
	case "mark":
		must(must(os.OpenFile(arg, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)).WriteString("x"))
	case "await":
		for !holdsBytes(arg) {
			time.Sleep(pollInterval)
		}
	case "hold":
		hold(arg)
	case "spawn":
		args := Child(strings.Split(arg, ",")...)
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		must(cmd, cmd.Start())
	case "die":
		must(0, must(os.FindProcess(os.Getpid())).Kill())
		time.Sleep(time.Minute)
	default:
		panic("unknown step " + verb)
	}
}

func holdsBytes(countAndFile string) bool {
	count, file, _ := strings.Cut(countAndFile, ":")
	content, _ := os.ReadFile(file)
	return len(content) >= must(strconv.Atoi(count))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
