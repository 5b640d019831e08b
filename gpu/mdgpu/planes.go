package mdgpu

import (
	"slices"

	"warpscope/gpu/device"
)

const pointBytes = 8

// planeTile is the part of a plane that one block holds in shared memory, with the passes of its way out.
type planeTile struct {
	rows, columns int
	passes        []fftPass
}

func wholePlane(points [3]int) planeTile { return planeTile{rows: points[1], columns: points[2]/2 + 1} }

// pitch is odd, so that a column crosses all banks of shared memory.
func (t *planeTile) pitch() int { return t.columns | 1 }

func (t *planeTile) points() int { return t.rows * t.pitch() }

// addRows adds the passes along z, and returns the index of the frequency that they leave in each column.
func (t *planeTile) addRows(largestRadix int, roots *[]float2) []int {
	half := t.columns - 1
	alongZ := sharedLines{count: t.rows, length: half, lineStride: t.pitch(), stride: 1}
	passes, order := alongZ.wayOut(radicesOf(half, largestRadix), roots)
	t.passes = slices.Concat(t.passes, passes, []fftPass{alongZ.pass(fftReal, half/2+1)})
	return append(order, half)
}

// addColumns does the same along y.
func (t *planeTile) addColumns(largestRadix int, roots *[]float2) []int {
	alongY := sharedLines{count: t.columns, length: t.rows, lineStride: 1, stride: t.pitch()}
	passes, order := alongY.wayOut(radicesOf(t.rows, largestRadix), roots)
	t.passes = append(t.passes, passes...)
	return order
}

// mostRoots bounds those of all three axes.
func mostRoots(points [3]int) int { return points[0] + points[1] + points[2]/2 }

// canSweep says whether the smallest tiles of kernels/md_planes.cu fit on every card.
func canSweep(points [3]int) bool {
	row := planeTile{rows: 1, columns: wholePlane(points).columns}
	columns := planeTile{rows: points[1], columns: leastGroupLines}
	return mostRoots(points)+max(row.points(), columns.points()) <= fftSharedPoints
}

// tilesOf gives a tile for each sweep. A whole plane must leave half of the shared memory, which is also the pairs'
// cache: without that a step took 5% longer, on an H100.
func tilesOf(points [3]int, sharedBytes int) []planeTile {
	whole := wholePlane(points)
	room := fftSharedPoints - mostRoots(points)
	if whole.points() <= max(room, sharedBytes/2/pointBytes-mostRoots(points)) {
		return []planeTile{whole}
	}
	mostColumns := room/whole.rows - 1 // the pitch may add one
	across := ceilDivide(whole.columns, mostColumns)
	return []planeTile{
		{rows: room / whole.pitch(), columns: whole.columns},
		{rows: whole.rows, columns: ceilDivide(whole.columns, across)},
	}
}

// setUpSweeps returns the order of the frequencies along y and z.
func setUpSweeps(d *device.Device, mesh *meshSetup, points [3]int, roots *[]float2) (yOrder, zOrder []int) {
	tiles := tilesOf(points, d.Properties().Limits.SharedBytes)
	zOrder = tiles[0].addRows(fftPlaneRadix, roots)
	yOrder = tiles[len(tiles)-1].addColumns(fftPlaneRadix, roots)
	for i, tile := range tiles {
		across := ceilDivide(wholePlane(points).columns, tile.columns)
		mesh.sweeps[i] = fftSweep{
			passes:      device.Upload(d, tile.passes),
			passCount:   int32(len(tile.passes)),
			tiles:       int32(across * ceilDivide(points[0]*points[1], tile.rows)),
			tileRows:    int32(tile.rows),
			pitch:       int32(tile.pitch()),
			tileColumns: divisorOf(tile.columns),
			tilesAcross: divisorOf(across),
		}
	}
	mesh.sweepCount = int32(len(tiles))
	mesh.realTwiddles = device.Upload(d, realTwiddles(zOrder))
	return yOrder, zOrder
}

// sweepPlanes launches one sweep of one way.
func (e *Engine) sweepPlanes(stream device.Stream, kernel string, index int32) {
	mesh := &e.setup.mesh
	sweep := &mesh.sweeps[index]
	points := int(mesh.rootCount + sweep.tileRows*sweep.pitch)
	residents := transformsBesidePairs
	if points > fftSharedPoints {
		residents = 1
	}
	shape := e.besidePairs(int(sweep.tiles), sweepThreads, residents)
	shape.SharedBytes = points * pointBytes
	e.device.LaunchShaped(stream, kernel, shape, uint64(index))
}
