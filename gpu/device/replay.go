package device

// A chunk is a short run of steps. Chunks with the same key queue the same launches with the same
// arguments, and learn their step from the device's clock, so one graph serves them all.

const (
	// maxChunkKinds bounds the graphs kept when a job's intervals share no common rhythm.
	maxChunkKinds = 64
	// timingPeriod is how often a chunk is timed. A timed chunk takes up to twice as long.
	timingPeriod = 512
)

const clockKernel = "advance_clock"

type replayer struct {
	graphs map[string]*chunkGraphs

	ticks       Array[int64]
	ticksUsed   int
	uncollected []*pass
	stepsRun    int64
}

type chunkGraphs struct {
	runs   int
	passes [passKinds]*pass
}

// SetStep sets the clock from which kernels and the flight recorder take the step.
func (d *Device) SetStep(step int64) {
	d.step = step
	if d.member == nil {
		d.clock.Write(d, []int64{step})
	}
}

// RunChunk queues steps, each by a call of queueStep with its place in the chunk, and moves the clock on.
// It calls queueStep only if it has no graph for the key.
func (d *Device) RunChunk(key string, steps int, queueStep func(offset int)) {
	queue := func() {
		for d.stepOffset = 0; d.stepOffset < steps; d.stepOffset++ {
			queueStep(d.stepOffset)
		}
		d.stepOffset = 0
		d.launch(Main, clockKernel, oneThread, 1, []uint64{uint64(steps)})
		d.markEnd(Main)
	}
	switch {
	case d.member != nil:
		d.member.noteChunk(d.step, key, steps, queueStep)
	case d.options.Serial || d.options.Trace != nil:
		queue()
	case d.err == nil:
		d.replay(key, queue)
	}
	d.step += int64(steps)
	d.stepsRun += int64(steps)
}

func (d *Device) replay(key string, queue func()) {
	graphs := d.graphs[key]
	if graphs == nil {
		if len(d.graphs) == maxChunkKinds || d.ticksUsed > maxTicks/2 {
			d.fail(d.Wait())
			d.dropGraphs()
		}
		graphs = &chunkGraphs{}
		d.graphs[key] = graphs
	}
	kind := passKindOf(graphs.runs)
	graphs.runs++
	if graphs.passes[kind] == nil {
		graphs.passes[kind] = d.capture(kind, queue)
	}
	if d.err != nil {
		return
	}
	p := graphs.passes[kind]
	d.fail(p.graph.Launch())
	for _, launch := range p.launches {
		if launch.stage != nil {
			launch.stage.calls++
		}
	}
	if p.timed() && !p.awaited {
		p.awaited = true
		d.uncollected = append(d.uncollected, p)
	}
}

// passKindOf times a chunk's first run, so that the shortest job has timings, and again once caches are warm.
func passKindOf(run int) passKind {
	switch {
	case run == 0 || run%timingPeriod == 4:
		return costPass
	case run%timingPeriod == 8:
		return timelinePass
	}
	return plainPass
}

func (d *Device) capture(kind passKind, queue func()) *pass {
	p := &pass{kind: kind, members: d.members, firstTick: d.ticksUsed}
	d.pass = p
	graph, err := d.driver.Capture(queue)
	d.pass = nil
	p.graph = graph
	d.fail(err)
	if p.timed() {
		d.ticksUsed += len(p.launches)
	}
	return p
}

func (d *Device) dropGraphs() {
	for _, graphs := range d.graphs {
		for _, p := range graphs.passes {
			if p != nil && p.graph != nil {
				d.fail(p.graph.Close())
			}
		}
	}
	clear(d.graphs)
	d.ticksUsed = 0
	d.uncollected = nil
}
