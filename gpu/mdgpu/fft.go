package mdgpu

import (
	"cmp"
	"math"
	"slices"

	"warpscope/gpu/device"
)

// transforms says how much of a mesh's FFT is our own. It depends on the mesh alone, never on the card's limits,
// since cuFFT rounds differently.
type transforms int

const (
	ownNone  transforms = iota
	ownLines            // along x
	ownAll
)

// leastGroupLines fill a sector of memory.
const leastGroupLines = 4

func transformsOf(points [3]int) transforms {
	x, y, half := points[0], points[1], points[2]/2
	if radicesOf(x) == nil || (1+leastGroupLines)*x > fftSharedPoints {
		return ownNone
	}
	if points[2]%2 != 0 || radicesOf(y) == nil || radicesOf(half) == nil {
		return ownLines
	}
	passes := 2*(len(radicesOf(x))+len(radicesOf(y))+len(radicesOf(half))) + stageCount
	sharedPoints := x + y + half + max(y*rowPitch(half), x*fftLines)
	if passes > fftFusedPasses || half/2 >= fftRealTwiddles || sharedPoints > fftFusedPoints {
		return ownLines
	}
	return ownAll
}

// rowPitch is odd, so that a column crosses all banks of shared memory.
func rowPitch(half int) int { return (half + 1) | 1 }

// radicesOf factors a length into the fewest passes of kernels/fft.cuh, as even as may be and rising, or returns nil.
func radicesOf(length int) (best []int) {
	for _, radix := range []int{2, 3, 4, 5, 6, 7, 8, 9, 10, fftMaxRadix} {
		if length == radix {
			return []int{radix}
		}
		if length < radix || length%radix != 0 {
			continue
		}
		rest := radicesOf(length / radix)
		if rest == nil {
			return nil // some factor is too large a prime
		}
		radices := slices.Sorted(slices.Values(append(rest, radix)))
		if best == nil || cmp.Or(len(radices)-len(best), slices.Max(radices)-slices.Max(best)) < 0 {
			best = radices
		}
	}
	return best
}

func divisorOf(value int) fftDivisor { return fftDivisor{int32(value), math.MaxUint32 / uint32(value)} }

// sharedLines are some lines along one axis, as they lie in shared memory.
type sharedLines struct {
	count, length      int
	lineStride, stride int
}

func (l sharedLines) pass(radix, itemsPerLine int) fftPass {
	return fftPass{
		radix:      uint8(radix),
		items:      int32(l.count * itemsPerLine),
		across:     divisorOf(l.count),
		lineStride: int16(l.lineStride),
		stride:     int16(l.stride),
	}
}

// wayOut adds the lines' roots. It also returns the index of the frequency that the passes leave at each place.
func (l sharedLines) wayOut(radices []int, roots *[]float2) (passes []fftPass, order []int) {
	order = make([]int, l.length)
	span := l.length
	for _, radix := range radices {
		pass := l.pass(radix, l.length/radix)
		pass.gap = divisorOf(span / radix)
		pass.firstRoot = int32(len(*roots))
		*roots = append(*roots, rootsOf(radix, span/radix)...)
		passes = append(passes, pass)
		// A place's digits, the first pass's being the highest, are its frequency's in reverse.
		for place := range order {
			order[place] += place % span / (span / radix) * (l.length / span)
		}
		span /= radix
	}
	return passes, order
}

// rootsOf are fewer than the lines' length, in all their passes together.
func rootsOf(radix, gap int) (roots []float2) {
	for place := range gap {
		for k := 1; k < radix; k++ {
			sin, cos := math.Sincos(-2 * math.Pi * float64(place*k) / float64(radix*gap))
			roots = append(roots, float2{float32(cos), float32(sin)})
		}
	}
	return roots
}

func wayBack(out []fftPass) (back []fftPass) {
	for _, pass := range slices.Backward(out) {
		pass.isBack = 1
		back = append(back, pass)
	}
	return back
}

// setUpTransforms returns the order of the frequencies along each axis that is ours.
func setUpTransforms(d *device.Device, mesh *meshSetup, points [3]int, own transforms) (orders [3][]int) {
	var roots []float2
	var planesOut, linesOut []fftPass
	width := fftLines
	for (1+width)*points[0] > fftSharedPoints {
		width /= 2
	}
	alongX := sharedLines{count: width, length: points[0], lineStride: 1, stride: width}
	// The first pass reads device memory with many loads at once, and the last leaves registers for the influence.
	falling := radicesOf(points[0])
	slices.Reverse(falling)
	linesOut, orders[0] = alongX.wayOut(falling, &roots)
	lines := slices.Concat(linesOut, []fftPass{alongX.pass(fftInfluence, points[0])}, wayBack(linesOut))
	if last := len(linesOut) - 1; last > 0 && falling[last] <= fftSmallRadix {
		lines[last].joinsInfluence = 1
	}

	var tables fftTables
	if own == ownAll {
		half := points[2] / 2
		alongY := sharedLines{count: half + 1, length: points[1], lineStride: 1, stride: rowPitch(half)}
		alongZ := sharedLines{count: points[1], length: half, lineStride: rowPitch(half), stride: 1}
		var columns, rows []fftPass
		columns, orders[1] = alongY.wayOut(radicesOf(points[1]), &roots)
		rows, orders[2] = alongZ.wayOut(radicesOf(half), &roots)
		rows[0].isAlongLine = 1
		rows[0].across = rows[0].gap
		orders[2] = append(orders[2], half)
		planesOut = slices.Concat(rows, []fftPass{alongZ.pass(fftReal, half/2+1)}, columns)
		copy(tables.realTwiddles[:], realTwiddles(orders[2]))
		mesh.queueCounts = device.Allocate[uint32](d, 2)
	}

	var passes []fftPass
	for stage, own := range [stageCount][]fftPass{planesOut, lines, wayBack(planesOut)} {
		passes = append(passes, own...)
		mesh.stageStarts[stage+1] = int32(len(passes))
	}
	copy(tables.passes[:], passes)
	mesh.tables = device.Upload(d, []fftTables{tables})
	mesh.roots = device.Upload(d, roots)
	mesh.rootCount = int32(len(roots))
	mesh.groupLines = int32(width)
	mesh.lineGroups = int32(roundUp(waveCount(points)/points[0], width) / width)
	return orders
}

func realTwiddles(order []int) []realTwiddle {
	half := len(order) - 1
	twiddles := make([]realTwiddle, half/2+1)
	for k := range twiddles {
		sin, cos := math.Sincos(math.Pi * float64(k) / float64(half))
		twiddles[k] = realTwiddle{
			own:       int32(slices.Index(order, k)),
			opposite:  int32(slices.Index(order, half-k)),
			real:      float32(-sin),
			imaginary: float32(-cos),
		}
	}
	return twiddles
}
