// Package cpu is the engine for machines with no GPU. Pairs, the mesh and generalized Born are float32; positions,
// bonded terms, constraints and all totals are float64.
//
// All work is cut into tasks that depend on the job and its state alone. Each task has its own output, and outputs
// are summed in order, so no bit depends on the number of threads.
package cpu

import (
	"runtime"
	"slices"

	"warpscope/sim/internal/threads"
	"warpscope/sim/md"
	"warpscope/sim/md/bonded"
	"warpscope/sim/md/cpu/internal/kernel"
	"warpscope/sim/md/internal/born"
	"warpscope/sim/md/internal/stepper"
	"warpscope/sim/md/internal/surface"
	"warpscope/sim/md/mdmath"
)

// Options change how the engine runs, never what it computes.
type Options struct {
	Threads int // zero for all cores
	// Pins lets the threads keep to a core each, as threads.NewPinned says.
	Pins bool
	// OnStage, if set, is called as each stage starts, with an index into StageNames.
	OnStage func(step int64, stage int)
}

// StageNames lists the stages that OnStage and Timings can name.
func StageNames() []string { return slices.Clone(stepper.StageNames[:]) }

// New returns an engine at the job's start.
func New(job *md.Job, options Options) (md.Engine, error) {
	return newEngine(job, options, kernel.Best())
}

func newEngine(job *md.Job, options Options, kernels kernel.Set) (md.Engine, error) {
	if err := job.Validate(); err != nil {
		return nil, err
	}
	job = job.WithInertAtoms()
	if err := checkListSize(job); err != nil {
		return nil, err
	}
	terms, err := kernel.NewPairTerms(job)
	if err != nil {
		return nil, err
	}
	count := options.Threads
	if count <= 0 {
		count = runtime.GOMAXPROCS(0)
	}
	newPool := threads.New
	if options.Pins {
		newPool = threads.NewPinned
	}
	pool := newPool(count)
	field := &forceField{
		job:        job,
		clock:      &stepper.Clock{OnStage: options.OnStage},
		listCutoff: newListCutoff(job, pool),
		pairs:      newPairs(job, terms, kernels, pool),
		bonded:     newBondedParts(job, pool),
		extras:     stepper.NewExtras(job, pool.Each),
		solvent:    born.New(job, kernels.BornRows, pool.Each),
		surface:    surface.New(job, pool.Each),
		meshes:     newMeshes(job, terms, kernels, pool),
	}
	if job.SamplesTensor() {
		field.groups = mdmath.NewConstraintGroups(&job.System)
	}
	inner, err := stepper.New(job, field, kernels.Settle, field.listCutoff.steps, pool.Each, field.clock)
	if err != nil {
		pool.Close()
		return nil, err
	}
	return &engine{inner, pool}, nil
}

type engine struct {
	md.Engine
	pool *threads.Pool
}

func (e *engine) Close() error {
	e.pool.Close()
	return e.Engine.Close()
}

type forceField struct {
	job        *md.Job
	listCutoff *listCutoff
	pairs      *pairs
	bonded     *bondedParts
	extras     *stepper.Extras
	meshes     []*mesh       // one for each pass
	surface    *surface.Term // nil without one
	solvent    *born.Solvent // nil without generalized Born
	clock      *stepper.Clock
	groups     *mdmath.ConstraintGroups // nil unless the job asks for the pressure tensor
	details    stepper.Details
}

func (f *forceField) Details() stepper.Details { return f.details }

// shearFor is where a Compute adds up the shear, and nil if no sample will have it.
func (f *forceField) shearFor(state *md.State, measure bool) *md.Tensor {
	if !measure {
		return nil
	}
	f.details.Shear = md.Tensor{}
	if f.groups == nil || f.job.HasDynamics() && !f.job.IsSampled(state.Step) {
		return nil
	}
	return &f.details.Shear
}

func (f *forceField) ListPairs(state *md.State) {
	f.clock.Start(stepper.StageList)
	cutoffNM := f.listCutoff.atNM(state)
	f.pairs.list(f.job.Forces.InCell(state), cutoffNM)
	if f.extras.Alchemy != nil {
		f.extras.Alchemy.ListPairs(state, cutoffNM)
	}
}

func (f *forceField) LambdaEnergies(state *md.State) *md.LambdaEnergies {
	var ends [2]md.Energies
	for i := 0; len(f.meshes) == len(ends) && i < len(ends); i++ {
		f.meshes[i].spread(state, &f.pairs.grid, 1)
		f.meshes[i].solve(&ends[i], nil)
	}
	return f.extras.Alchemy.Measure(state, ends[1][md.TermCoulomb]-ends[0][md.TermCoulomb])
}

func (f *forceField) Compute(
	state *md.State, measure bool, slowWeight float64, forces []md.Vec3,
) (energies md.Energies, virial md.Vec3) {
	shear := f.shearFor(state, measure)
	f.clock.Start(stepper.StagePairs)
	cell := f.job.Forces.InCell(state)
	virial = f.pairs.compute(cell, measure, slowWeight, forces, &energies, shear)

	f.clock.Start(stepper.StageBonded)
	var ofPairs md.Tensor
	if shear != nil {
		stepper.AddMoments(state.PositionsNM, forces, &ofPairs)
	}
	virial = virial.Add(f.bonded.add(state.PositionsNM, forces, measure, &energies))
	virial = virial.Add(bonded.AddRestraints(f.job, state, forces, &energies))
	if shear != nil {
		stepper.AddMoments(state.PositionsNM, forces, shear)
		shear.AddScaled(-1, &ofPairs) // whose forces take images
		stepper.TakeAnchors(f.job, state, shear)
	}

	if f.solvent != nil {
		f.clock.Start(stepper.StageBorn)
		energies[md.TermBorn] = f.solvent.Add(state.PositionsNM, forces)
	}
	if f.surface != nil {
		f.clock.Start(stepper.StageSurface)
		energies[md.TermBorn] += f.surface.Add(state.PositionsNM, forces)
	}
	beforeMesh := energies
	for _, mesh := range f.meshes {
		share := mesh.shareAt(state.Step)
		if slowWeight == 0 || share == 0 {
			continue
		}
		f.clock.Start(stepper.StageSpread)
		mesh.spread(cell, &f.pairs.grid, share)
		f.clock.Start(stepper.StageSolve)
		virial = virial.Add(mesh.solve(&energies, shear))
		f.clock.Start(stepper.StageGather)
		mesh.gather(slowWeight, forces)
	}
	meshLJ := energies[md.TermLJ] - beforeMesh[md.TermLJ]
	meshCoulomb := energies[md.TermCoulomb] - beforeMesh[md.TermCoulomb]
	extra := f.extras.Add(state, forces, &energies)
	if slowWeight != 0 {
		if f.job.Forces.CorrectsSlab { // which counts with the mesh
			meshCoulomb = energies[md.TermCoulomb] - beforeMesh[md.TermCoulomb]
		}
		f.details.MeshCoulomb = meshCoulomb
		f.details.MeshLJ = meshLJ
	}
	if shear != nil {
		shear.AddScaled(1, &extra)
		f.groups.TakeInternalVirial(f.job.System.Atoms, state.PositionsNM, forces, shear)
	}
	return energies, virial.Add(md.Vec3{extra[0][0], extra[1][1], extra[2][2]})
}
