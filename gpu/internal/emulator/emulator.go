// Package emulator is a device.Driver for tests that runs the real kernel sources on the CPU, so that the
// GPU engines are tested where there is no card. It checks logic, barriers and independence of block order.
// It says nothing of speed, of races between warps or streams, or of a card's last bits.
package emulator

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int launch(void *run_grid, void *kernel, int blocks, int rows, int threads, const uint64_t *arguments) {
	return ((int (*)(void *, int, int, int, const uint64_t *))run_grid)(kernel, blocks, rows, threads, arguments);
}

static void *pointer(uint64_t address) { return (void *)address; }
*/
import "C"

import (
	"errors"
	"os"
	"unsafe"

	"warpscope/gpu"
	"warpscope/gpu/device"
)

type driver struct {
	library   unsafe.Pointer
	capturing *graph
}

// Open returns a Device with its own copy of the kernels' constants. It needs g++ and an x86-64 CPU.
func Open(options device.Options) (*device.Device, error) {
	code, err := library()
	if err != nil {
		return nil, err
	}
	// The loader shares a library between all who open one path.
	private, err := os.CreateTemp("", "warpscope-kernels-*.so")
	if err != nil {
		return nil, err
	}
	_, err = private.Write(code)
	path := C.CString(private.Name())
	defer C.free(unsafe.Pointer(path))
	d := &driver{library: C.dlopen(path, C.RTLD_NOW)}
	if err := errors.Join(err, private.Close(), os.Remove(private.Name())); err != nil {
		return nil, err
	}
	if d.library == nil {
		return nil, errors.New("the emulated kernels did not load")
	}
	return device.New(d, options)
}

func (*driver) Properties() device.Properties {
	const memoryBytes = 4 << 30
	limits := gpu.LimitsOf([2]int{9, 0}, memoryBytes)
	return device.Properties{Limits: limits, Multiprocessors: 1, ThreadsPerMultiprocessor: 2048}
}

func (d *driver) symbol(name string) (unsafe.Pointer, error) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	if address := C.dlsym(d.library, text); address != nil {
		return address, nil
	}
	return nil, &gpu.Fault{Call: "dlsym", Detail: name + " is not among the kernels"}
}

func (d *driver) Constant(name string, _ int) (device.Address, error) {
	address, err := d.symbol(name)
	return device.Address(uintptr(address)), err
}

func (*driver) Allocate(bytes int64) (device.Address, error) {
	return device.Address(uintptr(C.calloc(C.size_t(bytes), 1))), nil
}

func (*driver) Free(address device.Address) error {
	C.free(C.pointer(C.uint64_t(address)))
	return nil
}

func (*driver) MapHost(memory []byte) (device.Address, error) {
	return device.Address(uintptr(unsafe.Pointer(&memory[0]))), nil
}

func view[T any](address device.Address, count int) []T {
	return unsafe.Slice((*T)(C.pointer(C.uint64_t(address))), count)
}

// Write and Read go through C, so that cgo checks their memory as it does for the real driver.
func (*driver) Write(to device.Address, data []byte) error {
	host := unsafe.Pointer(&data[0])
	C.memcpy(C.pointer(C.uint64_t(to)), host, C.size_t(len(data)))
	return nil
}

func (*driver) Zero(to device.Address, bytes int64) error {
	clear(view[byte](to, int(bytes)))
	return nil
}

func (*driver) Read(data []byte, from device.Address) error {
	host := unsafe.Pointer(&data[0])
	C.memcpy(host, C.pointer(C.uint64_t(from)), C.size_t(len(data)))
	return nil
}

// Work runs in the order in which it is queued, which satisfies any ordering of streams.
func (*driver) Order(_, _ device.Stream) error { return nil }
func (*driver) Wait() error                    { return nil }

func (*driver) Attach() error { return nil }

func (d *driver) Close() error {
	C.dlclose(d.library)
	return nil
}

type kernel struct {
	driver         *driver
	runGrid, entry unsafe.Pointer
}

func (d *driver) Kernel(name string) (device.Kernel, error) {
	runGrid, err := d.symbol("run_grid")
	if err != nil {
		return nil, err
	}
	entry, err := d.symbol(name)
	return kernel{d, runGrid, entry}, err
}

func (kernel) Prepare(device.Shape) (int, int, int, error) { return 0, 0, 0, nil }

func (k kernel) Launch(_ device.Stream, shape device.Shape, members int, arguments []uint64) error {
	var padded [8]uint64
	copy(padded[:], arguments)
	return k.driver.queue(func() error {
		first := (*C.uint64_t)(&padded[0])
		if C.launch(k.runGrid, k.entry, C.int(shape.Blocks), C.int(members), C.int(shape.Threads), first) == 0 {
			return &gpu.Fault{Call: "launch", Detail: "threads wait at a barrier or shuffle that others never reach"}
		}
		return nil
	})
}

type graph []func() error

func (d *driver) queue(work func() error) error {
	if d.capturing == nil {
		return work()
	}
	*d.capturing = append(*d.capturing, work)
	return nil
}

func (d *driver) Capture(queue func()) (device.Graph, error) {
	var captured graph
	d.capturing = &captured
	queue()
	d.capturing = nil
	return captured, nil
}

func (g graph) Launch() error {
	for _, work := range g {
		if err := work(); err != nil {
			return err
		}
	}
	return nil
}

func (graph) Close() error { return nil }
