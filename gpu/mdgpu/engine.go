// Package mdgpu is the molecular dynamics engine for NVIDIA cards. The whole step, with its pair lists,
// thermostats and barostats, runs on the card in graphs of many steps; the host only queues them and collects
// the samples. Every sum is an integer one, so a run repeats to the bit.
package mdgpu

import (
	"errors"
	"slices"

	"warpscope/gpu/device"
	"warpscope/sim"
	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

// Engine is an md.Engine.
type Engine struct {
	job    *md.Job
	device *device.Device
	setup  setup

	transforms transforms
	cuFFT      device.FFT // for the rest of them

	constraintGroups *mdmath.ConstraintGroups
	longRange        mdmath.LongRangeCorrections
	ljMesh           *mdmath.LJMesh // nil without Lennard-Jones PME
	hasRarePairs     bool
	degrees          []float64
	inverseMasses    []float64
	centres          *mdmath.Centres
	// torsionConstants are the parts of the torsion and improper energies that depend on no angle.
	torsionConstants [2]float64

	alchemy *perturbation // nil but for a free-energy job

	siteLevels     []siteLevel
	biasPasses     int     // of bias_gather
	restraintScale float64 // with which the restraints on the card were packed

	stride      int64
	slotCount   int // room in the sorted arrays
	step        int64
	stepsQueued int64 // since the engine was made
	hasList     bool
	isChecked   bool // by checkFirstForces, since the state was set
}

// openBoxNM is the box that gives a system with none its fixed-point coordinates.
const openBoxNM = 512

// New puts a job on a device, at the job's start. The engine owns the device, even if New fails.
func New(d *device.Device, job *md.Job) (*Engine, error) {
	job = job.WithInertAtoms()
	e := &Engine{
		job:              job,
		device:           d,
		stride:           listSteps(job),
		centres:          mdmath.NewCentres(job),
		constraintGroups: mdmath.NewConstraintGroups(&job.System),
		longRange:        mdmath.NewLongRangeCorrections(job),
		ljMesh:           mdmath.NewLJMesh(job),
		hasRarePairs:     job.HasRarePairs(),
		degrees:          mdmath.DegreesOfFreedom(job),
		inverseMasses:    mdmath.InverseMasses(&job.System),
	}
	e.setup.control = device.Allocate[control](d, 1)
	e.setup.batch = device.Allocate[batch](d, 1)
	e.setup.sums = device.Allocate[sum](d, sumReplicas*sumCount)
	e.setup.samples = device.Allocate[sample](d, samplesPerBatch(job))
	e.setUpAtoms()
	e.setUpList()
	e.setUpMesh()
	e.setUpLJMesh()
	e.setUpAtomGroups()
	e.setUpBorn()
	e.setUpSurface()
	e.setUpSlab()
	e.setUpAlchemy()
	e.setUpBonded()
	e.uploadAlchemy()
	e.setUpMotion()
	e.setUpCentres()
	e.setUpBaths()
	e.setUpSlowForces()
	err := e.setUpPairs()
	if err == nil {
		device.SetSeated(d, "jobs", &e.setup)
		err = e.SetState(&job.Start)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return e, nil
}

func (e *Engine) periodic() bool { return e.job.Start.Box.Periodic() }

// Stride implements md.Engine.
func (e *Engine) Stride() int64 { return e.stride }

// Timings implements md.Engine.
func (e *Engine) Timings() []sim.StageTiming { return e.device.Timings() }

// Close implements md.Engine.
func (e *Engine) Close() error { return e.device.Close() }

// SetState implements md.Engine.
func (e *Engine) SetState(state *md.State) error {
	if err := mdmath.CheckState(e.job, state); err != nil {
		return err
	}
	// The launches were chosen for the job's own box.
	triesImages := e.setup.list.triesImages != 0 || e.job.Forces.SeveralImages
	if e.periodic() && !triesImages && needsImages(e.job.Forces.Cell(state.Box), e.job.Forces.CutoffNM) {
		return &md.BlowUp{Step: state.Step, Kind: md.RunawayBox, Atom: -1}
	}
	velocities := make([]float4, len(e.inverseMasses))
	for atom, inverseMass := range e.inverseMasses {
		if state.Velocities != nil && inverseMass > 0 {
			v := narrow(state.Velocities[atom])
			copy(velocities[atom][:], v[:])
		}
		velocities[atom][3] = float32(inverseMass)
	}
	start := control{box: box{edges: state.Box}, coupledStep: -1, couplingWork: state.CouplingWork}
	start.strainRatesPerPS = state.StrainRatesPerPS
	start.limitedVelocities = state.LimitedVelocities
	copy(start.thermostatVariables[:], state.ThermostatVariables)
	if !e.periodic() {
		start.box.edges = md.Box{{openBoxNM, 0, 0}, {0, openBoxNM, 0}, {0, 0, openBoxNM}}
	}
	for kind, moves := range state.VolumeMoves {
		start.tunings[kind] = moveTuning{moves.MaxLogChange, moves.Tried, moves.Accepted}
	}

	d := e.device
	e.setup.atoms.positions.Write(d, state.PositionsNM)
	e.setup.atoms.velocities.Write(d, velocities)
	e.setup.control.Write(d, []control{start})
	e.rewind(state.Step)
	e.isChecked = false
	d.Launch(device.Main, "load_box", 1, 1)
	e.placeSites()
	e.blend()
	return d.Wait()
}

// rewind drops what the steps after a halt have summed, and goes back to a step.
func (e *Engine) rewind(step int64) {
	d := e.device
	slots := &e.setup.slots
	slots.forcesXY.Zero(d, e.slotCount)
	slots.forcesZ.Zero(d, e.slotCount)
	slots.wideForces.Zero(d, 3*e.slotCount)
	e.setup.sums.Zero(d, sumReplicas*sumCount)
	if p := e.alchemy; p != nil {
		p.setup.sums.Zero(d, p.sumCount())
	}
	e.step = step
	e.hasList = false
	d.SetStep(step)
}

// State implements md.Engine.
func (e *Engine) State() (*md.State, error) {
	d := e.device
	atoms := len(e.job.System.Atoms)
	now := e.setup.control.Read(d, 1)[0]
	state := &md.State{
		Step:         e.step,
		CouplingWork: now.couplingWork,
		PositionsNM:  e.setup.atoms.positions.Read(d, atoms),
		Velocities: mapped(e.setup.atoms.velocities.Read(d, atoms), func(v *float4) md.Vec3 {
			return md.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
		}),
	}
	state.StrainRatesPerPS = now.strainRatesPerPS
	state.LimitedVelocities = now.limitedVelocities
	if count := mdmath.VariableCount(&e.job.Dynamics); count > 0 {
		state.ThermostatVariables = slices.Clone(now.thermostatVariables[:count])
	}
	if e.periodic() {
		state.Box = now.box.edges
	}
	for kind, tuning := range now.tunings {
		state.VolumeMoves[kind] = md.VolumeMoves{
			MaxLogChange: tuning.maxLogChange,
			Tried:        tuning.tried,
			Accepted:     tuning.accepted,
		}
	}
	return state, d.Err()
}

// Advance implements md.Engine.
func (e *Engine) Advance(steps int64) ([]md.Sample, error) {
	if !e.isChecked && steps > 0 {
		if err := e.checkFirstForces(); err != nil {
			return nil, err
		}
		e.isChecked = true
	}
	var samples []md.Sample
	for end := e.step + steps; e.step < end; {
		batchEnd := min(end, e.step-e.step%e.stride+maxBatchSteps)
		batchEnd = e.job.Dynamics.RestraintScaleEnds(e.step, batchEnd)
		batchEnd = e.lambdaRowsEnd(batchEnd)
		e.beginBatch(batchEnd-e.step, false)
		for e.step < batchEnd {
			e.queueChunk(e.chunkEnd(batchEnd))
		}
		measured, err := e.endBatch()
		taken := mapped(measured, e.sampleOf)
		e.readBiasValues(taken)
		e.readLambdas(taken, true)
		samples = slices.Concat(samples, taken)
		if err != nil {
			return samples, err
		}
	}
	return samples, nil
}
