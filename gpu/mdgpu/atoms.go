package mdgpu

import (
	"slices"

	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

func (e *Engine) setUpAtoms() {
	d := e.device
	system := &e.job.System
	hasLJ := make([]uint8, system.LJTypes)
	for kind := range hasLJ {
		row := system.LennardJones[kind*system.LJTypes:][:system.LJTypes]
		interacts := slices.ContainsFunc(row, func(lj md.LennardJones) bool { return lj != md.LennardJones{} })
		hasLJ[kind] = uint8(flag(interacts))
	}
	traits := mapped(system.Atoms, func(atom *md.Atom) atomTraits {
		return atomTraits{float32(atom.ChargeE), uint16(atom.LJType), atom.TemperatureGroup, hasLJ[atom.LJType]}
	})
	starts, partners := mdmath.ExclusionsByAtom(system)
	atoms := len(system.Atoms)
	e.setup.atoms = atomSetup{
		plainTurnLimit: e.plainTurnLimit(traits),
		count:          int32(atoms),
		positions:      device.Allocate[double3](d, atoms),
		velocities:     device.Allocate[float4](d, atoms),
		traits:         device.Upload(d, traits),
		slotOf:         device.Allocate[int32](d, atoms),
		exclusionStart: device.Upload(d, starts),
		exclusions:     device.Upload(d, partners),
		scratch:        device.Allocate[double3](d, atoms),
	}
}

// plainTurnLimit spares a job that is mostly water the pair kernel's loop for clusters rich in Lennard-Jones atoms.
// Few would take it, and it would push the transforms' code out of the instruction cache: 2% on DHFR.
func (e *Engine) plainTurnLimit(traits []atomTraits) int32 {
	const mostlyWater = 0.45 // of the atoms, where pure water has a third
	withLJ := 0
	for i := range traits {
		withLJ += int(traits[i].hasLJ)
	}
	if e.job.Forces.Electrostatics == md.PME && float64(withLJ) < mostlyWater*float64(len(traits)) {
		return fewLJAtoms
	}
	return clusterAtoms
}
