package device

import (
	"math"

	"warpscope/gpu"
)

// Dry returns a Device that runs nothing. An engine set up and stepped on it leaves its Plan, so the plan
// cannot differ from the real launches. Only the grid adapts to the card: a plan shows what does not fit.
func Dry(limits gpu.Limits) (*Device, error) {
	const plenty = math.MaxInt32
	limits.Block = [3]int{plenty, plenty, plenty}
	limits.ThreadsPerBlock = plenty
	limits.MemoryBytes = math.MaxInt64
	return New(&dryDriver{limits: limits}, Options{Serial: true})
}

type dryDriver struct {
	limits gpu.Limits
	next   Address
}

func (r *dryDriver) Properties() Properties {
	return Properties{Limits: r.limits, Multiprocessors: 1, ThreadsPerMultiprocessor: 1}
}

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

func (dryKernel) Resources(int) (int, int, int, error)         { return 0, 0, 0, nil }
func (dryKernel) Launch(Stream, int, int, int, []uint64) error { return nil }

type dryFFT [3]int

// WorkBytes allows one spectrum for each of cuFFT's two plans.
func (f dryFFT) WorkBytes() int64                     { return 2 * sizeBytes[complex64](f[0]*f[1]*(f[2]/2+1)) }
func (dryFFT) Forward(Stream, Address, Address) error { return nil }
func (dryFFT) Inverse(Stream, Address, Address) error { return nil }
