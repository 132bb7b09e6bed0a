//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// watchMemory samples the memory of a process and its descendants together, until the peak in bytes is asked for.
// It leaves out the pages of programs' files, which they share. Only Linux shows it, and elsewhere it is 0.
func watchMemory(pid int) (peak func() float64) {
	stop, result := make(chan struct{}), make(chan float64)
	go func() {
		highest := 0.0
		for {
			select {
			case <-stop:
				result <- highest
				return
			case <-time.After(50 * time.Millisecond):
				highest = max(highest, privateBytes(fmt.Sprint(pid)))
			}
		}
	}()
	return func() float64 { close(stop); return <-result }
}

// privateBytes passes over a process that has just ended.
func privateBytes(pid string) float64 {
	var size, resident, shared float64
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	total := (resident - shared) * float64(os.Getpagesize())
	threads, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			total += privateBytes(child)
		}
	}
	return total
}
