package cpu

import (
	"fmt"
	"math"

	"warpscope/sim"
	"warpscope/sim/internal/threads"
	"warpscope/sim/md"
	"warpscope/sim/md/cpu/internal/kernel"
	"warpscope/sim/md/mdmath"
)

const (
	// listLifePS balances the cost of building a list against that of the buffer which a longer life needs.
	listLifePS = 0.02
	// The tolerances, in kJ/mol/ps an atom, are about twenty times the drift that they cause in water.
	// With no thermostat nothing takes that heat away.
	thermostatTolerance = 5e-3
	isolatedTolerance   = 2e-4

	// maxPartners bounds the atoms inside one atom's cutoff. A list takes a quarter of a byte a partner.
	maxPartners       = 200_000
	liquidAtomsPerNM3 = 100
)

// listSteps divides the round intervals at which jobs save their state.
func listSteps(timeStepPS float64) int64 {
	for _, steps := range []int64{20, 10} {
		if float64(steps)*timeStepPS <= listLifePS*1.001 {
			return steps
		}
	}
	return 5
}

func checkListSize(job *md.Job) error {
	cutoff := job.Forces.CutoffNM
	if min(float64(len(job.System.Atoms)), liquidAtomsPerNM3*4*math.Pi/3*cutoff*cutoff*cutoff) > maxPartners {
		return &sim.InputError{
			Problem: fmt.Sprintf("a cutoff of %g nm gives each of %d atoms more than %d partners",
				cutoff, len(job.System.Atoms), maxPartners),
			Remedy: "use a shorter cutoff",
		}
	}
	return nil
}

// listCutoff sizes each list for the temperature at which it is built, since a system may run far hotter than its job
// says, as one does that was never minimised.
type listCutoff struct {
	job       *md.Job
	pool      *threads.Pool
	steps     int64
	tolerance float64
	degrees   float64
	hottestK  float64
	byLevel   [8]float64 // nm; zero until it is first needed
}

// levelRatio is the ratio of temperatures between two sizes of list. Fluctuations stay within half a level.
const levelRatio = 1.5

func newListCutoff(job *md.Job, pool *threads.Pool) *listCutoff {
	c := &listCutoff{
		job:       job,
		pool:      pool,
		steps:     listSteps(job.Dynamics.TimeStepPS),
		tolerance: thermostatTolerance,
		degrees:   mdmath.Total(mdmath.DegreesOfFreedom(job)),
		hottestK:  mdmath.HottestK(job),
	}
	if job.Dynamics.Thermostat == md.NoThermostat {
		c.tolerance = isolatedTolerance
	}

	return c
}

func (c *listCutoff) kinetic(velocities []md.Vec3) float64 {
	parts := make([]float64, len(velocities)/kernel.ChunkAtoms+1)
	c.pool.Ranges(len(velocities), kernel.ChunkAtoms, func(first, end int) {
		part := md.System{Atoms: c.job.System.Atoms[first:end]}
		parts[first/kernel.ChunkAtoms] = mdmath.Kinetic(&part, velocities[first:end])
	})
	return mdmath.Total(parts)
}

// atNM returns the cutoff and the buffer together.
func (c *listCutoff) atNM(state *md.State) float64 {
	temperatureK := mdmath.TemperatureK(c.kinetic(state.Velocities), c.degrees)
	level := 0
	for level < len(c.byLevel)-1 && temperatureK > c.hottestK*math.Pow(levelRatio, float64(level)+0.5) {
		level++
	}
	if c.byLevel[level] == 0 {
		buffer := mdmath.ListBufferAtNM(c.job, c.steps, c.tolerance, c.hottestK*math.Pow(levelRatio, float64(level)))
		c.byLevel[level] = min(c.job.Forces.CutoffNM+buffer, kernel.MaxCutoffNM)
	}
	return c.byLevel[level]
}
