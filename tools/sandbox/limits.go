package sandbox

import "cmp"

// Limits bound a shell. A zero stands for the default.
type Limits struct {
	Seconds   int `yaml:"seconds"` // for one command
	MemoryMB  int `yaml:"memory_mb"`
	DiskMB    int `yaml:"disk_mb"`
	Processes int `yaml:"processes"` // threads count too
}

// OrDefault fills in the zeros.
func (l Limits) OrDefault() Limits {
	return Limits{cmp.Or(l.Seconds, 30), cmp.Or(l.MemoryMB, memoryMiB), cmp.Or(l.DiskMB, 64), cmp.Or(l.Processes, 64)}
}

// files is how many the disk may hold.
func (l Limits) files() int { return max(10_000, l.DiskMB*150) }

// cpuSeconds is over a process's whole life, and leaves room for several threads.
func (l Limits) cpuSeconds() int { return max(cpuSeconds, 8*l.Seconds) }

// tasks has room for the supervisor's threads, which Linux counts with the agent's.
func (l Limits) tasks() int { return l.Processes + spareThreads }

const spareThreads = 16
