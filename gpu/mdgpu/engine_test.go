package mdgpu

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"warpscope/gpu"
	"warpscope/gpu/device"
	"warpscope/gpu/internal/gputest"
	"warpscope/sim/md"
	"warpscope/sim/md/mdtest"
	"warpscope/sim/md/reference"
)

func newEngine(job *md.Job, options device.Options) (*Engine, error) {
	d, err := gputest.Open(options)
	if err != nil {
		return nil, err
	}
	return New(d, job)
}

func TestEngine(t *testing.T) {
	mdtest.Run(t, mdtest.Subject{
		New:       func(job *md.Job) (md.Engine, error) { return newEngine(job, device.Options{}) },
		Tolerance: 1e-4,

		FusesByKernel: !gputest.Emulated,
	})
}

func requireSameState(t *testing.T, got, want *Engine) {
	t.Helper()
	if !reflect.DeepEqual(must(got.State())(t), must(want.State())(t)) {
		t.Fatal("the states differ")
	}
}

func smallJob() *md.Job {
	job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(1.9), Chains: 2})
	job.Dynamics.Thermostat = md.VRescale
	job.Dynamics.ThermostatSteps = 5
	return job
}

// groupedJob stops two centre groups, with their rotation, at every step that builds a list.
func groupedJob() *md.Job {
	job := smallJob()
	mdtest.UseReactionField(job)
	job.Dynamics.StopCentreSteps = 2
	job.Dynamics.StopRotation = true
	for i, atom := range job.System.Atoms {
		job.System.Atoms[i].CentreGroup = uint8(atom.ResidueNumber % 2)
	}
	return job
}

func TestOneBlockGivesTheSameBits(t *testing.T) {
	sameBitsWithinGrid(t, smallJob(), 12, 1)
	sameBitsWithinGrid(t, groupedJob(), 6, 1)
}

func TestOnlyExclusionsThatCanStrayGetATerm(t *testing.T) {
	job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(2.2), Chains: 1, Water: mdtest.FiveSiteWater})
	var terms termList
	terms.addFarExclusions(job)
	if len(terms) > 0 {
		t.Errorf("%d pairs that bonds hold got a term", len(terms))
	}
	job.System.Bonded[md.HarmonicBond].Parameters[1] = 0
	terms.addFarExclusions(job)
	if len(terms) == 0 {
		t.Error("no pair over a bond of no stiffness got a term")
	}
}

// Steps that measure launch the bonded terms apart, and the others with the pairs.
func TestBondedTermsBesideThePairsMoveTheAtomsAlike(t *testing.T) {
	job := smallJob()
	job.Forces.Electrostatics = md.ReactionField
	job.Output.EnergySteps = 0
	sameBitsWithinGrid(t, job, 6, 1)
	measured := *job
	measured.Output.EnergySteps = 1
	together := start(t, job, device.Options{})
	apart := start(t, &measured, device.Options{})
	must(together.Advance(6))(t)
	must(apart.Advance(6))(t)
	fused := func(l gpu.Launch) bool { return l.Kernel == pairsAndBonded }
	if !slices.ContainsFunc(together.device.Plan().Launches, fused) {
		t.Errorf("%s was not launched", pairsAndBonded)
	}
	miss := relativeRMS(must(together.State())(t).Velocities, must(apart.State())(t).Velocities)
	if !(miss < 1e-4) {
		t.Errorf("the velocities differ by %.1e", miss)
	}
}

func TestSerialLaunchesGiveTheSameBits(t *testing.T) {
	sameBitsWith(t, smallJob(), 12, device.Options{Serial: true})
}

func TestAFullListGrowsAndChangesNothing(t *testing.T) {
	t.Run("plain", func(t *testing.T) { checkFullList(t, smallJob()) })
	t.Run("centre-groups", func(t *testing.T) { checkFullList(t, groupedJob()) })
}

func checkFullList(t *testing.T, job *md.Job) {
	t.Helper()
	roomy := start(t, job, device.Options{})
	cramped := start(t, job, device.Options{})
	want := must(roomy.Advance(3 * roomy.Stride()))(t)
	got := must(cramped.Advance(roomy.Stride()))(t)
	cramped.growList(2 * warpLanes)
	got = append(got, must(cramped.Advance(2*roomy.Stride()))(t)...)
	if cramped.setup.list.capacity <= 4*warpLanes || !reflect.DeepEqual(got, want) {
		t.Errorf("the capacity is %d; samples\n%v\nwant\n%v", cramped.setup.list.capacity, got, want)
	}
	requireSameState(t, cramped, roomy)
}

func TestBothHalvesOfAListsLifeHaveEveryPair(t *testing.T) {
	e := start(t, smallJob(), device.Options{})
	for _, step := range []int64{e.youngSteps() - 1, e.Stride() - 1} {
		if miss := missOfOrdinaryStep(t, e, step); !(miss < 1e-5) {
			t.Errorf("at step %d the forces are off by %.1e", step, miss)
		}
	}
	var young, all int32
	for _, length := range e.setup.list.lengths.Read(e.device, e.slotCount/clusterAtoms) {
		young += length.young
		all += length.all
	}
	if young >= all {
		t.Errorf("a young list has %d entries, and an old one %d", young, all)
	}
}

// Only large jobs share lists, and only those with little water take every kind of turn.
func TestSharedListsAndEveryKindOfTurnHaveEveryPair(t *testing.T) {
	job := smallJob()
	want := must(must(reference.New(job))(t).Evaluate())(t)
	for _, plainTurnLimit := range []int32{fewLJAtoms, clusterAtoms} {
		e := start(t, job, device.Options{})
		e.setup.atoms.plainTurnLimit = plainTurnLimit
		e.shareLists(e.slotCount / clusterAtoms * 3 / 4)
		device.SetSeated(e.device, "jobs", &e.setup)
		got := must(e.Evaluate())(t)
		energyMiss := math.Abs(got.Energies[md.TermLJ]/want.Energies[md.TermLJ] - 1)
		young := missOfOrdinaryStep(t, e, 1)
		forceMiss := max(relativeRMS(got.Forces, want.Forces), young, missOfOrdinaryStep(t, e, e.youngSteps()))
		if !(energyMiss < 1e-5 && forceMiss < 1e-5) {
			t.Errorf("at %d the energy is off by %.1e and the forces by %.1e", plainTurnLimit, energyMiss, forceMiss)
		}
	}
}

func TestSwitchesHaveTheirForcesInOrdinarySteps(t *testing.T) {
	for kernel, modifier := range map[string]md.LJModifier{
		"pairs_ewald_force_switch":     md.LJForceSwitch,
		"pairs_ewald_potential_switch": md.LJPotentialSwitch,
	} {
		job := smallJob()
		job.Forces.LJModifier = modifier
		if modifier == md.LJPotentialSwitch {
			job.Forces.LJCutoffNM -= 0.1
		}
		job.Forces.SwitchNM = job.Forces.LJCutoffNM - 0.2
		e := start(t, job, device.Options{})
		if miss := missOfOrdinaryStep(t, e, 1); e.pairKernel(0) != kernel || !(miss < 1e-5) {
			t.Errorf("%s is off by %.1e; want %s", e.pairKernel(0), miss, kernel)
		}
	}
}

func TestBothWaysOfSortingHaveEveryPair(t *testing.T) {
	for kernel, stretch := range map[string]md.Vec3{
		"sort_offsets_and_scatter": {3, 3, 3}, "sort_offsets": {5, 5, 1}, "sort_scatter": {1, 1, 8},
	} {
		job := smallJob()
		mdtest.UseReactionField(job)
		for axis, factor := range stretch {
			job.Start.Box[axis][axis] *= factor
		}
		e := start(t, job, device.Options{})
		miss := missOfOrdinaryStep(t, e, e.stride+1)
		isUsed := slices.ContainsFunc(e.device.Plan().Launches, func(l gpu.Launch) bool { return l.Kernel == kernel })
		if !isUsed || !(miss < 1e-5) {
			t.Errorf("cells %v: %s is used: %t; forces are off by %.1e", e.setup.list.cells, kernel, isUsed, miss)
		}
	}
}

func TestPlanNamesEveryLaunchOfARun(t *testing.T) {
	e := start(t, smallJob(), device.Options{})
	must(e.Advance(12))(t)
	plan := must(planOn(smallJob(), e.device.Properties()))(t)
	for _, made := range e.device.Plan().Launches {
		same := func(l gpu.Launch) bool { return l.Kernel == made.Kernel && l.Grid == made.Grid }
		if !slices.ContainsFunc(plan.Launches, same) {
			t.Errorf("the plan lacks %+v", made)
		}
	}
	if plan.MemoryBytes < e.device.UsedBytes() {
		t.Errorf("the plan has %d bytes, and the run %d", plan.MemoryBytes, e.device.UsedBytes())
	}
}

func TestPlanHasTheLargestGridOfAnyCard(t *testing.T) {
	limits := gpu.LimitsOf([2]int{9, 0}, 1<<30)
	plan := must(Plan(smallJob(), limits))(t)
	for _, multiprocessors := range []int{1, 5, 132} {
		card := device.Properties{Limits: limits, Multiprocessors: multiprocessors, ThreadsPerMultiprocessor: 2048}
		own := must(planOn(smallJob(), card))(t)
		for _, made := range own.Launches {
			covers := func(l gpu.Launch) bool { return l.Kernel == made.Kernel && l.Grid[0] >= made.Grid[0] }
			if !slices.ContainsFunc(plan.Launches, covers) {
				t.Errorf("on %d multiprocessors, %+v is past the plan", multiprocessors, made)
			}
		}
		if fillsNoH100 := multiprocessors == 132; fillsNoH100 && !slices.Equal(own.Launches, plan.Launches) {
			t.Errorf("the plan is %+v, and an H100's %+v", plan.Launches, own.Launches)
		}
	}
}

func TestEwaldFitHoldsForEveryUsualTolerance(t *testing.T) {
	for _, reach := range []float64{1, 2.2, 2.75, 3.12, 3.46, 4.05, 4.6} { // erfc from 0.16 to 1e-10
		const cutoffNM = 0.9
		beta := reach / cutoffNM
		fit, err := fitEwald(beta, cutoffNM)
		if err != nil {
			t.Fatal(err)
		}
		for r := 0.01; r < cutoffNM; r += 0.003 {
			p, q := 1.0, 0.0
			for _, coefficient := range slices.Backward(fit.numerator[:]) {
				p = p*r*r + float64(coefficient)
			}
			for _, coefficient := range slices.Backward(fit.denominator[:]) {
				q = q*r*r + float64(coefficient)
			}
			share := float64(fit.constant) + p/q
			// In units of β², the force between unit charges about one water apart.
			miss := math.Abs(share/(beta*beta*beta)-meshShare(beta*r)) * beta * r
			if !(miss < 2e-5) {
				t.Fatalf("with β·rc = %v the force is off by %.1e at %.3f nm", reach, miss, r)
			}
		}
	}
}
