// Package device is how the engines use a GPU: typed memory, and one launcher that checks every launch
// against the card's limits, feeds the flight recorder, replays graphs and keeps the timings.
//
// It links no CUDA. Its Driver is the real one (package cuda), an emulation for tests, or the dry one
// that turns an engine into a launch plan.
package device

import "warpscope/gpu"

// Address is a place in device memory.
type Address uint64

// Stream is a queue of launches. The side streams run between a Fork and a Join of Main.
type Stream int

// The streams. The card prefers Mesh, whose chain of short kernels would starve behind the pairs.
const (
	Main Stream = iota
	Pairs
	Mesh
	Bonded
	StreamCount
)

func (s Stream) String() string { return [StreamCount]string{"main", "pairs", "mesh", "bonded"}[s] }

// Properties describe a card.
type Properties struct {
	Limits                   gpu.Limits // with the memory that is free
	Multiprocessors          int
	ThreadsPerMultiprocessor int
	Members                  int // of the ensemble that shares it, if one does
}

// Driver is one loaded copy of the kernels on one card. Its errors are *gpu.Fault.
type Driver interface {
	Memory
	Properties() Properties
	// Attach lets the calling goroutine make calls too, one goroutine at a time.
	Attach() error
	Kernel(name string) (Kernel, error)
	// Constant finds a __constant__ variable, which must have that size.
	Constant(name string, bytes int) (Address, error)
	// MapHost lets kernels write to host memory until Close.
	MapHost(memory []byte) (Address, error)

	// Order makes a stream wait for all that is now queued on another.
	Order(stream, after Stream) error
	// Capture turns what queue puts on the streams into a graph, instead of running it.
	Capture(queue func()) (Graph, error)
}

// Memory is the part of a Driver that each member of an ensemble has for itself.
type Memory interface {
	// Allocate returns zeroed memory.
	Allocate(bytes int64) (Address, error)
	Free(Address) error
	// Write, Zero and Read follow all that is queued on Main. Read also waits for it.
	Write(to Address, data []byte) error
	Zero(to Address, bytes int64) error
	Read(data []byte, from Address) error
	PlanFFT(FFTShape) (FFT, error)

	// Wait blocks until Main is idle.
	Wait() error
	Close() error
}

// Kernel is a loaded kernel. Its parameters are integers or pointers of at most 8 bytes.
type Kernel interface {
	// Prepare comes before the first launch of a shape. It returns the registers of a thread, the shared memory that
	// the kernel declares, and the blocks that fit on a multiprocessor.
	Prepare(Shape) (registers, sharedBytes, residentBlocks int, err error)
	// Launch has a row of blocks for each member.
	Launch(stream Stream, shape Shape, members int, arguments []uint64) error
}

// FFTShape is a real mesh whose last axis is contiguous.
type FFTShape struct {
	Points  [3]int
	ByPlane bool // the first axis is not transformed
}

// FFT is a pair of unnormalised transforms between a real mesh and its half spectrum.
type FFT interface {
	WorkBytes() int64
	Forward(stream Stream, mesh, spectrum Address) error
	// Inverse may overwrite the spectrum.
	Inverse(stream Stream, spectrum, mesh Address) error
}

// Graph is a captured run of launches.
type Graph interface {
	Launch() error
	Close() error
}
