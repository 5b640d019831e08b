package amber

import (
	"reflect"
	"testing"

	"warpscope/sim/md"
)

func TestEveryOutputIsAskedFor(t *testing.T) {
	file := func(stem string, format md.TrajectoryFormat, atoms []int32, x, v, f int64) md.Trajectory {
		intervals := md.Intervals{PositionSteps: x, VelocitySteps: v, ForceSteps: f}
		return md.Trajectory{Stem: stem, Format: format, Atoms: atoms, Intervals: intervals}
	}
	three := []int32{0, 1, 2}
	for settings, change := range map[string]func(*md.Output){
		"": func(*md.Output) {},
		"ntwv=4, ntwf=6, ntwprt=3, ioutfm=0": func(out *md.Output) {
			out.Trajectories = []md.Trajectory{
				file("trajectory", md.MDCRD, three, 20, 0, 0),
				file("velocities", md.MDCRD, three, 0, 4, 0),
				file("forces", md.MDCRD, three, 0, 0, 6),
			}
		},
		"ntwv=-1, ntwf=-1": func(out *md.Output) {
			out.Trajectories[0] = file("trajectory", md.NetCDF, nil, 20, 20, 20)
		},
		"ntwr=-10, ntxo=1": func(out *md.Output) {
			out.CheckpointSteps = 10
			out.Restarts = md.Restarts{
				Format: md.RestartText, Series: []md.RestartSeries{{Prefix: "restart_", EverySteps: 10}},
			}
		},
		"ntp=2":          func(out *md.Output) { out.CellSteps = out.EnergySteps },
		"ntwe=20, ntp=1": func(out *md.Output) { out.EnergySteps, out.CellSteps, out.PressureTensorSteps = 10, 20, 20 },
		"iwrap=1": func(out *md.Output) {
			out.Restarts.Wrap = md.Wrap{Molecules: md.WrapAll, Nearest: true}
			out.Trajectories[0].Wrap = out.Restarts.Wrap
		},
		"imin=1, maxcyc=80, ntwv=4, ntwf=4, ntwe=4": func(*md.Output) {},
	} {
		want := md.Output{
			EnergySteps: 50, CheckpointSteps: 80, Trajectories: []md.Trajectory{md.UsualTrajectory("amber", 20)},
		}
		change(&want)
		job := loadJob(t, fixtureInput(t, "opc", cntrl(small+"nstlim=80, ntwx=20, "+settings)))
		if !reflect.DeepEqual(job.Output, want) {
			t.Errorf("%q gave %+v, want %+v", settings, job.Output, want)
		}
	}
	wrap := loadJob(t, fixtureInput(t, "tip5p", cntrl(small+"iwrap=1"))).Output.Restarts.Wrap
	if wrap != (md.Wrap{Molecules: md.WrapAll, CentreFractions: md.Vec3{0.5, 0.5, 0.5}}) {
		t.Errorf("a rectangular box is wrapped as %+v", wrap)
	}
}
