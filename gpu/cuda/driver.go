//go:build cuda

package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"time"
	"unsafe"

	"gorgonia.org/cu"

	"warpscope/gpu"
	"warpscope/gpu/device"
	"warpscope/kernels"
)

const (
	landingBytes = 1 << 20
	pollTime     = 200 * time.Microsecond
)

type driver struct {
	card       cu.Device
	context    cu.CUContext
	module     cu.Module
	properties device.Properties
	capability [2]int
	streams    [device.StreamCount]cu.Stream
	events     [device.StreamCount]cu.Event
	mapped     [][]byte
	transforms []*fft
	landing    []byte // pinned, for short reads
}

// Open loads the kernels on the first visible card. The calling goroutine stays locked to its thread,
// and must make every call, until the Device is closed. Unless spinWait is set, waiting sleeps.
func Open(options device.Options, spinWait bool) (*device.Device, error) {
	runtime.LockOSThread()
	d := &driver{}
	if err := d.start(spinWait); err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	return device.New(d, options)
}

func (d *driver) start(spinWait bool) (err error) {
	d.card, err = cu.GetDevice(0)
	if err != nil {
		return fault("cuDeviceGet", err)
	}
	waiting := cu.SchedBlockingSync
	if spinWait {
		waiting = cu.SchedSpin
	}
	if err := d.card.SetPrimaryCtxFlags(waiting); err != nil {
		return fault("cuDevicePrimaryCtxSetFlags", err)
	}
	d.context, err = d.card.RetainPrimaryCtx()
	if err != nil {
		return fault("cuDevicePrimaryCtxRetain", err)
	}
	if err := cu.SetCurrentContext(d.context); err != nil {
		return fault("cuCtxSetCurrent", err)
	}
	d.module, err = cu.LoadData(kernels.Fatbin)
	if err != nil {
		return fault("cuModuleLoadData", err)
	}
	if err := d.readProperties(); err != nil {
		return err
	}
	if d.landing, err = allocatePinned(landingBytes); err != nil {
		return err
	}
	return d.makeStreams()
}

func (d *driver) readProperties() error {
	limits := &d.properties.Limits
	for attribute, value := range map[cu.DeviceAttribute]*int{
		cu.MaxGridDimX:                 &limits.Grid[0],
		cu.MaxGridDimY:                 &limits.Grid[1],
		cu.MaxGridDimZ:                 &limits.Grid[2],
		cu.MaxBlockDimX:                &limits.Block[0],
		cu.MaxBlockDimY:                &limits.Block[1],
		cu.MaxBlockDimZ:                &limits.Block[2],
		cu.MaxThreadsPerBlock:          &limits.ThreadsPerBlock,
		mostSharedMemory:               &limits.SharedBytes,
		cu.MaxRegistersPerBlock:        &limits.RegistersPerBlock,
		cu.ComputeCapabilityMajor:      &d.capability[0],
		cu.ComputeCapabilityMinor:      &d.capability[1],
		cu.MultiprocessorCount:         &d.properties.Multiprocessors,
		cu.MaxThreadsPerMultiprocessor: &d.properties.ThreadsPerMultiprocessor,
	} {
		var err error
		*value, err = d.card.Attribute(attribute)
		if err != nil {
			return fault("cuDeviceGetAttribute", err)
		}
	}
	limits.SharedBytes = max(limits.SharedBytes, usualSharedBytes)
	var err error
	limits.MemoryBytes, _, err = cu.MemInfo()
	return fault("cuMemGetInfo", err)
}

func (d *driver) makeStreams() error {
	least, greatest, err := cu.StreamPriorityRange()
	if err != nil {
		return fault("cuCtxGetStreamPriorityRange", err)
	}
	for stream := range device.StreamCount {
		priority := greatest
		if stream == device.Pairs {
			priority = least
		}
		d.streams[stream], err = cu.MakeStreamWithPriority(priority, cu.NonBlocking)
		if err != nil {
			return fault("cuStreamCreateWithPriority", err)
		}
		d.events[stream], err = cu.MakeEvent(cu.DisableTiming)
		if err != nil {
			return fault("cuEventCreate", err)
		}
	}
	return nil
}

func (d *driver) Properties() device.Properties { return d.properties }

// Attach leaves the goroutine locked to its thread, which has the context.
func (d *driver) Attach() error {
	runtime.LockOSThread()
	return fault("cuCtxSetCurrent", cu.SetCurrentContext(d.context))
}

func (d *driver) Constant(name string, bytes int) (device.Address, error) {
	address, size, err := d.module.Global(name)
	if err == nil && size != int64(bytes) {
		return 0, &gpu.Fault{Call: "cuModuleGetGlobal", Detail: fmt.Sprintf(
			"%s has %d bytes in the kernels and %d in the worker; rebuild both with make build", name, size, bytes)}
	}
	return device.Address(address), fault("cuModuleGetGlobal", err)
}

func (d *driver) Allocate(bytes int64) (device.Address, error) {
	address, err := cu.MemAlloc(bytes)
	if err != nil {
		return 0, fault("cuMemAlloc", err)
	}
	return device.Address(address), d.Zero(device.Address(address), bytes)
}

func (d *driver) Free(address device.Address) error {
	return fault("cuMemFree", cu.MemFree(cu.DevicePtr(address)))
}

// Write's data is pageable, so the driver has taken its copy by the time the call returns.
func (d *driver) Write(to device.Address, data []byte) error {
	return fault("cuMemcpyHtoDAsync",
		cu.MemcpyHtoDAsync(cu.DevicePtr(to), unsafe.Pointer(&data[0]), int64(len(data)), d.streams[device.Main]))
}

func (d *driver) Zero(to device.Address, bytes int64) error {
	return fault("cuMemsetD8Async", cu.MemsetD8Async(cu.DevicePtr(to), 0, bytes, d.streams[device.Main]))
}

// Read takes short data through pinned memory, so that the waiting is Wait's. Into pageable memory, the driver's call
// returns only when the copy is complete.
func (d *driver) Read(data []byte, from device.Address) error {
	if len(data) > len(d.landing) {
		return d.copyToHost(data, from)
	}
	if err := d.copyToHost(d.landing[:len(data)], from); err != nil {
		return err
	}
	err := d.Wait()
	copy(data, d.landing)
	return err
}

func (d *driver) copyToHost(data []byte, from device.Address) error {
	return fault("cuMemcpyDtoHAsync",
		cu.MemcpyDtoHAsync(unsafe.Pointer(&data[0]), cu.DevicePtr(from), int64(len(data)), d.streams[device.Main]))
}

func (d *driver) Order(stream, after device.Stream) error {
	if err := d.events[after].Record(d.streams[after]); err != nil {
		return fault("cuEventRecord", err)
	}
	return fault("cuStreamWaitEvent", d.streams[stream].Wait(d.events[after], 0))
}

// Wait polls for a moment before it sleeps, since waking takes longer than a short copy.
func (d *driver) Wait() error {
	for start := time.Now(); time.Since(start) < pollTime; {
		if err := d.streams[device.Main].Query(); !errors.Is(err, cu.NotReady) {
			return fault("cuStreamQuery", err)
		}
	}
	return fault("cuStreamSynchronize", d.streams[device.Main].Synchronize())
}

func (d *driver) Close() error {
	defer runtime.UnlockOSThread()
	failures := []error{d.Wait(), d.unmapHost(), cu.MemFreeHost(unsafe.Pointer(&d.landing[0]))}
	for _, transform := range d.transforms {
		failures = append(failures, transform.close())
	}
	for stream := range d.streams {
		failures = append(failures, d.streams[stream].Destroy(), cu.DestroyEvent(&d.events[stream]))
	}
	// The context is left to the process's end: making it again would cost the next engine 0.3 s.
	return errors.Join(append(failures, d.module.Unload())...)
}
