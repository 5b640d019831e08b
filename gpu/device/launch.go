package device

import (
	"errors"
	"fmt"

	"warpscope/gpu"
	"warpscope/gpu/recorder"
)

// launcher is the state of the one path that all launches take.
type launcher struct {
	stages map[stageKey]*stage
	order  []*stage // by first launch

	clock      Array[int64] // the step at which the running chunk began
	step       int64        // what clock will hold when the queue has drained
	stepOffset int          // of the launches now being queued, within their chunk
	forked     []Stream
	// members is the rows of blocks of the launches now being queued. The recorder has the most that there can be.
	members int
	pass    *pass // set while a graph is captured
}

// Shape is a launch's grid.
type Shape struct {
	Blocks, Threads int
	SharedBytes     int // of each block, beyond what its kernel declares
	// SparesCache asks that only half of a multiprocessor's shared memory be used, since the rest serves as cache. A
	// division holds until the multiprocessor is idle, so it binds the kernels that run beside this one too.
	SparesCache bool
}

var oneThread = Shape{Blocks: 1, Threads: 1}

type stageKey struct {
	name   string
	stream Stream
	shape  Shape
}

// stage is one kind of launch: a kernel with its shape, or a library's call.
type stage struct {
	launch    gpu.Launch
	kernel    Kernel
	slot      recorder.Slot
	occupancy float64
	measurements
}

// Blocks returns how many blocks cover that many items, or as many as the card allows.
// Every kernel strides over its items, so the number changes the speed but never the result.
func (d *Device) Blocks(items, itemsPerBlock int) int {
	return max(1, min((items+itemsPerBlock-1)/itemsPerBlock, d.properties.Limits.Grid[0]))
}

// Launch queues a kernel. Its first parameter is a Trace, which Launch supplies.
func (d *Device) Launch(stream Stream, kernel string, blocks, threads int, arguments ...uint64) {
	d.LaunchShaped(stream, kernel, Shape{Blocks: blocks, Threads: threads}, arguments...)
}

// LaunchShaped is Launch with a say in the use of shared memory.
func (d *Device) LaunchShaped(stream Stream, kernel string, shape Shape, arguments ...uint64) {
	play := func(card *Device) { card.launch(stream, kernel, shape, card.members, arguments) }
	if !d.deferred(play, stream, kernel, shape, arguments) {
		play(d)
	}
}

func (d *Device) launch(stream Stream, kernel string, shape Shape, members int, arguments []uint64) {
	s := d.stage(stageKey{kernel, stream, shape}, kernel)
	if s == nil {
		return
	}
	queue := d.queueFor(stream)
	trace := d.begin(s, queue)
	err := s.kernel.Launch(queue, shape, members, append([]uint64{trace}, arguments...))
	d.finish(s, err)
}

// Call queues a library's work, such as an FFT, to be recorded and timed as one stage.
func (d *Device) Call(stream Stream, name string, call func(Stream) error) {
	if d.member != nil {
		d.member.note(d.step, operation{name, func(card *Device) { card.Call(stream, name, call) }, true})
		return
	}
	s := d.stage(stageKey{name: name, stream: stream}, markKernel)
	if s == nil {
		return
	}
	queue := d.queueFor(stream)
	trace := d.begin(s, queue)
	d.fail(s.kernel.Launch(queue, oneThread, 1, []uint64{trace}))
	d.finish(s, call(queue))
}

// PlanFFT prepares the transforms of a mesh, for Call.
func (d *Device) PlanFFT(shape FFTShape) FFT {
	if d.err != nil {
		return nil
	}
	fft, err := d.memory.PlanFFT(shape)
	if err != nil {
		d.fail(err)
		return nil
	}
	d.reserve(fft.WorkBytes())
	return fft
}

// markKernel does nothing but leave its Trace.
const markKernel = "mark"

func (d *Device) queuedStep() int64 { return d.step + int64(d.stepOffset) }

// stage finds or makes a kind of launch, checked against the limits. It returns nil after an error.
func (d *Device) stage(key stageKey, kernel string) *stage {
	if d.err != nil {
		return nil
	}
	if known := d.stages[key]; known != nil {
		return known
	}
	s, err := d.newStage(key, kernel)
	if err != nil {
		d.fail(err)
		return nil
	}
	d.stages[key] = s
	d.order = append(d.order, s)
	return s
}

func (d *Device) newStage(key stageKey, name string) (*stage, error) {
	kernel, err := d.driver.Kernel(name)
	if err != nil {
		return nil, err
	}
	s := &stage{kernel: kernel, launch: gpu.Launch{Kernel: key.name, Stream: key.stream.String()}}
	if key.shape.Threads > 0 {
		if err := d.shape(s, key.shape); err != nil {
			return nil, err
		}
	}
	s.slot, err = d.options.Recorder.Describe(s.launch)
	return s, err
}

func (d *Device) shape(s *stage, shape Shape) error {
	limits := d.properties.Limits
	s.launch.Grid = [3]int{shape.Blocks, max(d.properties.Members, 1), 1}
	if s.launch.Kernel == clockKernel {
		s.launch.Grid[1] = 1
	}
	s.launch.Block = [3]int{shape.Threads, 1, 1}
	allowed := shape
	allowed.Threads = min(shape.Threads, limits.ThreadsPerBlock)
	registers, sharedBytes, residentBlocks, err := s.kernel.Prepare(allowed)
	if err != nil {
		return err
	}
	s.launch.Registers = registers
	s.launch.SharedBytes = sharedBytes + shape.SharedBytes
	s.occupancy = float64(residentBlocks*shape.Threads) / float64(d.properties.ThreadsPerMultiprocessor)
	// The driver would answer with a bare "invalid argument".
	if excess := limits.Check(s.launch); excess != nil {
		return &gpu.Fault{
			Call:      "cuLaunchKernel",
			CUDAError: "CUDA_ERROR_INVALID_VALUE",
			Launch:    &s.launch,
			Step:      new(d.queuedStep()),
			Excess:    excess,
		}
	}
	return nil
}

// begin books a launch and returns its Trace.
func (d *Device) begin(s *stage, queue Stream) uint64 {
	if d.options.Trace != nil {
		_, err := fmt.Fprintf(d.options.Trace, "%s<<<%d, %d>>> stream %s step %d\n",
			s.launch.Kernel, s.launch.Grid[0], s.launch.Block[0], s.launch.Stream, d.queuedStep())
		d.fail(err)
	}
	d.options.Recorder.Queued(s.slot, d.queuedStep())
	tick := 0
	if d.pass != nil {
		tick = d.pass.add(s, queue, d.stepOffset)
	}
	return packTrace(int(s.slot), d.stepOffset, tick)
}

// finish pins an error on its launch where that is certain.
func (d *Device) finish(s *stage, err error) {
	if err == nil && d.options.Serial {
		err = d.driver.Wait()
	}
	if fault, ok := errors.AsType[*gpu.Fault](err); ok && (d.options.Serial || d.pass != nil) {
		fault.Launch = &s.launch
		fault.Step = new(d.queuedStep())
	}
	d.fail(err)
}

// noSlot is the slot of a Trace that leaves no stamp.
const noSlot = 0xffff

// packTrace lays out Trace of kernels/recorder.cuh.
func packTrace(slot, stepOffset, tick int) uint64 {
	return uint64(slot) | uint64(stepOffset)<<16 | uint64(tick)<<32
}

// Plan returns each kind of launch made so far, and the memory held.
func (d *Device) Plan() gpu.Plan {
	plan := gpu.Plan{MemoryBytes: d.usedBytes}
	for _, s := range d.order {
		plan.Launches = append(plan.Launches, s.launch)
	}
	return plan
}
