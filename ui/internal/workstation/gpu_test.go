package workstation

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"warpscope/app/devices"
	"warpscope/app/runfolder"
	"warpscope/sim"
)

// sitDownAtACard is sitDown with a GPU ticked: that of WARPSCOPE_TEST_DEVICE, or else the best at hand.
func sitDownAtACard(t *testing.T, files ...string) (*desk, devices.Device) {
	t.Helper()
	card, err := devices.Choose(os.Getenv("WARPSCOPE_TEST_DEVICE"))
	must(t, err)
	if card.GPU == nil {
		t.Skip("no GPU is usable. " + cmp.Or(card.Reason, "WARPSCOPE_TEST_DEVICE names the "+card.Name))
	}
	t.Setenv("WARPSCOPE_TEST_DEVICE", card.ID)
	return sitDown(t, files...), card
}

func TestThePeptideIsRunAndWatchedOnTheGPU(t *testing.T) {
	d, card := sitDownAtACard(t)
	d.runAndWatch(endless)
	status := d.shownRun().Status
	if status.Device != card.Key() {
		t.Errorf("the run is on %q, want %q", status.Device, card.Key())
	}
	var launches []sim.StageTiming
	for _, kernel := range status.Kernels {
		if kernel.Grid != nil && kernel.Block != nil && kernel.USPerStep > 0 {
			launches = append(launches, kernel)
		}
	}
	if len(launches) == 0 {
		t.Errorf("no launch was timed: %+v", status.Kernels)
	}
}

func TestACrashReportNamesItsKernelOnTheGPU(t *testing.T) {
	d, _ := sitDownAtACard(t)
	d.rehearseKernelFailure("illegal-address")
	d.see("ILLEGAL_ADDRESS")
}

// TestARealProtocolRunsAsWritten takes the folder that WARPSCOPE_TEST_PROTOCOL names to its end, on a card.
func TestARealProtocolRunsAsWritten(t *testing.T) {
	folder := os.Getenv("WARPSCOPE_TEST_PROTOCOL")
	if folder == "" {
		t.Skip("WARPSCOPE_TEST_PROTOCOL names no folder of stages")
	}
	d, _ := sitDownAtACard(t, folder)
	d.click("Run all")
	for i, stage := range d.shownProtocol().Stages {
		d.waitFor("the end of "+stage.Name(), func() bool {
			state := d.shownProtocol().Stages[i].State()
			if state == runfolder.Failed {
				t.Fatal(d.text())
			}
			return state == runfolder.Finished
		})
		run := d.shownProtocol().Stages[i].Run
		t.Logf("%s finished at step %d", stage.Name(), run.Status.Step)
		for _, note := range run.Folder.Manifest.Notes {
			if strings.Contains(note, "replaced") && !strings.Contains(note, "minimiser") {
				t.Errorf("%s: %s", stage.Name(), note)
			}
		}
	}
	d.seeState("finished")
	d.shoot("real-protocol")
}

// rehearseKernelFailure runs a drill that fails in a kernel, and reads its report.
func (d *desk) rehearseKernelFailure(drill string) {
	d.t.Helper()
	d.pick(drill)
	d.seeState(string(runfolder.Failed))
	found := d.shownReport()
	if found.Kernel == "" || len(found.Causes) == 0 {
		d.t.Fatalf("the report lacks a kernel or a cause: %s", found.Summary)
	}
	d.see(found.Title, string(found.Kernel), drill+" drill")
	d.shoot("report-" + drill)
}
