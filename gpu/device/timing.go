package device

import "warpscope/sim"

// Kernels time themselves. In a timed graph each notes the card's clock as it starts, and it lasts until
// the next launch on its stream starts. So the figure includes the gap that a launch costs, no event or
// wait disturbs the run, and the timed steps are ordinary steps of the job.

// maxTicks is the room for clock readings of all timed graphs.
const maxTicks = 1 << 16

type passKind int

const (
	plainPass    passKind = iota
	costPass              // all on one stream, so that each kernel has the card to itself
	timelinePass          // streams overlap as usual
	passKinds
)

// pass is one captured form of a chunk.
type pass struct {
	kind      passKind
	members   int
	graph     Graph
	launches  []passLaunch
	firstTick int
	awaited   bool
}

type passLaunch struct {
	stage      *stage // nil for the mark at a stream's end
	queue      Stream
	stepOffset int
}

type measurements struct {
	calls          int64
	members        int // of the launch that was timed
	usPerCall      float64
	startUS, endUS float64
}

func (p *pass) timed() bool { return p.kind != plainPass && p.firstTick+len(p.launches) < maxTicks }

// add lists a launch and returns where it notes the time, from 1, or 0 for nowhere.
func (p *pass) add(s *stage, queue Stream, stepOffset int) int {
	p.launches = append(p.launches, passLaunch{s, queue, stepOffset})
	if !p.timed() {
		return 0
	}
	return p.firstTick + len(p.launches)
}

// markEnd notes when a stream's last launch has ended.
func (d *Device) markEnd(queue Stream) {
	if d.err != nil || d.pass == nil || !d.pass.timed() {
		return
	}
	mark, err := d.driver.Kernel(markKernel)
	if err != nil {
		d.fail(err)
		return
	}
	tick := d.pass.add(nil, queue, d.stepOffset)
	d.fail(mark.Launch(queue, oneThread, 1, []uint64{packTrace(noSlot, 0, tick)}))
}

func (d *Device) collectTimings() {
	for _, p := range d.uncollected {
		ticksNS := make([]int64, len(p.launches))
		d.fail(d.driver.Read(asBytes(ticksNS), Address(d.ticks.At(p.firstTick+1))))
		if d.err != nil {
			return
		}
		p.awaited = false
		if p.kind == costPass {
			p.measureCosts(ticksNS)
		} else {
			p.measureTimeline(ticksNS)
		}
	}
	d.uncollected = nil
}

func (p *pass) measureCosts(ticksNS []int64) {
	totalNS := map[*stage]int64{}
	calls := map[*stage]int{}
	for i, launch := range p.launches[:len(p.launches)-1] {
		totalNS[launch.stage] += ticksNS[i+1] - ticksNS[i]
		calls[launch.stage]++
	}
	for s, ns := range totalNS {
		// The figure of a member that catches up alone does not replace the ensemble's.
		if p.members >= s.members {
			s.usPerCall = float64(ns) / 1000 / float64(calls[s])
			s.members = p.members
		}
	}
}

// measureTimeline takes the chunk's last step, which is the least likely to hold rare work.
func (p *pass) measureTimeline(ticksNS []int64) {
	const closingLaunches = 2 // advance_clock and the mark after it
	end := len(p.launches) - closingLaunches
	first := end
	for first > 0 && p.launches[first-1].stepOffset == p.launches[end-1].stepOffset {
		first--
	}
	originNS := ticksNS[end]
	for _, ns := range ticksNS[first:end] {
		originNS = min(originNS, ns)
	}
	for i := first; i < end; i++ {
		launch := p.launches[i]
		if launch.stage == nil || p.members < launch.stage.members {
			continue
		}
		next := i + 1
		// Main's next launch may lie beyond a fork, whose first launch then tells the end.
		for launch.queue != Main && p.launches[next].queue != launch.queue {
			next++
		}
		launch.stage.startUS = float64(ticksNS[i]-originNS) / 1000
		launch.stage.endUS = float64(ticksNS[next]-originNS) / 1000
	}
}

// Timings returns the latest cost of each stage that has been timed, spread over all steps so far.
func (d *Device) Timings() []sim.StageTiming {
	if d.member != nil {
		return d.member.timings()
	}
	var timings []sim.StageTiming
	for _, s := range d.order {
		if s.calls == 0 || s.usPerCall == 0 {
			continue
		}
		callsPerStep := float64(s.calls) / float64(d.stepsRun)
		timing := sim.StageTiming{
			Name:         s.launch.Kernel,
			Stream:       s.launch.Stream,
			USPerStep:    s.usPerCall * callsPerStep,
			CallsPerStep: callsPerStep,
			Registers:    s.launch.Registers,
			SharedBytes:  s.launch.SharedBytes,
			Occupancy:    s.occupancy,
			StartUS:      s.startUS,
			EndUS:        s.endUS,
		}
		if launch := s.launch; launch.Grid[0] > 0 {
			launch.Grid[1] = min(launch.Grid[1], s.members)
			timing.Grid = &launch.Grid
			timing.Block = &launch.Block
		}
		timings = append(timings, timing)
	}
	return timings
}
