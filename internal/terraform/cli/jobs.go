package cli

import (
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// DefaultJobs returns how many Terraforms this machine, or this container, can run at once.
func DefaultJobs() int {
	memory, _ := memlimit.FromSystem()
	if limit, err := memlimit.FromCgroup(); err == nil && (memory == 0 || limit < memory) {
		memory = limit
	}
	// GOMAXPROCS heeds a container's share of the processors.
	return jobsFor(runtime.GOMAXPROCS(0), memory)
}

// jobsFor takes a memory of 0 to be unknown.
func jobsFor(cores int, memory uint64) int {
	const (
		// Terraform mostly waits for the network, so a small machine is kept busy only by more roots than cores.
		fewestJobs = 4
		// This is room for Terraform and one large provider, such as AWS's.
		bytesPerJob = 1 << 30
	)
	jobs := max(fewestJobs, cores)
	if memory == 0 {
		return jobs
	}
	return max(1, min(jobs, int(memory/bytesPerJob)))
}
