package mdgpu

import (
	"warpscope/gpu"
	"warpscope/gpu/device"
	"warpscope/sim/md"
)

// Plan returns each kind of launch that a job makes, with its largest grid within the limits, and the memory that it
// allocates. It needs no card. The driver's own context takes a few hundred MB more.
func Plan(job *md.Job, limits gpu.Limits) (gpu.Plan, error) {
	return planOn(job, device.Widest(limits))
}

func planOn(job *md.Job, card device.Properties) (gpu.Plan, error) {
	d, err := device.Dry(card)
	if err != nil {
		return gpu.Plan{}, err
	}
	e, err := New(d, job)
	if err != nil {
		return gpu.Plan{}, err
	}
	e.queueEvaluation(0)
	// Each kind of work is due at step 0, and comes alone at the next step or at its own interval.
	e.queueChunk(2)
	slowSteps := job.Dynamics.SlowForceSteps
	for _, step := range []int64{max(slowSteps-1, 0), slowSteps, job.Dynamics.BarostatSteps, job.Output.CellSteps} {
		e.step = step
		e.queueChunk(step + 1)
	}
	return d.Plan(), e.Close()
}
