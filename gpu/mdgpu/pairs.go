package mdgpu

import (
	"math"

	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

func (e *Engine) setUpPairs() (err error) {
	forces := &e.job.Forces
	system := &e.job.System
	pairs := pairSetup{
		coulombConstant: float32(forces.CoulombConstant),
		cutoffSquared:   squared(forces.CutoffNM),
		ljTypes:         int32(system.LJTypes),
		ljTable:         device.Upload(e.device, mapped(system.LennardJones, packLJ)),
		lj:              packShape(mdmath.NewLJShape(forces)),
		lj14:            packShape(mdmath.NewLJShape14(forces)),
	}
	if forces.LJModifier == md.LJForceSwitch {
		pairs.switchTable = device.Upload(e.device, mapped(system.LennardJones, packSwitched(forces)))
	}
	switch forces.Electrostatics {
	case md.PME:
		pairs.betaPerNM = float32(forces.Mesh.BetaPerNM)
		pairs.coulombShift = float32(mdmath.CoulombShift(forces))
		pairs.krf = float32(mdmath.SplitKRF(forces))
		pairs.meshShare, err = fitEwald(forces.Mesh.BetaPerNM, forces.CutoffNM)
	case md.ReactionField:
		pairs.krf = float32(forces.KRF)
		pairs.crf = float32(forces.CRF)
	case md.PlainCoulomb:
	}
	e.setup.pairs = pairs
	e.setup.severalImages = flag(forces.SeveralImages)
	if e.hasRarePairs {
		e.setUpRarePairs()
	}
	return err
}

func (e *Engine) setUpRarePairs() {
	forces := &e.job.Forces
	table := make([]float2, len(e.job.System.LennardJones))
	for pair, lj := range e.job.System.LennardJones {
		table[pair][0] = float32(lj.C4)
		if e.ljMesh != nil {
			table[pair][1] = float32(e.ljMesh.C6[pair])
		}
	}
	e.setup.rarePairs = rarePairSetup{
		table:     device.Upload(e.device, table),
		fade:      int32(forces.CoulombFade),
		switchNM:  float32(forces.CoulombSwitchNM),
		fadeScale: float32(mdmath.NewFade(forces).Scale()),
		hasMesh:   flag(forces.Electrostatics == md.PME),
	}
}

func (e *Engine) rareIfNeeded(kernel string) string {
	if e.hasRarePairs {
		return kernel + "_rare"
	}
	return kernel
}

func squared(lengthNM float64) float32 { return float32(min(lengthNM*lengthNM, math.MaxFloat32)) }

func packLJ(lj *md.LennardJones) float2 { return float2{float32(6 * lj.C6), float32(12 * lj.C12)} }

func packSwitched(forces *md.ForceSettings) func(*md.LennardJones) float4 {
	shape := mdmath.NewLJShape(forces)
	return func(lj *md.LennardJones) float4 {
		c := packLJ(lj)
		a := lj.C12*shape.Repulsion.A - lj.C6*shape.Dispersion.A
		b := lj.C12*shape.Repulsion.B - lj.C6*shape.Dispersion.B
		return float4{c[0], c[1], float32(a), float32(b)}
	}
}

func packShape(shape mdmath.LJShape) ljShape {
	pack := func(power mdmath.PowerShape, exponent float64) powerShape {
		if shape.Modifier == md.LJForceSwitch {
			power.A /= exponent
			power.B /= exponent
		}
		return powerShape{float32(power.Shift), float32(power.A), float32(power.B)}
	}
	return ljShape{
		modifier:      int32(shape.Modifier),
		cutoffSquared: squared(shape.CutoffNM),
		switchNM:      float32(shape.SwitchNM),
		switchSquared: squared(shape.SwitchNM),
		switchScale:   float32(shape.SwitchScale),
		dispersion:    pack(shape.Dispersion, 6),
		repulsion:     pack(shape.Repulsion, 12),
	}
}

// pairsAndBonded is the one pair kernel that takes the bonded terms too.
const pairsAndBonded = "pairs_field_and_bonded"

// pairKernel names the kernel of kernels/md_pairs.cu that does no more than the job needs.
func (e *Engine) pairKernel(w work) string {
	forces := &e.job.Forces
	name := "pairs_field"
	if forces.Electrostatics == md.PME {
		name = "pairs_ewald"
	}
	switches := map[md.LJModifier]string{
		md.LJForceSwitch:       "_force_switch",
		md.LJCharmmSwitch:      "_charmm_switch",
		md.LJCharmmForceSwitch: "_charmm_force_switch",
	}
	common := forces.LJCutoffNM == forces.CutoffNM && e.setup.list.triesImages == 0
	// Its kernel clamps the depth into the switch at 1 nm, for free.
	common = common && (forces.LJModifier != md.LJForceSwitch || forces.LJCutoffNM-forces.SwitchNM <= 1)
	plain := common && (forces.LJModifier == md.LJTruncated || forces.LJModifier == md.LJPotentialShift)
	isForceSwitch := common && forces.LJModifier == md.LJForceSwitch
	isCharmm := common && forces.Electrostatics == md.PME && forces.LJModifier >= md.LJCharmmSwitch
	switch {
	case forces.SeveralImages && w.measures():
		return e.rareIfNeeded("pairs_images") + "_energy"
	case forces.SeveralImages:
		return e.rareIfNeeded("pairs_images")
	case e.hasRarePairs && w.measures():
		return "pairs_rare_energy"
	case e.hasRarePairs:
		return "pairs_rare"
	case e.extraPairWeight(w) != 0 && (plain || isCharmm):
		return "pairs_split" + switches[forces.LJModifier]
	case e.extraPairWeight(w) != 0:
		return "pairs_split_general"
	case isCharmm && e.job.Dynamics.Barostat == md.LangevinPiston && w.measures() && w&stepSample == 0:
		return name + switches[forces.LJModifier] + "_virial" // only the piston needs the virial every few steps
	case plain && w.measures() && w&stepSample == 0:
		return name + "_virial"
	case w&stepSample != 0 && e.job.SamplesTensor():
		return name + "_shear"
	case w.measures() && (plain || isForceSwitch) && forces.Electrostatics == md.PME:
		return name + switches[forces.LJModifier] + "_energy"
	case w.measures():
		return name + "_general_energy"
	case plain && forces.Electrostatics != md.PME:
		return pairsAndBonded
	case plain:
		return name
	case common && forces.Electrostatics == md.PME && switches[forces.LJModifier] != "":
		return name + switches[forces.LJModifier]
	case forces.LJModifier == md.LJPotentialSwitch && forces.Electrostatics == md.PME && e.setup.list.triesImages == 0:
		return name + "_potential_switch" // which ends the term at its own cutoff
	}
	return name + "_general"
}
