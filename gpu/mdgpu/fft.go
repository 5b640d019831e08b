package mdgpu

import (
	"cmp"
	"math"
	"slices"

	"warpscope/gpu/device"
)

// transforms says how much of a mesh's FFT is our own. It depends on the job alone, never on the card's limits,
// since each kind rounds differently.
type transforms int

const (
	ownNone   transforms = iota
	ownLines             // along x
	ownSweeps            // all, in a kernel for each stage
	ownFused             // all, in one
)

// leastGroupLines fill a sector of memory.
const leastGroupLines = 4

// mostFusedAtoms is about where the pairs outlast three launches, which then hide beside them. On an H100 one kernel
// was 3% faster at 71,000 atoms, and 3% slower at 92,000.
const mostFusedAtoms = 80_000

func transformsOf(points [3]int, atoms int) transforms {
	x, y, half := points[0], points[1], points[2]/2
	xPasses := len(radicesOf(x, fftMaxRadix))
	yPasses := len(radicesOf(y, fftMaxRadix))
	zPasses := len(radicesOf(half, fftMaxRadix))
	if xPasses == 0 || (1+leastGroupLines)*x > fftSharedPoints {
		return ownNone
	}
	if points[2]%2 != 0 || yPasses == 0 || zPasses == 0 {
		return ownLines
	}
	passes := 2*(xPasses+yPasses+zPasses) + stageCount
	plane := wholePlane(points)
	sharedPoints := mostRoots(points) + max(plane.points(), x*fftLines)
	fits := passes <= fftFusedPasses && half/2 < fftRealTwiddles && sharedPoints <= fftFusedPoints
	switch {
	case fits && atoms <= mostFusedAtoms:
		return ownFused
	case canSweep(points):
		return ownSweeps
	}
	return ownLines
}

// radicesOf factors a length into the fewest passes of kernels/fft.cuh, as even as may be and rising, or returns nil.
func radicesOf(length, largest int) (best []int) {
	for _, radix := range []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16} {
		if radix > largest {
			break
		}
		if length == radix {
			return []int{radix}
		}
		if length < radix || length%radix != 0 {
			continue
		}
		rest := radicesOf(length/radix, largest)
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
	falling := radicesOf(points[0], fftMaxRadix)
	slices.Reverse(falling)
	linesOut, orders[0] = alongX.wayOut(falling, &roots)
	lines := slices.Concat(linesOut, []fftPass{alongX.pass(fftInfluence, points[0])}, wayBack(linesOut))
	if last := len(linesOut) - 1; last > 0 && falling[last] <= fftSmallRadix {
		lines[last].joinsInfluence = 1
	}

	mesh.lineRootCount = int32(len(roots))
	var tables fftTables
	if own == ownSweeps {
		orders[1], orders[2] = setUpSweeps(d, mesh, points, &roots)
	}
	if own == ownFused {
		plane := wholePlane(points)
		orders[2] = plane.addRows(fftMaxRadix, &roots)
		orders[1] = plane.addColumns(fftMaxRadix, &roots)
		planesOut = plane.passes
		planesOut[0].isAlongLine = 1
		planesOut[0].across = planesOut[0].gap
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
	mesh.lineGroups = int32(ceilDivide(waveCount(points)/points[0], width))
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
