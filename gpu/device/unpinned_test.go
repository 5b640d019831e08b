package device

import (
	"testing"

	"warpscope/gpu"
)

// unpinned refuses host memory, as WSL's driver can.
type unpinned struct{ Driver }

func (unpinned) MapHost([]byte) (Address, error) {
	return 0, &gpu.Fault{Call: "cuMemHostRegister", CUDAError: "CUDA_ERROR_NOT_SUPPORTED"}
}

func TestTheStampsStayOnACardThatCannotMapHostMemory(t *testing.T) {
	pinned, err := Dry(Widest(gpu.LimitsOf([2]int{8, 6}, 1<<30)))
	if err != nil {
		t.Fatal(err)
	}
	defer pinned.Close()
	d, err := New(unpinned{pinned.driver}, Options{Serial: true})
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	d.Launch(Main, markKernel, 1, 1)
	extraBytes := d.usedBytes - pinned.usedBytes
	if err := d.Wait(); err != nil || extraBytes != int64(len(d.options.Recorder.Memory())) {
		t.Errorf("got %v, with %d bytes for the stamps", err, extraBytes)
	}
}
