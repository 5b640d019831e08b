package threads

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// NewPinned is New for a pool that has its process to itself. If it has a thread for each core that the process may
// use, each keeps to its own, and so to its cache: 15 to 30% of a step on sixteen. The caller must be locked to its
// thread, and must be the one to run the batches.
func NewPinned(threads int) *Pool {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil || threads == 1 || allowed.Count() != threads {
		return New(threads)
	}
	var cores []int
	for core := 0; len(cores) < threads; core++ {
		if allowed.IsSet(core) {
			cores = append(cores, core)
		}
	}
	pin := func(thread int) {
		var own unix.CPUSet
		own.Set(cores[thread])
		_ = unix.SchedSetaffinity(0, &own) // a refusal costs only speed
	}
	// With no processor to spare, Go would take that of each thread that is in C for a moment.
	const spareProcessors = 2
	processors := runtime.GOMAXPROCS(threads + spareProcessors)
	caller := unix.Gettid()
	pin(0)
	startHelper := func(thread int) {
		runtime.LockOSThread() // so that the thread ends with the helper
		pin(thread)
	}
	return start(threads, pinnedSpinTime, startHelper, func() {
		runtime.GOMAXPROCS(processors)
		_ = unix.SchedSetaffinity(caller, &allowed)
	})
}

// yield lets whatever else waits for this core have it.
func yield() { _, _ = unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }
