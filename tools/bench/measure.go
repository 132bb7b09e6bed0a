//go:build unix

package main

import (
	"cmp"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A workload is one job, done by several sides. The first side is ours, or the usual size.
type workload struct {
	name  string
	runs  int
	sides func(*lab) []side
}

// A side is a shell script that does the job.
type side struct {
	name, dir, script string
	exitCode          int
	// goal is the ratio that we mean to reach against this side.
	goal float64
	// before and verify, if set, surround each run, and are not timed.
	before func()
	verify func(output string)
	// sequel, if set, goes on from each run.
	sequel *sequel
}

// A sequel makes a longer job of a side's job. That gets a row of its own, without the shared part running twice.
type sequel struct {
	job, script string
	goal        float64
	verify      func(output string)
}

// A measurement is one row, or several, of a table.
type measurement struct {
	Name string
	// Origin names the commit and the machine.
	Origin string
	Growth bool
	Sides  []timedSide
}

type timedSide struct {
	Name    string
	Goal    float64
	Samples []sample
}

type sample struct {
	Seconds, ProcessorSeconds float64
	// Megabytes is the peak memory of the largest process, or of all together if the group sums it.
	Megabytes float64
}

func (s sample) plus(next sample) sample {
	return sample{s.Seconds + next.Seconds, s.ProcessorSeconds + next.ProcessorSeconds, max(s.Megabytes, next.Megabytes)}
}

// measure takes turns between the sides, so that a slow minute of the machine falls on all of them.
func (l *lab) measure(g group, w workload, sides []side, runs int) []measurement {
	// Round 0 warms the caches, and is not counted.
	firstRound := 0
	if g.skipsWarmUp || l.small {
		firstRound = 1
	}
	samples, longerSamples := make([][]sample, len(sides)), make([][]sample, len(sides))
	for round := firstRound; round <= cmp.Or(runs, w.runs); round++ {
		for turn := range sides {
			i := (turn + round) % len(sides)
			if taken, longer := l.runSide(sides[i]); round > 0 {
				samples[i], longerSamples[i] = append(samples[i], taken), append(longerSamples[i], longer)
			}
		}
	}

	job := measurement{Name: w.name, Origin: l.origin, Growth: g.growth}
	longerJob := job
	for i, s := range sides {
		timed := timedSide{s.name, s.goal, samples[i]}
		log.Printf("  %s: %s, %.3g s of processor time", cmp.Or(s.name, "ours"), timed.cell(), timed.processorSeconds())
		job.Sides = append(job.Sides, timed)
		if s.sequel != nil {
			longerJob.Name = s.sequel.job
			longerJob.Sides = append(longerJob.Sides, timedSide{s.name, s.sequel.goal, longerSamples[i]})
		}
	}
	if longerJob.Sides == nil {
		return []measurement{job}
	}
	return []measurement{job, longerJob}
}

func (l *lab) runSide(s side) (taken, withSequel sample) {
	if s.before != nil {
		s.before()
	}
	taken = l.run(s.dir, s.script, s.exitCode)
	if s.verify != nil {
		s.verify(l.lastOutput())
	}
	if s.sequel != nil {
		withSequel = taken.plus(l.run(s.dir, s.sequel.script, 0))
		s.sequel.verify(l.lastOutput())
	}
	return taken, withSequel
}

func (l *lab) run(dir, script string, exitCode int) sample {
	output := must(os.Create(l.outputFile()))
	defer func() { _ = output.Close() }()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, l.env, output, output

	start := time.Now()
	must(0, cmd.Start())
	summedPeak := func() float64 { return 0 }
	if l.sumsMemory {
		summedPeak = watchMemory(cmd.Process.Pid)
	}
	err := cmd.Wait()
	elapsed, summed := time.Since(start), summedPeak()
	if cmd.ProcessState.ExitCode() != exitCode {
		printed := l.lastOutput()
		fail("%s in %s: want exit code %d, got %v. The output ends:\n%s", script, dir, exitCode, err, printed[max(0, len(printed)-3000):])
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	peak = cmp.Or(summed, peak)
	return sample{elapsed.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak / 1e6}
}

// summary is the median and the range.
type summary struct{ median, low, high float64 }

func (s timedSide) summarise(pick func(sample) float64) summary {
	values := make([]float64, len(s.Samples))
	for i, sample := range s.Samples {
		values[i] = pick(sample)
	}
	slices.Sort(values)
	n := len(values)
	return summary{median: (values[(n-1)/2] + values[n/2]) / 2, low: values[0], high: values[n-1]}
}

func (s timedSide) seconds() summary {
	return s.summarise(func(s sample) float64 { return s.Seconds })
}

func (s timedSide) processorSeconds() float64 {
	return s.summarise(func(s sample) float64 { return s.ProcessorSeconds }).median
}

func (s timedSide) megabytes() float64 {
	return s.summarise(func(s sample) float64 { return s.Megabytes }).median
}

// ratio is how many times as long as the first side another one took.
func (m measurement) ratio(other timedSide) float64 {
	return other.seconds().median / m.Sides[0].seconds().median
}
