package mdgpu

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/stat"

	"warpscope/gpu"
	"warpscope/gpu/device"
	"warpscope/gpu/internal/gputest"
	"warpscope/sim/gromacs"
	"warpscope/sim/md"
	"warpscope/sim/md/reference"
)

// realJobs returns the GROMACS jobs in the folders that the pattern $WARPSCOPE_JOBS matches. Whoever sets that
// wants jobs run, so a pattern that gives none is a failure.
func realJobs(tb testing.TB) map[string]*md.Job {
	tb.Helper()
	pattern := os.Getenv("WARPSCOPE_JOBS")
	if pattern == "" {
		tb.Skip("set WARPSCOPE_JOBS to a pattern of job folders")
	}
	jobs := map[string]*md.Job{}
	for _, path := range must(filepath.Glob(pattern))(tb) {
		if !must(os.Stat(path))(tb).IsDir() {
			continue
		}
		files := must(gromacs.Find(path))(tb)
		if files == nil {
			tb.Logf("%s holds no GROMACS job", path)
			continue
		}
		job := must(gromacs.Load(md.Input{Files: files}))(tb)
		job.Dynamics.Seed = 1
		jobs[filepath.Base(path)] = job
	}
	if len(jobs) == 0 {
		tb.Fatalf("WARPSCOPE_JOBS=%s matches no folder with a GROMACS job; give an absolute pattern", pattern)
	}
	if gputest.Emulated {
		tb.Skip("real jobs need a card, and the cuda tag")
	}
	return jobs
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func start(tb testing.TB, job *md.Job, options device.Options) *Engine {
	tb.Helper()
	e := must(newEngine(job, options))(tb)
	tb.Cleanup(func() {
		if err := e.Close(); err != nil {
			tb.Error(err)
		}
	})
	return e
}

func relativeRMS(got, want []md.Vec3) float64 {
	var errors, sizes float64
	for i := range want {
		difference := got[i].Sub(want[i])
		errors += difference.Dot(difference)
		sizes += want[i].Dot(want[i])
	}
	return math.Sqrt(errors / sizes)
}

// The forces are those of an ordinary step: the kernels that skip the energies, and the list as it stands.
func TestRealJobsMatchTheReferenceWhenTheListIsOldest(t *testing.T) {
	for name, job := range realJobs(t) {
		t.Run(name, func(t *testing.T) {
			e := start(t, job, device.Options{})
			for _, step := range []int64{100*e.Stride() + e.youngSteps() - 1, 101*e.Stride() - 1} {
				miss := missOfOrdinaryStep(t, e, step)
				t.Logf("at step %d, forces within %.1e", step, miss)
				if !(miss < 1e-4) {
					t.Error("the forces are not within 1e-4")
				}
			}
		})
	}
}

// missOfOrdinaryStep advances to a step, and leaves the engine there with its list.
func missOfOrdinaryStep(t *testing.T, e *Engine, step int64) float64 {
	t.Helper()
	must(e.Advance(step - e.step))(t)
	e.beginBatch(0, false)
	e.computeForces(e.workAt(step) & stepYoungList)
	e.overAtoms("collect_forces")
	got := e.setup.atoms.scratch.Read(e.device, len(e.job.System.Atoms))

	exact := must(reference.New(e.job))(t)
	if err := exact.SetState(must(e.State())(t)); err != nil {
		t.Fatal(err)
	}
	return relativeRMS(got, must(exact.Evaluate())(t).Forces)
}

func TestRealJobsEndInTheSameBitsOnAnOldCardsGrid(t *testing.T) {
	for name, job := range realJobs(t) {
		t.Run(name, func(t *testing.T) { sameBitsWithinGrid(t, job, 300, 65535) })
	}
}

func TestRealJobsEndInTheSameBitsLaunchedOneByOne(t *testing.T) {
	for name, job := range realJobs(t) {
		t.Run(name, func(t *testing.T) { sameBitsWith(t, job, 1000, device.Options{Serial: true}) })
	}
}

func TestRealJobsConserveEnergy(t *testing.T) {
	const durationPS, mostDrift = 200, 2e-4
	for name, job := range realJobs(t) {
		t.Run(name, func(t *testing.T) {
			job.Dynamics.Thermostat = md.NoThermostat
			job.Dynamics.Barostat = md.NoBarostat
			steps := int64(durationPS / job.Dynamics.TimeStepPS)
			e := start(t, job, device.Options{})
			var times, energies []float64
			for _, s := range must(e.Advance(steps))(t) {
				times = append(times, float64(s.Step)*job.Dynamics.TimeStepPS)
				energies = append(energies, (s.Energies.Potential()+s.Kinetic)/float64(len(job.System.Atoms)))
			}
			_, drift := stat.LinearRegression(times, energies, nil, false)
			t.Logf("drift %.2e kJ/mol/ps an atom", drift)
			if !(math.Abs(drift) < mostDrift) {
				t.Errorf("the drift is not within %g", mostDrift)
			}
		})
	}
}

func sameBitsWithinGrid(t *testing.T, job *md.Job, steps int64, blocks int) {
	t.Helper()
	limits := gpu.LimitsOf([2]int{2, 0}, math.MaxInt64)
	limits.Grid[0] = blocks
	sameBitsWith(t, job, steps, device.Options{Limits: &limits})
}

func sameBitsWith(t *testing.T, job *md.Job, steps int64, options device.Options) {
	t.Helper()
	usual := start(t, job, device.Options{})
	other := start(t, job, options)
	must(usual.Advance(steps))(t)
	must(other.Advance(steps))(t)
	requireSameState(t, other, usual)
}

// BenchmarkStep reports the engine alone, and each kernel's share, for work on the kernels.
func BenchmarkStep(b *testing.B) {
	for name, job := range realJobs(b) {
		b.Run(name, func(b *testing.B) {
			const steps = 1000
			e := start(b, job, device.Options{})
			must(e.Advance(steps))(b)
			for b.Loop() {
				must(e.Advance(steps))(b)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*steps), "µs/step")
			b.ReportMetric(float64(e.device.UsedBytes())/float64(len(job.System.Atoms)), "B/atom")
			for _, timing := range e.Timings() {
				b.ReportMetric(timing.USPerStep, timing.Name)
			}
		})
	}
}
