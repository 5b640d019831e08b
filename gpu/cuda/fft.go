//go:build cuda

package cuda

// cuFFT is loaded when a mesh first needs it, since its soname differs between toolkits and a job with
// no mesh should run without it.

/*
#cgo LDFLAGS: -ldl
#include <cuda.h>
#include <dlfcn.h>
#include <stdlib.h>

enum { REAL_TO_COMPLEX = 0x2a, COMPLEX_TO_REAL = 0x2c };

static int fft_plan(void *library, int *plan, int rank, int *points, int batch, int kind, size_t *work_bytes) {
	int (*make)(int *, int, int *, int *, int, int, int *, int, int, int, int) = dlsym(library, "cufftPlanMany");
	int (*size)(int, size_t *) = dlsym(library, "cufftGetSize");
	int result = make(plan, rank, points, NULL, 1, 0, NULL, 1, 0, kind, batch);
	return result ? result : size(*plan, work_bytes);
}

static int fft_run(void *library, int plan, int kind, CUstream stream, CUdeviceptr from, CUdeviceptr to) {
	int (*set_stream)(int, CUstream) = dlsym(library, "cufftSetStream");
	const char *name = kind == REAL_TO_COMPLEX ? "cufftExecR2C" : "cufftExecC2R";
	int (*run)(int, CUdeviceptr, CUdeviceptr) = dlsym(library, name);
	int result = set_stream(plan, stream);
	return result ? result : run(plan, from, to);
}

static int fft_destroy(void *library, int plan) {
	int (*destroy)(int) = dlsym(library, "cufftDestroy");
	return destroy(plan);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"gorgonia.org/cu"

	"warpscope/gpu"
	"warpscope/gpu/device"
)

type fft struct {
	driver           *driver
	library          unsafe.Pointer
	forward, inverse C.int
	workBytes        int64
}

func (d *driver) loadFFTLibrary() (unsafe.Pointer, error) {
	for _, candidate := range gpu.FFTLibraries(d.capability, gpu.CUDAVersion(cu.Version())) {
		path := C.CString(candidate)
		library := C.dlopen(path, C.RTLD_NOW)
		C.free(unsafe.Pointer(path))
		if library != nil {
			return library, nil
		}
	}
	return nil, &gpu.Fault{Call: "dlopen", Detail: gpu.FFTMissing}
}

func (d *driver) PlanFFT(shape device.FFTShape) (device.FFT, error) {
	library, err := d.loadFFTLibrary()
	if err != nil {
		return nil, err
	}
	f := &fft{driver: d, library: library}
	f.forward, err = f.plan(shape, C.REAL_TO_COMPLEX)
	if err != nil {
		return nil, err
	}
	f.inverse, err = f.plan(shape, C.COMPLEX_TO_REAL)
	if err != nil {
		return nil, err
	}
	d.transforms = append(d.transforms, f)
	return f, nil
}

func (f *fft) plan(shape device.FFTShape, kind C.int) (C.int, error) {
	var plan C.int
	var workBytes C.size_t
	points := []C.int{C.int(shape.Points[0]), C.int(shape.Points[1]), C.int(shape.Points[2])}
	batch := C.int(1)
	if shape.ByPlane {
		batch, points = points[0], points[1:]
	}
	result := C.fft_plan(f.library, &plan, C.int(len(points)), &points[0], batch, kind, &workBytes)
	f.workBytes += int64(workBytes)
	return plan, checkFFT("cufftPlanMany", result)
}

func (f *fft) WorkBytes() int64 { return f.workBytes }

func (f *fft) Forward(stream device.Stream, mesh, spectrum device.Address) error {
	return checkFFT("cufftExecR2C", f.run(f.forward, C.REAL_TO_COMPLEX, stream, mesh, spectrum))
}

func (f *fft) Inverse(stream device.Stream, spectrum, mesh device.Address) error {
	return checkFFT("cufftExecC2R", f.run(f.inverse, C.COMPLEX_TO_REAL, stream, spectrum, mesh))
}

func (f *fft) run(plan, kind C.int, stream device.Stream, from, to device.Address) C.int {
	return C.fft_run(f.library, plan, kind, f.driver.stream(stream), C.CUdeviceptr(from), C.CUdeviceptr(to))
}

func (f *fft) close() error {
	return errors.Join(
		checkFFT("cufftDestroy", C.fft_destroy(f.library, f.forward)),
		checkFFT("cufftDestroy", C.fft_destroy(f.library, f.inverse)))
}

func checkFFT(call string, result C.int) error {
	const allocationFailed = 2
	switch result {
	case 0:
		return nil
	case allocationFailed:
		return &gpu.Fault{
			Call:      call,
			CUDAError: "CUDA_ERROR_OUT_OF_MEMORY",
			Detail:    "cuFFT could not allocate its work area",
		}
	}
	return &gpu.Fault{Call: call, Detail: fmt.Sprintf("cuFFT error %d", result)}
}
