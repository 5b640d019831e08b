//go:build cuda

package cuda

// What gorgonia.org/cu lacks: error names, mapped and pinned host memory, large shared memory, and graphs from
// stream capture.

/*
#cgo LDFLAGS: -lcuda
#include <cuda.h>

static CUresult map_host(void *memory, size_t bytes, CUdeviceptr *address) {
	CUresult result = cuMemHostRegister(memory, bytes, CU_MEMHOSTREGISTER_DEVICEMAP);
	return result != CUDA_SUCCESS ? result : cuMemHostGetDevicePointer(address, memory, 0);
}

static CUresult begin_capture(CUstream stream) {
	return cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED);
}

static CUresult end_capture(CUstream stream, CUgraphExec *executable) {
	CUgraph graph;
	CUresult result = cuStreamEndCapture(stream, &graph);
	if (result != CUDA_SUCCESS) return result;
	result = cuGraphInstantiateWithFlags(executable, graph, CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY);
	cuGraphDestroy(graph);
	return result;
}
*/
import "C"

import (
	"errors"
	"reflect"
	"unsafe"

	"gorgonia.org/cu"

	"warpscope/gpu"
	"warpscope/gpu/device"
)

// fault names an error from cu, whose result type is an unexported integer.
func fault(call string, err error) error {
	if err == nil {
		return nil
	}
	if code := reflect.ValueOf(err); code.CanInt() {
		return check(call, C.CUresult(code.Int()))
	}
	return &gpu.Fault{Call: call, Detail: err.Error()}
}

func check(call string, result C.CUresult) error {
	if result == C.CUDA_SUCCESS {
		return nil
	}
	var name, text *C.char
	C.cuGetErrorName(result, &name)
	C.cuGetErrorString(result, &text)
	return &gpu.Fault{Call: call, CUDAError: C.GoString(name), Detail: C.GoString(text)}
}

func (d *driver) stream(stream device.Stream) C.CUstream {
	return C.CUstream(unsafe.Pointer(d.streams[stream].C()))
}

func (d *driver) MapHost(memory []byte) (device.Address, error) {
	var address C.CUdeviceptr
	result := C.map_host(unsafe.Pointer(&memory[0]), C.size_t(len(memory)), &address)
	if err := check("cuMemHostRegister", result); err != nil {
		return 0, err
	}
	d.mapped = append(d.mapped, memory)
	return device.Address(address), nil
}

// mostSharedMemory is what a block may have if its kernel asks first. Cards that allow no more than usual may give 0.
const mostSharedMemory = cu.DeviceAttribute(C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)

const (
	mostDynamicShared = C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
	sharedPercent     = C.CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT
)

func setAttribute(function cu.Function, attribute C.CUfunction_attribute, value int) error {
	handle := *(*C.CUfunction)(unsafe.Pointer(&function)) // its only field, which cu does not export
	return check("cuFuncSetAttribute", C.cuFuncSetAttribute(handle, attribute, C.int(value)))
}

func allocatePinned(bytes int) ([]byte, error) {
	var memory unsafe.Pointer
	if err := check("cuMemAllocHost", C.cuMemAllocHost(&memory, C.size_t(bytes))); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(memory), bytes), nil
}

func (d *driver) unmapHost() (err error) {
	for _, memory := range d.mapped {
		err = errors.Join(err, check("cuMemHostUnregister", C.cuMemHostUnregister(unsafe.Pointer(&memory[0]))))
	}
	return err
}

type graph struct {
	executable C.CUgraphExec
	stream     C.CUstream
}

func (d *driver) Capture(queue func()) (device.Graph, error) {
	main := d.stream(device.Main)
	if err := check("cuStreamBeginCapture", C.begin_capture(main)); err != nil {
		return nil, err
	}
	queue()
	var executable C.CUgraphExec
	if err := check("cuStreamEndCapture", C.end_capture(main, &executable)); err != nil {
		return nil, err
	}
	return graph{executable, main}, nil
}

func (g graph) Launch() error { return check("cuGraphLaunch", C.cuGraphLaunch(g.executable, g.stream)) }

func (g graph) Close() error { return check("cuGraphExecDestroy", C.cuGraphExecDestroy(g.executable)) }
