// Package threads is the pool of threads under the CPU engines.
package threads

import (
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"
)

// A thread polls this long before it sleeps, since the gaps within a step are shorter than a wake-up.
const (
	usualSpinTime  = 100 * time.Microsecond
	pinnedSpinTime = 500 * time.Microsecond
)

// Pool runs batches of tasks on its caller and its helpers. Tasks are dealt out in turn, so a thread meets the same
// ones in every step, with their data in its cache. When it has done its own it takes those that others have left.
// A batch waits only for tasks that were taken, so a helper that the system has not scheduled delays nothing.
type Pool struct {
	hands    []counter       // for each thread, the batch's firstTurn plus the tasks that have been taken from it
	done     *counter        // tasks, of all batches
	wake     []chan struct{} // for each thread
	spinTime time.Duration
	close    func()
	_        cpu.CacheLinePad
	current  atomic.Pointer[batch]
}

// counter has a pair of cache lines to itself, since processors fetch them in pairs.
type counter struct {
	atomic.Int64
	_ [2]cpu.CacheLinePad
}

// batch never changes. Its counts lie beyond all earlier batches', so a helper that is late with one takes nothing.
type batch struct {
	do                       func(task, thread int)
	tasks, firstTurn, doneAt int64
}

// New starts a pool of that many threads, its caller included.
func New(threads int) *Pool { return start(threads, usualSpinTime, func(int) {}, func() {}) }

func start(threads int, spinTime time.Duration, startHelper func(thread int), onClose func()) *Pool {
	p := &Pool{hands: make([]counter, threads), done: new(counter), spinTime: spinTime}
	stop := make(chan struct{})
	p.close = sync.OnceFunc(func() {
		close(stop)
		onClose()
	})
	for range threads {
		p.wake = append(p.wake, make(chan struct{}, 1))
	}
	for thread := 1; thread < threads; thread++ {
		go func() {
			startHelper(thread)
			p.help(thread, stop)
		}()
	}
	return p
}

func (p *Pool) help(thread int, stop <-chan struct{}) {
	var last *batch
	for {
		if p.spinUntil(thread, func() bool { return p.current.Load() != last }) {
			last = p.current.Load()
			p.work(last, thread)
			continue
		}
		select {
		case <-p.wake[thread]:
		case <-stop:
			return
		}
	}
}

func (p *Pool) spinUntil(thread int, ready func() bool) bool {
	const pollsARound = 256
	began := time.Now()
	for polls := 1; !ready(); polls++ {
		pause()
		if polls%pollsARound != 0 {
			continue
		}
		if time.Since(began) > p.spinTime {
			return false
		}
		if thread > 0 { // nothing waits for an idle helper
			yield()
		}
	}
	return true
}

func (p *Pool) rouse(thread int) {
	select {
	case p.wake[thread] <- struct{}{}:
	default:
	}
}

// take returns the next task of a thread's hand, if there is one.
func (p *Pool) take(b *batch, owner int) (task int64, isLeft bool) {
	hand := &p.hands[owner]
	for {
		seen := hand.Load()
		turn := max(seen-b.firstTurn, 0)
		task = int64(owner) + turn*int64(len(p.hands))
		if task >= b.tasks {
			return 0, false
		}
		if hand.CompareAndSwap(seen, b.firstTurn+turn+1) {
			return task, true
		}
	}
}

func (p *Pool) work(b *batch, thread int) {
	for i := range p.hands {
		owner := (thread + i) % len(p.hands)
		var finished int64
		for task, isLeft := p.take(b, owner); isLeft; task, isLeft = p.take(b, owner) {
			b.do(int(task), thread)
			finished++
		}
		if finished > 0 && p.done.Add(finished) == b.doneAt {
			p.rouse(0)
		}
	}
}

// Run calls do for each task, with the number of the thread that runs it. A pool runs one batch at a time.
func (p *Pool) Run(tasks int, do func(task, thread int)) {
	if tasks <= 1 || p.Threads() == 1 {
		for task := range tasks {
			do(task, 0)
		}
		return
	}
	// No hand has more turns than the batch has tasks.
	earlier := p.done.Load()
	b := &batch{do: do, tasks: int64(tasks), firstTurn: earlier, doneAt: earlier + int64(tasks)}
	p.current.Store(b)
	for helper := 1; helper < min(p.Threads(), tasks); helper++ {
		p.rouse(helper)
	}
	p.work(b, 0)
	for !p.spinUntil(0, func() bool { return p.done.Load() == b.doneAt }) {
		<-p.wake[0]
	}
}

// Each is Run for tasks that need no scratch space of their thread.
func (p *Pool) Each(tasks int, do func(task int)) { p.Run(tasks, func(task, _ int) { do(task) }) }

// Ranges cuts count items into tasks of that size.
func (p *Pool) Ranges(count, size int, do func(first, end int)) {
	p.Run((count+size-1)/size, func(task, _ int) { do(task*size, min((task+1)*size, count)) })
}

// Threads counts the caller and the helpers.
func (p *Pool) Threads() int { return len(p.hands) }

// Close ends the helpers.
func (p *Pool) Close() { p.close() }
