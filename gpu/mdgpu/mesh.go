package mdgpu

import (
	"math"
	"strconv"

	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

func waveCount(points [3]int) int { return points[0] * points[1] * (points[2]/2 + 1) }

func (e *Engine) setUpMesh() {
	if !e.job.Forces.HasMesh() {
		return
	}
	d := e.device
	settings := &e.job.Forces.Mesh
	waves := waveCount(settings.Points)
	mesh := meshSetup{
		quantaPerE: meshQuantaPerE(e.job),
		dampingNM2: float32(math.Pi * math.Pi / (settings.BetaPerNM * settings.BetaPerNM)),
		charges:    device.Allocate[float32](d, 2*waves),
		spectrum:   device.Allocate[float2](d, waves),
	}
	e.transforms = transformsOf(settings.Points, len(e.job.System.Atoms))
	if e.transforms == ownSweeps {
		mesh.potential = device.Array[float32](mesh.spectrum)
		mesh.potentialDepth = int32(settings.Points[2] + 2)
	} else {
		mesh.potential = device.Allocate[float32](d, 2*waves)
		mesh.potentialDepth = int32(settings.Points[2])
	}
	var orders [3][]int
	if e.transforms != ownNone {
		orders = setUpTransforms(d, &mesh, settings.Points, e.transforms)
	}
	if e.transforms == ownNone || e.transforms == ownLines {
		e.cuFFT = d.PlanFFT(device.FFTShape{Points: settings.Points, ByPlane: e.transforms == ownLines})
	}
	origin := mdmath.MeshOrigin(e.job)
	for axis, moduli := range mdmath.SplineModuli(settings) {
		modes := make([]fourierMode, len(moduli))
		for i, modulus := range moduli {
			if axis == 2 {
				modulus /= e.job.Forces.CellStretch() // the kernels divide by the box's volume, for the cell's
			}
			modes[i] = fourierMode{float32(mdmath.Frequency(i, len(moduli))), float32(modulus)}
		}
		if orders[axis] != nil {
			modes = mapped(orders[axis], func(i *int) fourierMode { return modes[*i] })
		}
		mesh.modes[axis] = device.Upload(d, modes)
		mesh.points[axis] = int32(len(moduli))
		mesh.origin[axis] = uint32(int64(math.Round(math.Ldexp(origin[axis], 32))))
	}
	e.setup.mesh = mesh
	nyquist := mdmath.NewNyquistWaves(e.job)
	e.setup.nyquist = nyquistSetup{narrow(nyquist.Frequencies), int32(nyquist.HalfAxis), narrow(nyquist.Lopsided)}
}

// computeMesh also says when the pairs may start, which changes the speed but no bit.
func (e *Engine) computeMesh(w work, suffix string) {
	e.passPerturbed(passNone, passBlended, w)
	e.spread(device.Mesh)
	// Started at once, the pairs would fill the card and keep the one kernel out. Held back, they fill the room
	// that those leave: 11% on DHFR, on an H200. A search takes so long that it needs the head start.
	if w&stepList == 0 && e.transforms == ownFused {
		e.device.Follow(device.Pairs, device.Mesh)
	}
	rule := ""
	if e.setup.nyquist != (nyquistSetup{}) {
		rule = "_nyquist"
	}
	e.convolve(device.Mesh, rule+suffix)
	e.gather(device.Mesh, e.slowWeight(w))
	e.finishPerturbedMesh(w, rule+suffix, rule)
}

// The blocks of each kernel on a multiprocessor, which make 512 threads. With fewer a fine mesh outlasts the pairs,
// and with more the pairs lack room.
const (
	spreadBesidePairs     = 4
	transformsBesidePairs = 2
	gatherBesidePairs     = 4
)

// besidePairs shapes a launch for a mesh that has a kernel for each stage. Those wait on memory and the pairs on
// arithmetic, so sharing each multiprocessor beats taking turns: by 7% of a step at 707,000 atoms, on an H100.
func (e *Engine) besidePairs(items, threads, residents int) device.Shape {
	blocks := e.device.Blocks(min(items, e.cardful(residents)), 1)
	return device.Shape{Blocks: blocks, Threads: threads, SparesCache: true}
}

// cardful is the blocks that put so many on each multiprocessor, with those of the ensemble's other members.
func (e *Engine) cardful(residents int) int {
	card := e.device.Properties()
	return max(1, card.Multiprocessors*residents/max(card.Members, 1))
}

func (e *Engine) spread(stream device.Stream) {
	kernel := "mesh_spread" + strconv.Itoa(e.job.Forces.Mesh.Order)
	blocks := ceilDivide(e.slotCount, warpLanes)
	if e.transforms == ownFused {
		e.over(stream, kernel, blocks*spreadThreads, spreadThreads)
	} else {
		e.device.LaunchShaped(stream, kernel, e.besidePairs(blocks, spreadThreads, spreadBesidePairs))
	}
}

func (e *Engine) convolve(stream device.Stream, suffix string) {
	mesh := &e.setup.mesh
	switch e.transforms {
	case ownFused:
		e.over(stream, "mesh_convolve"+suffix, e.convolveBlocks()*e.convolveThreads(), e.convolveThreads())
	case ownSweeps:
		for sweep := range mesh.sweepCount {
			e.sweepPlanes(stream, "mesh_planes_out", sweep)
		}
		e.solve(stream, suffix)
		for sweep := range mesh.sweepCount {
			e.sweepPlanes(stream, "mesh_planes_back", mesh.sweepCount-1-sweep)
		}
	case ownLines, ownNone:
		e.device.Call(stream, "fft_forward", func(stream device.Stream) error {
			return e.cuFFT.Forward(stream, device.Address(mesh.charges), device.Address(mesh.spectrum))
		})
		e.solve(stream, suffix)
		e.device.Call(stream, "fft_inverse", func(stream device.Stream) error {
			return e.cuFFT.Inverse(stream, device.Address(mesh.spectrum), device.Address(mesh.potential))
		})
	}
}

func (e *Engine) solve(stream device.Stream, suffix string) {
	if e.transforms == ownNone {
		e.over(stream, "mesh_solve"+suffix, waveCount(e.job.Forces.Mesh.Points), solveThreads)
		return
	}
	shape := e.besidePairs(int(e.setup.mesh.lineGroups), sweepThreads, transformsBesidePairs)
	e.device.LaunchShaped(stream, "mesh_solve_lines"+suffix, shape)
}

// convolveBlocks allows for the room that blocks hold while they wait for a stage.
func (e *Engine) convolveBlocks() int {
	card := e.device.Properties()
	blocks := max(e.job.Forces.Mesh.Points[0], int(e.setup.mesh.lineGroups))
	switch {
	case card.Members > 1: // all must fit at once
		const mostResidents = 3 // by their shared memory
		residents := min(convolveResidents*fftThreads/e.convolveThreads(), mostResidents)
		return min(blocks, max(1, residents*card.Multiprocessors/card.Members))
	case e.listThreads() > card.Multiprocessors*card.ThreadsPerMultiprocessor:
		// The pairs outlast two turns a block, and use the room: 2.5% at 92,000 atoms, on an H200.
		return (blocks + 1) / 2
	}
	return blocks
}

// convolveThreads leaves the pairs the registers that a small plane does not need.
func (e *Engine) convolveThreads() int {
	const wavesAThread, leastThreads = 4, 128
	points := e.job.Forces.Mesh.Points
	threads := roundUp(waveCount(points)/points[0]/wavesAThread, warpLanes)
	return min(max(threads, leastThreads), fftThreads)
}

// meshQuantaPerE keeps every partial sum on the mesh under 2²⁴, where floats count exactly. A point gets at
// most 0.3 of one charge, and on average what lies in one cell; the bound allows several of the largest
// charges at once on top of twice the density of atoms in water.
func meshQuantaPerE(job *md.Job) float32 {
	const atomsPerNM3, chargesAtOnce = 200, 2
	points := job.Forces.Mesh.Points
	cellNM3 := startCell(job).VolumeNM3() / float64(points[0]*points[1]*points[2])
	_, exponent := math.Frexp(largestChargeE(job) * (chargesAtOnce + atomsPerNM3*cellNM3))
	return float32(math.Ldexp(1, 24-exponent))
}

func largestChargeE(job *md.Job) float64 {
	largest := 1e-3
	for i := range job.System.Atoms {
		largest = max(largest, math.Abs(job.System.Atoms[i].ChargeE))
	}
	for i := 0; job.Alchemy != nil && i < len(job.Alchemy.Atoms); i++ {
		ends := job.Alchemy.Atoms[i].ChargeE
		largest = max(largest, math.Abs(ends[0]), math.Abs(ends[1]), math.Abs(ends[1]-ends[0]))
	}
	return largest
}

func (e *Engine) gather(stream device.Stream, weight int64) {
	kernel := "mesh_gather" + strconv.Itoa(e.job.Forces.Mesh.Order)
	// No more threads than the card holds at once, so that they load ahead as they stride.
	residents := gatherResidents
	if e.transforms != ownFused {
		residents = gatherBesidePairs
	}
	threads := min(e.slotCount*gatherLanes, e.cardful(residents)*atomThreads)
	if weight == 1 {
		e.over(stream, kernel, threads, atomThreads)
	} else {
		e.over(stream, kernel+"_weighted", threads, atomThreads, uint64(weight))
	}
}
