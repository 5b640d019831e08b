package worker

import (
	"fmt"
	"time"

	"warpscope/app/model"
	"warpscope/gpu"
	"warpscope/gpu/recorder"
	"warpscope/sim/md"
	"warpscope/sim/md/cpu"
	"warpscope/sim/md/reference"
	"warpscope/sim/spiking/circuit"
	spikecpu "warpscope/sim/spiking/cpu"
)

// The devices of the CPU backend.
const (
	DeviceCPU       = "cpu"
	DeviceReference = "reference"
)

// CPU is the Backend of DeviceCPU and DeviceReference.
func CPU(options Options) (model.Engines, error) {
	engines := model.Engines{
		Molecular: reference.New,
		Drill: func(name string, step int64) error {
			return drillOnCPU(options.Recorder, name, step)
		},
	}
	if options.Device == DeviceReference {
		return engines, nil
	}
	engines.Molecular = func(job *md.Job) (md.Engine, error) {
		onStage, err := stamper(options, cpu.StageNames())
		if err != nil {
			return nil, err
		}
		return cpu.New(job, cpu.Options{Threads: options.Threads, Pins: options.Members <= 1, OnStage: onStage})
	}
	engines.Spiking = func(c *circuit.Circuit) (circuit.Engine, error) {
		onStage, err := stamper(options, spikecpu.StageNames())
		if err != nil {
			return nil, err
		}
		return spikecpu.New(c, spikecpu.Options{Threads: options.Threads, OnStage: onStage})
	}
	return engines, nil
}

// stamper returns the function with which a CPU engine tells the flight recorder that a stage starts.
func stamper(options Options, stages []string) (func(step int64, stage int), error) {
	slots := make([]recorder.Slot, len(stages))
	for i, name := range stages {
		slot, err := options.Recorder.Describe(gpu.Launch{Kernel: name, Stream: recorder.MainStream})
		if err != nil {
			return nil, err
		}
		slots[i] = slot
	}
	return func(step int64, stage int) {
		options.Recorder.Stamp(slots[stage], step, tickNS())
		if options.Trace != nil {
			fmt.Fprintf(options.Trace, "%s step %d\n", stages[stage], step)
		}
	}, nil
}

var processStart = time.Now()

func tickNS() int64 { return int64(time.Since(processStart)) + 1 }
