package emulator

import (
	"gonum.org/v1/gonum/dsp/fourier"

	"warpscope/gpu/device"
)

// fft stands in for cuFFT, by whole complex transforms in float64.
type fft struct {
	driver *driver
	device.FFTShape
}

func (d *driver) PlanFFT(shape device.FFTShape) (device.FFT, error) { return fft{d, shape}, nil }

func (fft) WorkBytes() int64 { return 0 }

func (f fft) Forward(_ device.Stream, mesh, spectrum device.Address) error {
	return f.driver.queue(func() error {
		rows := f.Points[0] * f.Points[1]
		depth := f.Points[2]
		values := make([]complex128, rows*depth)
		for i, charge := range view[float32](mesh, len(values)) {
			values[i] = complex(float64(charge), 0)
		}
		f.transform(values, (*fourier.CmplxFFT).Coefficients)
		half := depth/2 + 1
		out := view[complex64](spectrum, rows*half)
		for i := range out {
			out[i] = complex64(values[i/half*depth+i%half])
		}
		return nil
	})
}

func (f fft) Inverse(_ device.Stream, spectrum, mesh device.Address) error {
	return f.driver.queue(func() error {
		rows := f.Points[0] * f.Points[1]
		depth := f.Points[2]
		half := depth/2 + 1
		values := make([]complex128, rows*depth)
		for i, value := range view[complex64](spectrum, rows*half) {
			// A term and its missing conjugate sum to twice the real part.
			if z := i % half; z != 0 && 2*z != depth {
				value *= 2
			}
			values[i/half*depth+i%half] = complex128(value)
		}
		f.transform(values, (*fourier.CmplxFFT).Sequence)
		out := view[float32](mesh, len(values))
		for i := range out {
			out[i] = float32(real(values[i]))
		}
		return nil
	})
}

func (f fft) transform(values []complex128, along func(*fourier.CmplxFFT, []complex128, []complex128) []complex128) {
	stride := len(values)
	for axis, length := range f.Points {
		stride /= length
		if axis == 0 && f.ByPlane {
			continue
		}
		plan := fourier.NewCmplxFFT(length)
		line := make([]complex128, length)
		for i := range len(values) / length {
			first := i/stride*stride*length + i%stride
			for k := range line {
				line[k] = values[first+k*stride]
			}
			for k, value := range along(plan, line, line) {
				values[first+k*stride] = value
			}
		}
	}
}
