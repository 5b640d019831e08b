package cpu

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"warpscope/sim/internal/threads"
	"warpscope/sim/md"
	"warpscope/sim/md/cpu/internal/kernel"
	"warpscope/sim/md/mdmath"
	"warpscope/sim/md/mdtest"
	"warpscope/sim/md/reference"
)

func newCPU(job *md.Job) (md.Engine, error) { return New(job, Options{}) }

func TestContract(t *testing.T) {
	t.Parallel()
	mdtest.Run(t, mdtest.Subject{Tolerance: 1e-4, New: newCPU})
}

func TestContractWithPlainKernels(t *testing.T) {
	t.Parallel()
	mdtest.Run(t, mdtest.Subject{Tolerance: 1e-4, New: func(job *md.Job) (md.Engine, error) {
		return newEngine(job, Options{}, kernel.Plain{})
	}})
}

func advanced(t *testing.T, job *md.Job, options Options, steps int64) (md.Engine, *md.State, []md.Sample) {
	t.Helper()
	return advancedBy(t, kernel.Best(), job, options, steps)
}

func advancedBy(
	t *testing.T, kernels kernel.Set, job *md.Job, options Options, steps int64,
) (md.Engine, *md.State, []md.Sample) {
	t.Helper()
	engine, err := newEngine(job, options, kernels)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	samples, err := engine.Advance(steps)
	if err != nil {
		t.Fatal(err)
	}
	state, err := engine.State()
	if err != nil {
		t.Fatal(err)
	}
	return engine, state, samples
}

func TestThreadsChangeNoBit(t *testing.T) {
	job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(3.4), Water: mdtest.LinearSiteWater, Chains: 12, Ions: 6})
	d := &job.Dynamics
	d.Thermostat = md.VRescale
	d.ThermostatSteps = 2
	d.StopCentreSteps = 3
	d.Barostat = md.CellRescale
	d.BarostatSteps = 4
	d.BarostatTauPS = 1
	d.CompressibilityPerBar = md.Vec3{4.5e-5, 4.5e-5, 4.5e-5}
	_, want, wantSamples := advanced(t, job, Options{Threads: 1}, 25)
	for _, threads := range []int{2, 7} {
		_, got, samples := advanced(t, job, Options{Threads: threads}, 25)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(samples, wantSamples) {
			t.Errorf("%d threads gave other bits than one", threads)
		}
	}
}

// splitTypes gives each Lennard-Jones type that many twins, each a little weaker, and deals the atoms among them.
func splitTypes(system *md.System, twins int) {
	old := system.LJTypes
	types := old * twins
	table := make([]md.LennardJones, types*types)
	for pair := range table {
		a, b := pair/types, pair%types
		table[pair] = system.LennardJones[a%old*old+b%old]
		table[pair].C6 *= 1 - 0.001*float64(a/old+b/old)
	}
	for i := range system.Atoms {
		system.Atoms[i].LJType += int32(i / 3 % twins * old)
	}
	system.LJTypes = types
	system.LennardJones = table
}

func TestTheWidthOfTheVectorsChangesNoBit(t *testing.T) {
	sets := kernel.Vectorised()
	if len(sets) < 2 {
		t.Skip("this processor has no AVX-512")
	}
	for name, change := range map[string]func(*md.Job){
		"mesh":                      func(*md.Job) {},
		"reaction field":            mdtest.UseReactionField,
		"shorter Lennard-Jones":     func(job *md.Job) { job.Forces.LJCutoffNM = 0.9 * job.Forces.CutoffNM },
		"more types than registers": func(job *md.Job) { splitTypes(&job.System, 12) },
	} {
		job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(2.6), Chains: 6, Ions: 4})
		job.Output.EnergySteps = 5
		change(job)
		_, want, wantSamples := advancedBy(t, sets[0], job, Options{}, 12)
		_, got, samples := advancedBy(t, sets[1], job, Options{}, 12)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(samples, wantSamples) {
			t.Errorf("%s: AVX-512 gave other bits than AVX2", name)
		}
	}
}

func TestManyTypesGiveTheReferencesEnergy(t *testing.T) {
	job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(2.2), Chains: 4})
	splitTypes(&job.System, 12)
	want := potential(t, job, reference.New)
	if got := potential(t, job, newCPU); math.Abs(got-want) > 1e-5*math.Abs(want) {
		t.Errorf("the potential is %v, and the reference's %v", got, want)
	}
}

func TestSamplingChangesNoBit(t *testing.T) {
	job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(2), Chains: 2})
	_, want, _ := advanced(t, job, Options{}, 12)
	job.Output.EnergySteps = 0
	_, got, _ := advanced(t, job, Options{}, 12)
	if !reflect.DeepEqual(got, want) {
		t.Error("taking samples changed the trajectory")
	}
}

func TestListsWidenForAHotState(t *testing.T) {
	job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(2)})
	mdtest.UseReactionField(job)
	hot := job.Start
	mdmath.DrawVelocities(job, &hot, 1000)
	r := newListCutoff(job, threads.New(1))
	want := job.Forces.CutoffNM + mdmath.ListBufferAtNM(job, r.steps, r.tolerance, 1000)
	cool := r.atNM(&job.Start)
	got := r.atNM(&hot)
	if math.Abs(got-want) > 0.02 || got < cool+0.05 {
		t.Errorf("lists reach %g nm at 300 K and %g nm at 1000 K, want about %g nm there", cool, got, want)
	}
}

// Each seed draws a box of any shape and filling, with atoms on its faces and far outside it.
func TestPairsAreFoundInAnyBox(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
		box := md.Box{
			{between(1, 6), 0, 0},
			{between(-4, 4), between(1, 6), 0},
			{between(-4, 4), between(-4, 4), between(1, 6)},
		}
		job := mdtest.Build(mdtest.Recipe{Box: box, Water: mdtest.NoWater})
		widths := box.WidthsNM()
		mdtest.SetCutoff(job, between(0.2, 0.4999)*slices.Min(widths[:]))
		mdtest.UseReactionField(job)
		job.Start.Velocities = nil
		filled := md.Vec3{between(0.1, 1), between(0.1, 1), between(0.1, 1)}
		for atom := range 2 + random.IntN(500) {
			var fractions md.Vec3
			for axis := range fractions {
				fractions[axis] = between(0, filled[axis]) + float64(random.IntN(7)-3)
			}
			if atom%5 == 0 {
				fractions[atom%3] = math.Round(fractions[atom%3]) - 1e-17*float64(atom%2)
			}
			job.System.Atoms = append(job.System.Atoms, md.Atom{MassAMU: 10, ChargeE: between(0.5, 1)})
			job.Start.PositionsNM = append(job.Start.PositionsNM, box.Cartesian(fractions))
			if atom%9 == 1 {
				job.System.Exclusions = append(job.System.Exclusions, [2]int32{int32(atom - 1), int32(atom)})
			}
		}
		got := potential(t, job, newCPU)
		want := potential(t, job, reference.New)
		if math.Abs(got-want) > 3e-6*math.Abs(want)+1e-3 {
			t.Errorf("seed %d gives %.9g, want %.9g", seed, got, want)
		}
	}
}

func TestAStrayAtomCostsTheOthersNoPrecision(t *testing.T) {
	job := mdtest.Build(mdtest.Recipe{Chains: 4})
	job.System.Atoms = append(job.System.Atoms, md.Atom{MassAMU: 23, ChargeE: 1})
	job.Start.PositionsNM = append(job.Start.PositionsNM, md.Vec3{0, 0, -1e5})
	job.Start.Velocities = nil
	got := potential(t, job, newCPU)
	want := potential(t, job, reference.New)
	if math.Abs(got-want) > 1e-3 {
		t.Errorf("the potential is %.9g, want %.9g", got, want)
	}
}

func potential(t *testing.T, job *md.Job, create func(*md.Job) (md.Engine, error)) float64 {
	t.Helper()
	engine, err := create(job)
	if err != nil {
		t.Fatal(err)
	}
	evaluation, err := engine.Evaluate()
	if err := errors.Join(err, engine.Close()); err != nil {
		t.Fatal(err)
	}
	return evaluation.Energies.Potential()
}

func TestRefusesWhatItCannotHold(t *testing.T) {
	crowd := mdtest.Build(mdtest.Recipe{})
	crowd.System.Atoms = slices.Repeat([]md.Atom{{MassAMU: 1}}, maxPartners+1)
	crowd.Start = md.State{PositionsNM: make([]md.Vec3, maxPartners+1)}
	steep := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(2)})
	steep.Forces.Mesh.BetaPerNM = 40
	for want, job := range map[string]*md.Job{"partners": crowd, "Ewald coefficient": steep} {
		if _, err := newCPU(job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal that names the %s", err, want)
		}
	}
}

func TestStagesAreAnnouncedAndTimed(t *testing.T) {
	var announced, timed []string
	announce := func(step int64, stage int) {
		if step == 0 {
			announced = append(announced, StageNames()[stage])
		}
	}
	job := mdtest.Build(mdtest.Recipe{Box: mdtest.Cube(2)})
	engine, _, _ := advanced(t, job, Options{OnStage: announce}, 4)
	for _, timing := range engine.Timings() {
		timed = append(timed, timing.Name)
		want := 1.0
		if timing.Name == "pair_list" {
			want = 0.25
		}
		if timing.CallsPerStep != want {
			t.Errorf("%s has %g calls a step, want %g", timing.Name, timing.CallsPerStep, want)
		}
	}
	want := []string{"pair_list", "pairs", "bonded", "mesh_spread", "mesh_solve", "mesh_gather", "update"}
	if !slices.Equal(announced, want) || !slices.Equal(timed, want) {
		t.Errorf("announced %v and timed %v, want %v", announced, timed, want)
	}
}
