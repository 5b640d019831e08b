package mdgpu

import (
	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

// startCell is the lattice that the job's atoms are sorted in.
func startCell(job *md.Job) md.Box { return job.Forces.Cell(job.Start.Box) }

func (e *Engine) isSlab() bool { return e.job.Forces.Walls != nil || e.job.Forces.CorrectsSlab }

// atomRuns is how many runs of motionRun the atoms make.
func (e *Engine) atomRuns() int { return ceilDivide(len(e.job.System.Atoms), motionRun) }

func (e *Engine) setUpSlab() {
	slab := &e.setup.slab
	slab.cellStretch = e.job.Forces.CellStretch()
	if e.job.Forces.CorrectsSlab {
		slab.netChargeE = mdmath.SlabCharge(&e.job.System)
		slab.dipoles = device.Allocate[float64](e.device, e.atomRuns())
	}
	walls := mdmath.NewWalls(e.job)
	if walls == nil {
		return
	}
	var terms []float2
	for _, sides := range walls.Terms {
		for _, term := range sides {
			terms = append(terms, float2{float32(term.Attraction), float32(term.Repulsion)})
		}
	}
	slab.hasWalls = 1
	slab.power = float32(walls.Power)
	slab.linearNM = float32(walls.LinearNM)
	slab.terms = device.Upload(e.device, terms)
}

func (e *Engine) computeSlab(w work) {
	measures := uint64(flag(w.measures()))
	if e.job.Forces.Walls != nil {
		e.over(device.Bonded, "walls", len(e.job.System.Atoms), atomThreads, measures)
	}
	if e.job.Forces.CorrectsSlab {
		e.over(device.Bonded, "slab_dipole", e.atomRuns()*warpLanes, atomThreads)
		e.over(device.Bonded, "slab_correction", e.atomRuns()*warpLanes, atomThreads, measures)
	}
}
