package amber

import "warpscope/sim/md"

// withPositions is the ntwv or ntwf that puts its quantity into the trajectory.
const withPositions = -1

func (b *builder) setOutput() {
	out := &b.job.Output
	out.EnergySteps = b.count("ntpr")
	out.Restarts.Wrap = b.wrap()
	if b.choice("ntxo", 1, 2) == 1 {
		out.Restarts.Format = md.RestartText
	}
	out.CheckpointSteps = b.job.Steps()
	if steps := b.integer("ntwr"); steps != 0 {
		out.CheckpointSteps = max(steps, -steps)
	}
	if b.integer("ntwr") < 0 {
		out.Restarts.Series = []md.RestartSeries{{Prefix: "restart_", EverySteps: out.CheckpointSteps}}
	}

	positions := b.frameFile(md.TrajectoryStem, md.Intervals{PositionSteps: b.count("ntwx")})
	positions.Wrap = out.Restarts.Wrap
	out.Trajectories = []md.Trajectory{positions}
	// A minimisation of sander's writes no velocities, forces or mden.
	if b.job.HasDynamics() {
		b.addFrames("ntwv", md.VelocitiesStem, func(in *md.Intervals) *int64 { return &in.VelocitySteps })
		b.addFrames("ntwf", md.ForcesStem, func(in *md.Intervals) *int64 { return &in.ForceSteps })
		b.addEnergyFile()
	}
}

func (b *builder) wrap() md.Wrap {
	switch iwrap := b.integer("iwrap"); {
	case iwrap == 0 || !b.job.Start.Box.Periodic():
		return md.Wrap{}
	case iwrap != 1:
		b.refuse("iwrap", "is not supported", "use 1, and centre the frames on a mask with cpptraj's autoimage")
		return md.Wrap{}
	case b.topology.boxKind == octahedralBox:
		// sander's octahedron is centred on the origin.
		return md.Wrap{Molecules: md.WrapAll, Nearest: true}
	}
	return md.Wrap{Molecules: md.WrapAll, CentreFractions: md.Vec3{0.5, 0.5, 0.5}}
}

func (b *builder) frameFile(stem string, intervals md.Intervals) md.Trajectory {
	file := md.Trajectory{Stem: stem, Format: md.NetCDF, Intervals: intervals}
	if b.choice("ioutfm", 1, 0) == 0 {
		file.Format = md.MDCRD
	}
	if first := b.integer("ntwprt"); first > 0 && first < int64(len(b.job.System.Atoms)) {
		file.Atoms = make([]int32, first)
		for i := range file.Atoms {
			file.Atoms[i] = int32(i)
		}
	}
	return file
}

// addFrames writes the quantity whose interval a keyword gives, and whose place among the intervals is slot.
func (b *builder) addFrames(name, stem string, slot func(*md.Intervals) *int64) {
	out := &b.job.Output
	positions := &out.Trajectories[0]
	var intervals md.Intervals
	switch steps := b.integer(name); {
	case steps == withPositions && positions.Format == md.NetCDF:
		*slot(&positions.Intervals) = positions.PositionSteps
		return
	case steps == withPositions:
		// Text holds one quantity a file.
		*slot(&intervals) = positions.PositionSteps
	default:
		*slot(&intervals) = b.count(name)
	}
	if file := b.frameFile(stem, intervals); file.IsWritten() {
		out.Trajectories = append(out.Trajectories, file)
	}
}

// addEnergyFile puts what sander's mden holds among the energies.
func (b *builder) addEnergyFile() {
	out := &b.job.Output
	steps := b.count("ntwe")
	out.SampleEvery(steps)
	if b.job.Start.Box.Periodic() {
		out.CellSteps = steps
	}
	if steps == 0 && b.job.Dynamics.Scaling != md.Isotropic { // else the volume gives the cell
		out.CellSteps = out.EnergySteps
	}
	// Only these barostats make sander compute a pressure.
	if barostat := b.job.Dynamics.Barostat; barostat == md.BerendsenBarostat || barostat == md.CellRescale {
		out.PressureTensorSteps = steps
	}
}
