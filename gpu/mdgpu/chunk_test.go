package mdgpu

import (
	"reflect"
	"testing"

	"warpscope/gpu"
	"warpscope/gpu/device"
	"warpscope/sim/md/mdtest"
)

func TestLongChunksChangeNoBit(t *testing.T) {
	job := smallJob()
	mdtest.UseReactionField(job)
	job.Output.EnergySteps = 25
	job.Dynamics.StopCentreSteps = 50
	long, short := start(t, job, device.Options{}), start(t, job, device.Options{})
	long.stepsQueued = stepsBeforeLong
	if end := long.chunkEnd(60); end != longChunkSteps {
		t.Fatalf("the first chunk ends at step %d", end)
	}
	if !reflect.DeepEqual(must(long.Advance(60))(t), must(short.Advance(60))(t)) {
		t.Error("the samples differ")
	}
	requireSameState(t, long, short)
}

// Each kind costs a capture, so work at odd intervals must stay in short chunks.
func TestLongChunksAreOfFewKinds(t *testing.T) {
	const steps = 100_000
	for energySteps, leastLongShare := range map[int64]float64{100: 0.99, 1000: 0.89, 333: 0.6, 7: 0} {
		job := smallJob()
		job.Output.EnergySteps = energySteps
		job.Dynamics.StopCentreSteps = 100
		card := must(device.Dry(device.Widest(gpu.LimitsOf([2]int{9, 0}, 1<<30))))(t)
		e := must(New(card, job))(t)
		kinds := map[[longChunkSteps]work]bool{}
		var longSteps int64
		for e.step < steps {
			end := e.chunkEnd(steps)
			if end-e.step > e.stride {
				var kind [longChunkSteps]work
				for i := range kind {
					kind[i] = e.workAt(e.step + int64(i))
				}
				kinds[kind] = true
				longSteps += end - e.step
			}
			e.step, e.stepsQueued = end, end
		}
		if len(kinds) > 2 || float64(longSteps) < leastLongShare*steps {
			t.Errorf("with energies every %d steps, %d steps are in %d kinds", energySteps, longSteps, len(kinds))
		}
	}
}
