// Package spikegpu runs spiking networks on a card. kernels/spiking_circuit.cuh describes a step.
package spikegpu

import (
	"errors"
	"fmt"
	"slices"

	"warpscope/gpu"
	"warpscope/gpu/device"
	"warpscope/sim"
	"warpscope/sim/spiking/circuit"
)

const (
	blockThreads = 256
	// passBlocks fills a large card in a pass over all synapses.
	passBlocks = 2048
)

// chunkSteps are the lengths of the graphs, few so that each is replayed often.
var chunkSteps = []int{50, 20, 10, 5, 2, 1}

type engine struct {
	device      *device.Device
	circuit     *circuit.Circuit
	card        onCard
	projections []projection
	histograms  device.Array[circuit.Histogram]
	threads     int // of a block
	step        int64
}

// New builds a laid circuit on a card, unless that has too little memory. The engine's Close closes the card.
func New(d *device.Device, c *circuit.Circuit) (circuit.Engine, error) {
	limits := d.Properties().Limits
	plan, err := Plan(c, limits)
	if err != nil {
		return nil, err
	}
	if plan.MemoryBytes > limits.MemoryBytes {
		return nil, &gpu.Fault{
			Call:      "cuMemAlloc",
			CUDAError: "CUDA_ERROR_OUT_OF_MEMORY",
			Detail:    "the network was refused before it was built",
			Excess:    &gpu.Excess{Dimension: "memory_bytes", Asked: plan.MemoryBytes, Allowed: limits.MemoryBytes},
		}
	}
	c.Build()
	e := newEngine(d, c)
	return e, e.SetState(c.Start())
}

// Plan returns the launches and the memory of a circuit, which need not be built.
func Plan(c *circuit.Circuit, limits gpu.Limits) (gpu.Plan, error) {
	d, err := device.Dry(device.Widest(limits))
	if err != nil {
		return gpu.Plan{}, err
	}
	e := newEngine(d, c)
	e.runChunk(2, slices.ContainsFunc(e.projections, func(p projection) bool { return p.learning.EverySteps != 0 }))
	e.countWeights()
	plan := d.Plan()
	return plan, errors.Join(d.Err(), d.Close())
}

func newEngine(d *device.Device, c *circuit.Circuit) *engine {
	limits := d.Properties().Limits
	allowed := min(blockThreads, limits.ThreadsPerBlock, limits.Block[0])
	e := &engine{device: d, circuit: c, threads: max(1, allowed/warpThreads) * warpThreads}
	e.upload()
	return e
}

func (e *engine) launch(kernel string, threads int, arguments ...uint64) {
	e.device.Launch(device.Main, kernel, e.device.Blocks(threads, e.threads), e.threads, arguments...)
}

// launchPass launches a kernel that visits every synapse.
func (e *engine) launchPass(kernel string, arguments ...uint64) {
	e.launch(kernel, min(e.circuit.Network.AllSynapses(), passBlocks*blockThreads), arguments...)
}

// runChunk queues steps, of which only the last may apply learning.
func (e *engine) runChunk(steps int, learns bool) {
	e.device.RunChunk(fmt.Sprint(steps, learns), steps, func(offset int) {
		if offset == 0 {
			e.launch("spiking_fire", e.circuit.Slots)
		}
		e.launch("spiking_synapses", int(e.card.taskCount)*warpThreads)
		if offset < steps-1 {
			e.launch("spiking_cells", e.circuit.Slots)
			return
		}
		e.launch("spiking_integrate", e.circuit.Slots)
		if learns {
			e.launchPass("spiking_learn")
		}
	})
	e.step += int64(steps)
}

// stepsToLearning counts the steps through the next that applies learning, or returns none if none does.
func (e *engine) stepsToLearning(none int) int {
	steps := none
	for i := range e.projections {
		if every := int64(e.projections[i].learning.EverySteps); every != 0 {
			steps = min(steps, int(every-e.step%every))
		}
	}
	return steps
}

// longestChunk returns the longest of chunkSteps that fits in that many steps.
func longestChunk(steps int) int {
	return chunkSteps[slices.IndexFunc(chunkSteps, func(length int) bool { return length <= steps })]
}

func (e *engine) Advance(steps int, activity *circuit.Activity) error {
	d := e.device
	e.card.firstLoggedStep.Write(d, []int32{int32(e.step)})
	activity.Prepare(e.circuit, e.step, steps)
	for left := steps; left > 0; {
		toLearning := e.stepsToLearning(left + 1)
		chunk := longestChunk(min(left, toLearning))
		e.runChunk(chunk, chunk == toLearning)
		left -= chunk
	}
	e.card.loggedCounts.ReadInto(d, activity.Counts)
	e.card.loggedBits.ReadInto(d, activity.Fired)
	e.card.loggedTraces.ReadInto(d, activity.Traces)
	runaway := e.card.firstRunaway.Read(d, 1)[0]
	if err := d.Err(); err != nil {
		activity.Prepare(e.circuit, activity.FirstStep, 0)
		return err
	}
	return e.circuit.Explain(runaway, activity)
}

func (e *engine) State() (*circuit.State, error) {
	d := e.device
	state := e.circuit.NewState()
	state.Step = e.step
	e.card.membranes.ReadInto(d, state.Membranes)
	e.card.histories.ReadInto(d, state.Histories)
	e.card.conductances.ReadInto(d, state.Conductances)
	e.card.terminals.ReadInto(d, state.Terminals)
	e.card.efficacies.ReadInto(d, state.Efficacies)
	for i, p := range e.projections {
		p.weights.ReadInto(d, state.Weights[i])
		p.changes.ReadInto(d, state.Changes[i])
	}
	return state, d.Err()
}

func (e *engine) SetState(state *circuit.State) error {
	d, c := e.device, e.circuit
	e.step = state.Step
	d.SetStep(state.Step)
	e.card.cells.Write(d, c.CellsAt(state.Step))
	e.card.membranes.Write(d, state.Membranes)
	e.card.histories.Write(d, state.Histories)
	e.card.conductances.Write(d, state.Conductances)
	e.card.terminals.Write(d, state.Terminals)
	e.card.efficacies.Write(d, state.Efficacies)
	for i, p := range e.projections {
		p.weights.Write(d, state.Weights[i])
		p.changes.Write(d, state.Changes[i])
	}
	e.card.firstRunaway.Write(d, []circuit.Runaway{circuit.NoRunaway})
	e.queueSpikesInFlight(state)
	return d.Wait()
}

// queueSpikesInFlight refills the ring with the spikes that have yet to arrive.
func (e *engine) queueSpikesInFlight(state *circuit.State) {
	d, c := e.device, e.circuit
	counts := make([]int32, circuit.RingSteps*len(c.Groups))
	for i, group := range c.Groups {
		var queues [circuit.RingSteps][]int32
		state.EachInFlight(group.First, group.First+group.Size, func(slot int32, row int) {
			queues[row] = append(queues[row], slot)
		})
		for row, queue := range queues {
			counts[row*len(c.Groups)+i] = int32(len(queue))
			e.card.queues.At(row*c.Slots+int(group.First)).Write(d, queue)
		}
	}
	e.card.queueCounts.Write(d, counts)
}

func (e *engine) countWeights() {
	e.histograms.Zero(e.device, len(e.projections))
	e.launchPass("spiking_histograms", uint64(e.histograms))
}

func (e *engine) Histograms() ([]circuit.Histogram, error) {
	e.countWeights()
	histograms := e.histograms.Read(e.device, len(e.projections))
	return histograms, e.device.Err()
}

func (e *engine) Timings() []sim.StageTiming { return e.device.Timings() }
func (e *engine) Close() error               { return e.device.Close() }
