package mdgpu

import (
	"math"
	"slices"

	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

const (
	// listLifePS balances the cost of building a list against that of the buffer that a longer life needs.
	listLifePS   = 0.02
	atomsPerCell = 4
	// listSlack is the room beyond an average list. A list that outgrows it costs one restart of a batch.
	listSlack = 1.9
)

// listSteps is a divisor of 100, so that the usual output intervals fall on it.
func listSteps(job *md.Job) int64 {
	for _, steps := range []int64{50, 25, 20, 10} {
		if !job.Start.Box.Periodic() || float64(steps)*job.Dynamics.TimeStepPS < 1.01*listLifePS {
			return steps
		}
	}
	return 5
}

// listTolerance is the drift, in kJ/mol/ps an atom, that mdmath.ListBufferNM may estimate; the true
// drift of water is about a thirtieth of that. A system too small to fill a card gets a wider buffer, which
// costs it no time.
func listTolerance(atoms int) float64 {
	if atoms < 4000 {
		return 1e-6
	}
	return 3e-4
}

// youngSteps are the first of a list's life, which need only part of its buffer.
func (e *Engine) youngSteps() int64 { return e.stride / 2 }

// youngToleranceShare keeps the pairs that a young list misses from adding more than a tenth to the drift.
const youngToleranceShare = 0.2

func (e *Engine) setUpList() {
	d := e.device
	atoms := len(e.job.System.Atoms)
	e.slotCount = atoms
	if e.periodic() {
		e.setUpColumns()
	}
	e.setup.slots = slotSetup{
		count:      int32(e.slotCount),
		particles:  device.Allocate[uint4](d, e.slotCount),
		ljTypes:    device.Allocate[uint16](d, e.slotCount),
		atomOf:     device.Allocate[int32](d, e.slotCount),
		forcesXY:   device.Allocate[uint64](d, e.slotCount),
		forcesZ:    device.Allocate[int32](d, e.slotCount),
		wideForces: device.Allocate[int64](d, 3*e.slotCount),
	}
}

// setUpColumns takes the columns from the job's start, never from a later state, so that a resumed run
// sorts as the first one did.
func (e *Engine) setUpColumns() {
	d := e.device
	atoms := len(e.job.System.Atoms)
	box := startCell(e.job)
	density := localDensityPerNM3(e.job.Forces.InCell(&e.job.Start))
	sideNM := math.Cbrt(clusterAtoms / density)
	count := func(cells float64) int { return max(1, int(math.Round(cells))) }
	cells := [3]int{
		count(box[0][0] / sideNM),
		count(box[1][1] / sideNM),
		count(box[2][2] / sideNM * clusterAtoms / atomsPerCell),
	}
	columns := cells[0] * cells[1]
	e.slotCount = roundUp(atoms+(clusterAtoms-1)*min(columns, atoms), clusterAtoms)

	// Half of what lies within reach of a cluster.
	listCutoffNM := e.job.Forces.CutoffNM + mdmath.ListBufferNM(e.job, e.stride, listTolerance(atoms))
	youngBufferNM := mdmath.ListBufferNM(e.job, e.youngSteps(), youngToleranceShare*listTolerance(atoms))
	radiusNM := listCutoffNM + sideNM/2
	listed := density * 2 / 3 * math.Pi * radiusNM * radiusNM * radiusNM
	clusters := e.slotCount / clusterAtoms
	capacity := roundUp(int(min(listSlack*listed, float64(atoms))), warpLanes) + 2*warpLanes
	e.setup.list = listSetup{
		cells:         [3]int32{int32(cells[0]), int32(cells[1]), int32(cells[2])},
		cutoffNM:      float32(listCutoffNM),
		youngCutoffNM: float32(e.job.Forces.CutoffNM + youngBufferNM),
		capacity:      int32(capacity),
		triesImages:   flag(triesImages(e.job, e.job.Forces.CutoffNM)),
		cellCounts:    device.Allocate[int32](d, columns*(cells[2]+1)),
		columnPitch:   int32(columnPitch(columns)),
		columnCounts:  device.Allocate[int32](d, columns*columnPitch(columns)),
		cellStarts:    device.Allocate[int32](d, columns*(cells[2]+1)),
		places:        device.Allocate[int2](d, atoms),
		keys:          device.Allocate[uint64](d, e.slotCount),
		clusters:      device.Allocate[cluster](d, clusters),
		lengths:       device.Allocate[listLength](d, clusters),
	}
	e.shareLists(sharedClusters(e.job, clusters))
	e.allocateEntries()
}

// shareLists splits those of that many last clusters.
func (e *Engine) shareLists(shared int) {
	whole := e.slotCount/clusterAtoms - shared
	e.setup.list.wholeClusters = int32(whole)
	e.setup.list.parts = int32(whole + shared*sharedListWarps)
}

// columnPitch sets the columns' counts apart, since additions to one cache line take turns, as far as leaves them
// quick to add up.
func columnPitch(columns int) int {
	const lineWords, mostWords = 32, 8192
	return min(max(mostWords/columns, 1), lineWords)
}

// sharedClusters are the last, whose lists are each split between warps. Beside the mesh's kernels some clusters
// must wait for room, and a whole list would then keep the step waiting when all others have ended.
// The split changes the rounding, so it depends on the job alone.
func sharedClusters(job *md.Job, clusters int) int {
	const leastClusters, mostShared = 1024, 1536
	if job.Forces.Electrostatics != md.PME || clusters < leastClusters {
		return 0
	}
	return min(clusters/3, mostShared)
}

// allocateEntries adds the turns that the pair kernels read ahead of the last list.
func (e *Engine) allocateEntries() {
	list := &e.setup.list
	const aheadEntries = 2 * sharedListWarps * warpLanes
	list.entries = device.Allocate[uint32](e.device, e.slotCount/clusterAtoms*int(list.capacity)+aheadEntries)
}

// triesImages reports whether the job's box is skewed and so small that an image within that range may not be
// the one nearest in box fractions, now or once a barostat has shrunk it.
func triesImages(job *md.Job, rangeNM float64) bool {
	const shrinkage = 0.9
	if job.Dynamics.Barostat != md.NoBarostat {
		rangeNM /= shrinkage
	}
	return needsImages(startCell(job), rangeNM)
}

func needsImages(box md.Box, rangeNM float64) bool {
	widths := box.WidthsNM()
	return box.Skewed() && 2*rangeNM >= slices.Min(widths[:])
}

func (e *Engine) growList(longest int) {
	list := &e.setup.list
	list.entries.Free(e.device)
	list.capacity = int32(roundUp(longest+longest/8, warpLanes))
	e.allocateEntries()
	device.SetSeated(e.device, "jobs", &e.setup)
}

// localDensityPerNM3 is the density around an average atom, which in a partly empty box is well above the
// mean. It is capped, so that a vast and nearly empty box gets no more cells than a few for each atom.
func localDensityPerNM3(state *md.State) float64 {
	const sideNM, mostOverMean = 1.5, 64
	var bins [3]int
	for axis := range bins {
		bins[axis] = max(1, int(state.Box[axis][axis]/sideNM))
	}
	counts := map[[3]int]int{}
	neighbours := 0
	for _, x := range state.PositionsNM {
		var bin [3]int
		for axis, fraction := range state.Box.Fractions(x) {
			bin[axis] = int((fraction - math.Floor(fraction)) * float64(bins[axis]))
		}
		neighbours += 2 * counts[bin]
		counts[bin]++
	}
	atoms := float64(len(state.PositionsNM))
	volume := state.Box.VolumeNM3()
	local := float64(neighbours) / atoms * float64(bins[0]*bins[1]*bins[2]) / volume
	return min(max(local, atoms/volume), mostOverMean*atoms/volume)
}

func ceilDivide(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

func roundUp(value, multiple int) int { return ceilDivide(value, multiple) * multiple }
