package mdgpu

import (
	"warpscope/gpu/device"
)

// leastBoundedPoints is where the pairs that bounds spare cost more than the launch that finds them.
const leastBoundedPoints = 1000

// groupPoints lets the kernels of a system with no box pass over those of some atoms that are out of reach.
func (e *Engine) groupPoints(set int, atoms []int32, reachNM float64) {
	groups := &e.setup.pointGroups[set]
	groups.points = int32(len(atoms))
	groups.atoms = device.Upload(e.device, atoms)
	// AMBER's way to ask for no cutoff is one of 999 Å.
	const noCutoffNM = 50
	if len(atoms) >= leastBoundedPoints && reachNM < noCutoffNM {
		groups.allocateBounds(e.device)
	}
}

func (g *pointGroups) allocateBounds(d *device.Device) {
	g.bounds = device.Allocate[groupBounds](d, roundUp(int(g.points), warpLanes)/warpLanes)
}

func (e *Engine) setUpAtomGroups() {
	if e.periodic() {
		return
	}
	atoms := make([]int32, len(e.job.System.Atoms))
	for i := range atoms {
		atoms[i] = int32(i)
	}
	reachNM := e.job.Forces.CutoffNM
	if born := e.job.Forces.Born; born != nil {
		reachNM = min(reachNM, born.MaxRadiusNM)
	}
	e.groupPoints(pointsAtoms, atoms, reachNM)
}

func (e *Engine) boundGroups() {
	for set, groups := range e.setup.pointGroups {
		if groups.bounds != 0 {
			e.over(device.Main, "bound_groups", int(groups.points), atomThreads, uint64(set))
		}
	}
}
