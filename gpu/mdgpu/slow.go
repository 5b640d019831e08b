package mdgpu

// Multiple time steps. A step that measures nothing finds its weighted forces at once. One that measures finds the
// true forces, and then adds what the weight changes.

import (
	"warpscope/gpu/device"
)

func (e *Engine) setUpSlowForces() {
	if e.job.Dynamics.SlowForceSteps <= 1 {
		return
	}
	anchored := mapped(e.constraintGroups.Anchored, func(is *bool) int32 { return flag(*is) })
	e.setup.members = memberSetup{
		groups:     int32(e.constraintGroups.Len()),
		starts:     device.Upload(e.device, e.constraintGroups.Start),
		atoms:      device.Upload(e.device, e.constraintGroups.Atoms),
		isAnchored: device.Upload(e.device, anchored),
	}
}

// stepWeight is how many times the slow force counts in a step's kick.
func (e *Engine) stepWeight(w work) int64 {
	switch {
	case w&stepSlowForce != 0:
		return e.job.Dynamics.SlowForceSteps
	case w&stepNoSlowForce != 0:
		return 0
	}
	return 1
}

// slowWeight is how many times computeForces counts it.
func (e *Engine) slowWeight(w work) int64 {
	if w.measures() {
		return 1
	}
	return e.stepWeight(w)
}

// extraPairWeight is how many more times than once the pair kernel counts its slow part.
func (e *Engine) extraPairWeight(w work) int64 {
	if !e.job.Dynamics.SplitsAtCutoff {
		return 0
	}
	return e.slowWeight(w) - 1
}

// reweighSlowForces follows the true forces. The update takes the virial within constraint groups from the forces
// that it finds, so what the weight adds to that is taken off here.
func (e *Engine) reweighSlowForces(w work) {
	extra := e.stepWeight(w) - e.slowWeight(w)
	if extra == 0 {
		return
	}
	internalVirial := func(sign int64) {
		e.over(device.Main, "slow_virial", int(e.setup.members.groups)*warpLanes, atomThreads, uint64(sign))
	}
	e.spreadLooseSites(w)
	internalVirial(1)
	e.device.Fork(device.Pairs, device.Mesh)
	e.gather(device.Mesh, extra)
	switch {
	case !e.job.Dynamics.SplitsAtCutoff:
	case e.job.Forces.SeveralImages:
		e.over(device.Pairs, "pairs_images_slow", len(e.job.System.Atoms)*warpLanes, pairThreads, uint64(extra))
	default:
		e.over(device.Pairs, "pairs_slow", e.partThreads(), pairThreads, uint64(w), uint64(extra))
	}
	e.device.Join()
	e.computeLJMesh(extra, false)
	e.spreadLooseSites(0)
	internalVirial(-1)
}
