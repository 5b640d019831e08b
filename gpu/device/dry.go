package device

import (
	"math"

	"warpscope/gpu"
)

// Widest is a card with these limits and multiprocessors to spare. The limits do not say how many a card has,
// and some grids shrink to fit them, so a launch has its largest grid on this one.
func Widest(limits gpu.Limits) Properties {
	return Properties{Limits: limits, Multiprocessors: 1 << 20, ThreadsPerMultiprocessor: 2048}
}

// Dry returns a Device that runs nothing. An engine set up and stepped on it leaves its Plan, so the plan
// cannot differ from that card's launches. Only the grid adapts to the card: a plan shows what does not fit.
func Dry(card Properties) (*Device, error) {
	const plenty = math.MaxInt32
	card.Limits.Block = [3]int{plenty, plenty, plenty}
	card.Limits.ThreadsPerBlock = plenty
	card.Limits.MemoryBytes = math.MaxInt64
	return New(&dryDriver{card: card}, Options{Serial: true})
}

type dryDriver struct {
	card Properties
	next Address
}

func (r *dryDriver) Properties() Properties { return r.card }

func (r *dryDriver) Allocate(bytes int64) (Address, error) {
	r.next += Address(bytes)
	return r.next, nil
}

func (*dryDriver) Attach() error                         { return nil }
func (*dryDriver) Kernel(string) (Kernel, error)         { return dryKernel{}, nil }
func (*dryDriver) Constant(string, int) (Address, error) { return 0, nil }
func (*dryDriver) Free(Address) error                    { return nil }
func (*dryDriver) MapHost([]byte) (Address, error)       { return 0, nil }
func (*dryDriver) Write(Address, []byte) error           { return nil }
func (*dryDriver) Zero(Address, int64) error             { return nil }
func (*dryDriver) Read([]byte, Address) error            { return nil }
func (*dryDriver) PlanFFT(shape FFTShape) (FFT, error)   { return dryFFT(shape.Points), nil }
func (*dryDriver) Order(Stream, Stream) error            { return nil }
func (*dryDriver) Capture(func()) (Graph, error)         { panic("a serial Device captures nothing") }
func (*dryDriver) Wait() error                           { return nil }
func (*dryDriver) Close() error                          { return nil }

type dryKernel struct{}

func (dryKernel) Prepare(Shape) (int, int, int, error)      { return 0, 0, 0, nil }
func (dryKernel) Launch(Stream, Shape, int, []uint64) error { return nil }

type dryFFT [3]int

// WorkBytes allows one spectrum for each of cuFFT's two plans.
func (f dryFFT) WorkBytes() int64                     { return 2 * sizeBytes[complex64](f[0]*f[1]*(f[2]/2+1)) }
func (dryFFT) Forward(Stream, Address, Address) error { return nil }
func (dryFFT) Inverse(Stream, Address, Address) error { return nil }
