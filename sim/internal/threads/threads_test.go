package threads

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// The counts are not atomic, so under -race this also shows that a thread's number is its own.
func TestEachTaskRunsOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 9} {
		pool := New(threads)
		for tasks := range 200 {
			if tasks%50 == 0 {
				time.Sleep(10 * usualSpinTime) // lets the helpers fall asleep
			}
			runs := make([]int, tasks)
			byThread := make([]int, threads)
			pool.Run(tasks, func(task, thread int) {
				runs[task]++
				byThread[thread]++
			})
			pool.Ranges(tasks, 7, func(first, end int) {
				for task := first; task < end; task++ {
					runs[task] += 10
				}
			})
			if !slices.Equal(runs, slices.Repeat([]int{11}, tasks)) {
				t.Fatalf("%d threads ran the tasks %v times", threads, runs)
			}
		}
		pool.Close()
	}
}

func allowedCores(t *testing.T) (cores unix.CPUSet) {
	if err := unix.SchedGetaffinity(0, &cores); err != nil {
		t.Error(err)
	}
	return cores
}

// coresByThread holds each task until every thread has one.
func coresByThread(t *testing.T, pool *Pool) []unix.CPUSet {
	cores := make([]unix.CPUSet, pool.Threads())
	var met sync.WaitGroup
	met.Add(pool.Threads())
	pool.Run(pool.Threads(), func(_, thread int) {
		cores[thread] = allowedCores(t)
		met.Done()
		met.Wait()
	})
	return cores
}

func TestOnlyAPoolThatFillsTheCoresIsPinned(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	all := allowedCores(t)
	processors := runtime.GOMAXPROCS(0)

	filling := NewPinned(all.Count())
	taken := map[unix.CPUSet]bool{}
	for _, cores := range coresByThread(t, filling) {
		if cores.Count() != 1 || taken[cores] {
			t.Errorf("a thread has %d cores, or another's", cores.Count())
		}
		taken[cores] = true
	}
	filling.Close()
	if allowedCores(t) != all || runtime.GOMAXPROCS(0) != processors {
		t.Error("a closed pool left its caller pinned, or Go with other processors")
	}

	crowded := NewPinned(all.Count() + 1)
	defer crowded.Close()
	for _, cores := range coresByThread(t, crowded) {
		if cores != all {
			t.Errorf("a thread too many has %d of %d cores", cores.Count(), all.Count())
		}
	}
}
