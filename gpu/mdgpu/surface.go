package mdgpu

import (
	"warpscope/gpu/device"
	"warpscope/sim/md"
)

func (e *Engine) setUpSurface() {
	system := &e.job.System
	if !system.HasSurface() {
		return
	}
	var spheres, shields []int32
	largestNM := 0.0
	for _, sphere := range system.SurfaceAtoms {
		spheres = append(spheres, sphere.Atom)
		largestNM = max(largestNM, sphere.RadiusNM)
	}
	for _, shield := range system.ShieldingAtoms {
		shields = append(shields, shield.Atom)
		largestNM = max(largestNM, shield.RadiusNM)
	}
	e.groupPoints(pointsSpheres, spheres, 2*largestNM)
	e.groupPoints(pointsShields, shields, 2*largestNM)
	e.setup.surface = surfaceSetup{
		largestRadiusNM: float32(largestNM),
		skipsLoneAtoms:  flag(e.job.Forces.Surface.SkipsLoneAtoms),
		tension:         float32(e.job.Forces.Surface.Tension),
		spheres:         device.Upload(e.device, mapped(system.SurfaceAtoms, packSphere)),
		shields:         device.Upload(e.device, mapped(system.ShieldingAtoms, packShield)),
	}
}

func packSphere(s *md.SurfaceAtom) surfaceSphere {
	return surfaceSphere{s.Atom, float32(s.RadiusNM), float32(s.P1), float32(s.P2), float32(s.P3), float32(s.P4)}
}

func packShield(s *md.ShieldingAtom) shield {
	return shield{s.Atom, float32(s.RadiusNM), float32(s.WidthNM), float32(s.StrengthNM)}
}

func (e *Engine) computeSurface(w work) {
	system := &e.job.System
	measures := uint64(flag(w.measures()))
	e.over(device.Bonded, "surface_area", len(system.SurfaceAtoms)*warpLanes, pairThreads, measures)
	e.over(device.Bonded, "surface_shielding", len(system.ShieldingAtoms)*warpLanes, pairThreads, measures)
}
