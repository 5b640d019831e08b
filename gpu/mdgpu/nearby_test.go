package mdgpu

import (
	"reflect"
	"testing"

	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/mdtest"
)

func TestBoundsChangeNoBitWithoutABox(t *testing.T) {
	job := mdtest.Build(mdtest.Recipe{Chains: 30})
	mdtest.UseBorn(job, 0.8)
	for _, sphere := range job.System.SurfaceAtoms {
		shield := md.ShieldingAtom{Atom: sphere.Atom, RadiusNM: sphere.RadiusNM, WidthNM: 0.2, StrengthNM: 0.1}
		job.System.ShieldingAtoms = append(job.System.ShieldingAtoms, shield)
	}
	plain := start(t, job, device.Options{})
	bounded := start(t, job, device.Options{})
	for set := range pointSets {
		bounded.setup.pointGroups[set].allocateBounds(bounded.device)
	}
	device.SetSeated(bounded.device, "jobs", &bounded.setup)
	if !reflect.DeepEqual(must(bounded.Evaluate())(t), must(plain.Evaluate())(t)) {
		t.Error("the energies or forces differ")
	}
	for set, groups := range bounded.setup.pointGroups {
		if half := groups.bounds.Read(bounded.device, 1)[0].halfNM; !(half[0] > 0 && half[0] < 3) {
			t.Errorf("the first group of set %d reaches %v nm from its middle", set, half)
		}
	}
}
