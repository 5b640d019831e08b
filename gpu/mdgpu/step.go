package mdgpu

import (
	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

// work is the set of step constants that says what one step does beyond forces and motion.
type work uint16

func (w work) measures() bool { return w&(stepSample|stepBarostat) != 0 }

const warpLanes = 32

func (e *Engine) workAt(step int64) work {
	dynamics := &e.job.Dynamics
	rescales := mdmath.RescalingDue(dynamics, step)
	barostat := dynamics.Barostat != md.NoBarostat && dynamics.Due(step, dynamics.BarostatSteps)
	stops := e.centres.IsDue(dynamics, step)
	samples := e.job.IsSampled(step)
	return work(stepList*flag(step%e.stride == 0) |
		stepYoungList*flag(step%e.stride < e.youngSteps()) |
		stepVolumeMove*flag(barostat && dynamics.Barostat == md.MonteCarlo) |
		stepRemoveCOMMotion*flag(stops && e.centres.IsPlain) |
		stepStopCentres*flag(stops && !e.centres.IsPlain) |
		stepRescale*flag(rescales) |
		stepSample*flag(samples) |
		stepLambdas*flag(samples && e.alchemy != nil) |
		stepBarostat*flag(barostat && dynamics.Barostat != md.MonteCarlo) |
		stepWholeStep*flag(dynamics.WholeStepKinetic && (rescales || samples)) |
		stepRecordBox*flag(!samples && e.periodic() && dynamics.Due(step, e.job.Output.CellSteps)) |
		stepSlowForce*flag(dynamics.SlowWeight(step) > 1) |
		stepNoSlowForce*flag(dynamics.SlowWeight(step) == 0))
}

func (e *Engine) queueStep(w work) {
	if w&stepList != 0 {
		e.sortAtoms()
	}
	if w&stepVolumeMove != 0 {
		e.tryVolumeMove(w)
		w &^= stepList
	}
	wholeStep := w
	if w&stepWholeStep != 0 {
		w &^= stepRescale // which waits for the forces
	}
	e.computeForces(w)
	e.reweighSlowForces(w)
	if w&stepStopCentres != 0 {
		e.stopCentres()
		if w&stepRescale != 0 {
			e.couple(device.Main, w)
		}
	}
	e.spreadSites(w)
	if w&stepWholeStep != 0 {
		e.coupleAtWholeStep(wholeStep)
	}
	measuresMotion := w&stepSample != 0 && e.job.SamplesTensor()
	if measuresMotion {
		e.overRuns("motion_before", wholeStep)
	}
	e.recordLambdas(w)
	e.moveAtoms(w)
	e.recordLambdasAfterMove(w)
	if measuresMotion {
		e.overRuns("motion_after", wholeStep)
	}
	if w&stepRecordBox != 0 {
		e.device.Launch(device.Main, "record_box", 1, 1)
	}
	if w.measures() {
		e.device.Launch(device.Main, "measure", 1, warpLanes, uint64(w))
	}
	if w&stepBarostat != 0 {
		e.scaleAtoms()
	} else {
		e.placeSites()
	}
}

// over launches a kernel with that many threads of work.
func (e *Engine) over(stream device.Stream, kernel string, items, threads int, arguments ...uint64) {
	if items > 0 {
		e.device.Launch(stream, kernel, e.device.Blocks(items, threads), threads, arguments...)
	}
}

func (e *Engine) overAtoms(kernel string) {
	e.over(device.Main, kernel, len(e.job.System.Atoms), atomThreads)
}

// overRuns gives a warp to each run of atoms.
func (e *Engine) overRuns(kernel string, w work) {
	e.over(device.Main, kernel, e.atomRuns()*warpLanes, atomThreads, uint64(w))
}

func (e *Engine) sortAtoms() {
	if !e.periodic() {
		e.overAtoms("load_particles")
		return
	}
	columns := int(e.setup.list.cells[0] * e.setup.list.cells[1])
	e.overAtoms("sort_count")
	if columns <= fewColumns && e.setup.list.cells[2] <= fewLevels {
		e.over(device.Main, "sort_offsets_and_scatter", columns*warpLanes+len(e.job.System.Atoms), atomThreads)
	} else {
		e.over(device.Main, "sort_offsets", columns*warpLanes, atomThreads)
		e.overAtoms("sort_scatter")
	}
	e.over(device.Main, "sort_clusters", columns*sortThreads, sortThreads)
}

// computeForces runs the pairs, the mesh and the rest side by side.
func (e *Engine) computeForces(w work) {
	suffix := ""
	if w.measures() {
		suffix = "_energy"
	}
	// The thermostat must wait for centres that are stopped one by one.
	couples := w&(stepRemoveCOMMotion|stepRescale) != 0 && w&stepStopCentres == 0
	hasMesh := e.job.Forces.Electrostatics == md.PME && e.slowWeight(w) != 0
	bondedApart := e.setup.bonded.batches > 0 && (!e.periodic() || e.pairKernel(w) != pairsAndBonded)
	streams := []device.Stream{device.Pairs}
	if hasMesh || e.job.Forces.Born != nil {
		streams = append(streams, device.Mesh)
	}
	rareBatches := int(e.setup.bonded.allBatches - e.setup.bonded.batches)
	hasExtras := rareBatches > 0 || e.setup.biases.count > 0 || e.hasField() || e.isSlab() || e.job.System.HasSurface()
	if couples || bondedApart || hasExtras || e.alchemy != nil {
		streams = append(streams, device.Bonded)
	}
	if e.alchemy != nil && e.job.Alchemy.GrowthPerStep != 0 {
		e.blend()
	}
	e.computeLJMesh(e.slowWeight(w), w.measures())
	e.boundGroups()
	e.device.Fork(streams...)
	if hasMesh {
		e.computeMesh(w, suffix)
	}
	if bondedApart {
		e.over(device.Bonded, "bonded_terms"+suffix, int(e.setup.bonded.batches)*bondedBatch, bondedBatch)
	}
	e.computePerturbedPairs(w)
	e.computeBiases(suffix)
	if e.hasField() {
		e.over(device.Bonded, "electric_field", len(e.job.System.Atoms), atomThreads)
	}
	e.computeSlab(w)
	e.computeSurface(w)
	e.over(device.Bonded, "rare_terms"+suffix, rareBatches*bondedBatch, bondedBatch)
	if couples {
		e.couple(device.Bonded, w)
	}
	e.computePairs(w, suffix)
	e.device.Join()
}

// couple works out how the update must shift and scale the velocities.
func (e *Engine) couple(stream device.Stream, w work) {
	e.over(stream, "thermostat_sum", e.atomRuns()*warpLanes, atomThreads)
	e.device.Launch(stream, "thermostat_scale", 1, warpLanes, uint64(w))
}

func (e *Engine) computePairs(w work, suffix string) {
	if !e.periodic() {
		e.computeAllPairs(suffix)
		return
	}
	kernel := e.pairKernel(w)
	extra := uint64(e.extraPairWeight(w))
	if e.job.Forces.SeveralImages {
		e.over(device.Pairs, kernel, len(e.job.System.Atoms)*warpLanes, pairThreads, extra)
		return
	}
	if w&stepList != 0 {
		search := "pair_search"
		if triesImages(e.job, float64(e.setup.list.cutoffNM)) {
			search += "_skewed"
		}
		e.over(device.Pairs, search, e.listThreads(), pairThreads)
	}
	threads := e.partThreads()
	if kernel == pairsAndBonded {
		threads += int(e.setup.bonded.batches) * pairThreads
	}
	arguments := []uint64{uint64(w)}
	if extra != 0 {
		arguments = append(arguments, extra)
	}
	e.over(device.Pairs, kernel, threads, pairThreads, arguments...)
}

// partThreads gives a warp to each part of a list.
func (e *Engine) partThreads() int { return int(e.setup.list.parts) * warpLanes }

// listThreads gives each cluster a warp.
func (e *Engine) listThreads() int { return e.slotCount / clusterAtoms * warpLanes }

func (e *Engine) computeAllPairs(suffix string) {
	threads := len(e.job.System.Atoms) * warpLanes
	e.over(device.Pairs, e.rareIfNeeded("pairs_open")+suffix, threads, pairThreads)
	if e.job.Forces.CoulombFade != md.NoFade {
		suffix = "_faded" + suffix
	}
	if e.job.Forces.Born != nil {
		e.over(device.Mesh, "born_radii", threads, pairThreads)
		e.over(device.Mesh, "born_pairs"+suffix, threads, pairThreads)
		e.over(device.Mesh, "born_chain", threads, pairThreads)
	}
}

// coupleAtWholeStep launches kernels/md_whole_step.cu.
func (e *Engine) coupleAtWholeStep(w work) {
	networks := &e.setup.networks
	e.over(device.Main, "whole_step_units", int(e.setup.motion.unitCount)*unitLanes, updateThreads, uint64(w))
	e.over(device.Main, "whole_step_networks", int(networks.atomCount), atomThreads, uint64(w))
	e.over(device.Main, "whole_step_tiles", int(networks.tileCount)*networkThreads, networkThreads)
	e.over(device.Main, "whole_step_sum", e.atomRuns()*warpLanes, atomThreads)
	e.device.Launch(device.Main, "whole_step_scale", 1, warpLanes, uint64(w))
	if w&stepRescale != 0 {
		e.overAtoms("whole_step_apply")
	}
}

func (e *Engine) moveAtoms(w work) {
	motion := &e.setup.motion
	kernel := "update"
	if e.job.Dynamics.Thermostat == md.Langevin {
		kernel += "_langevin"
	}
	if w.measures() {
		kernel += "_energy"
	}
	e.over(device.Main, kernel, int(motion.unitCount)*unitLanes, updateThreads, uint64(w))
	e.moveNetworks(w)
}

func (e *Engine) scaleAtoms() {
	suffix := ""
	if e.job.Dynamics.Barostat.HasInertia() {
		suffix = "_inertia"
	}
	e.over(device.Main, "scale_units"+suffix, int(e.setup.motion.unitCount), atomThreads)
	e.over(device.Main, "scale_networks"+suffix, int(e.setup.networks.count)*networkThreads, networkThreads)
	e.placeSites()
}

func (e *Engine) tryVolumeMove(w work) {
	e.computeForces(w&stepList | stepSample)
	e.overAtoms("volume_save")
	e.device.Launch(device.Main, "volume_propose", 1, warpLanes)
	e.scaleAtoms()
	e.computeForces(stepSample)
	e.device.Launch(device.Main, "volume_decide", 1, warpLanes)
	e.overAtoms("volume_restore")
}
