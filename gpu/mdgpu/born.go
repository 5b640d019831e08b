package mdgpu

import (
	"math"

	"warpscope/gpu/device"
	"warpscope/sim/md/mdmath"
)

func (e *Engine) setUpBorn() {
	d := e.device
	settings := e.job.Forces.Born
	if settings == nil {
		return
	}
	spheres := mdmath.NewBornSpheres(e.job)
	rows := 0
	largestNM := 0.0
	for i := range spheres {
		rows = max(rows, spheres[i].Neck+1)
		largestNM = max(largestNM, spheres[i].ScaledNM)
	}
	necks := make([]float2, rows*rows)
	for i := range necks {
		peakNM, heightPerNM := mdmath.Neck(i/rows, i%rows)
		necks[i] = float2{float32(peakNM), float32(heightPerNM)}
	}
	leastInverse, standInNM := mdmath.RadiusBound(settings)
	e.setup.born = bornSetup{
		screeningReachNM:     float32(min(settings.MaxRadiusNM+largestNM, math.MaxFloat32)),
		isRescaled:           flag(settings.Rescale),
		neckScale:            float32(settings.NeckScale),
		neckReachNM:          mdmath.NeckReachNM,
		maxRadiusNM:          float32(min(settings.MaxRadiusNM, math.MaxFloat32)),
		leastInverse:         float32(leastInverse),
		buriedRadiusNM:       float32(standInNM),
		perSoluteDielectric:  float32(1 / settings.SoluteDielectric),
		perSolventDielectric: float32(1 / settings.SolventDielectric),
		kappaPerNM:           float32(settings.KappaPerNM),
		neckRows:             int32(rows),
		necks:                device.Upload(d, necks),
		spheres: device.Upload(d, mapped(spheres, func(s *mdmath.BornSphere) bornSphere {
			return bornSphere{float32(s.RadiusNM), float32(s.CoreNM), float32(s.ScaledNM), int32(s.Neck)}
		})),
		rescalings: device.Upload(d, mapped(spheres, func(s *mdmath.BornSphere) float3 {
			return float3{float32(s.Alpha), float32(s.Beta), float32(s.Gamma)}
		})),
		radiiNM:    device.Allocate[float32](d, len(spheres)),
		byIntegral: device.Allocate[float32](d, len(spheres)),
	}
}
