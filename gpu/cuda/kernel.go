//go:build cuda

package cuda

import (
	"unsafe"

	"gorgonia.org/cu"

	"warpscope/gpu/device"
)

// usualSharedBytes is what a block may have without asking first.
const usualSharedBytes = 48 << 10

type kernel struct {
	driver   *driver
	function cu.Function
}

func (d *driver) Kernel(name string) (device.Kernel, error) {
	function, err := d.module.Function(name)
	return kernel{d, function}, fault("cuModuleGetFunction of "+name, err)
}

func (k kernel) Prepare(shape device.Shape) (registers, sharedBytes, residentBlocks int, err error) {
	registers, err = k.function.Attribute(cu.NumRegs)
	if err != nil {
		return 0, 0, 0, fault("cuFuncGetAttribute", err)
	}
	sharedBytes, err = k.function.Attribute(cu.SharedSizeBytes)
	if err != nil {
		return 0, 0, 0, fault("cuFuncGetAttribute", err)
	}
	if err := k.divideShared(shape, sharedBytes); err != nil {
		return 0, 0, 0, err
	}
	residentBlocks, err = k.function.MaxActiveBlocksPerMultiProcessor(shape.Threads, int64(shape.SharedBytes))
	return registers, sharedBytes, residentBlocks, fault("cuOccupancyMaxActiveBlocksPerMultiprocessor", err)
}

func (k kernel) divideShared(shape device.Shape, declaredBytes int) error {
	mostBytes := k.driver.properties.Limits.SharedBytes
	if mostBytes == usualSharedBytes { // before Volta the division is fixed
		return nil
	}
	if shape.SparesCache {
		if err := setAttribute(k.function, sharedPercent, 50); err != nil {
			return err
		}
	}
	if declaredBytes+shape.SharedBytes <= usualSharedBytes {
		return nil
	}
	return setAttribute(k.function, mostDynamicShared, mostBytes-declaredBytes)
}

func (k kernel) Launch(stream device.Stream, shape device.Shape, members int, arguments []uint64) error {
	pointers := make([]unsafe.Pointer, len(arguments))
	for i := range arguments {
		pointers[i] = unsafe.Pointer(&arguments[i])
	}
	queue := k.driver.streams[stream]
	err := k.function.Launch(shape.Blocks, members, 1, shape.Threads, 1, 1, shape.SharedBytes, queue, pointers)
	return fault("cuLaunchKernel", err)
}
