package cli_test

import (
	"compress/gzip"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"warpscope/app/runfolder"
	"warpscope/app/supervisor"
)

type stagesResult struct {
	Status, Folder string
	Remaining      []string
	Stages         []struct {
		Stage string
		supervisor.Outcome
	}
}

func (r stagesResult) spelled() string {
	var parts []string
	for _, stage := range r.Stages {
		parts = append(parts, filepath.Base(stage.Folder)+" "+string(stage.Status))
	}
	return strings.Join(append(parts, r.Remaining...), ", ")
}

func (u user) runStages(status int, line, want string) stagesResult {
	u.t.Helper()
	result := decode[stagesResult](u.runLine(status, line+" --device cpu --threads 1 --no-replay --json"))
	if got := result.spelled(); got != want {
		u.t.Fatalf("%s\ngave %s\nwant %s", line, got, want)
	}
	return result
}

func (u user) unpackWater(dir string) {
	u.t.Helper()
	u.must(os.MkdirAll(u.path(dir), 0o700))
	for _, name := range []string{"water.prmtop", "water.rst7"} {
		packed, err := os.Open(filepath.Join("../../assets/examples", name+".gz"))
		u.must(err)
		reader, err := gzip.NewReader(packed)
		u.must(err)
		text, err := io.ReadAll(reader)
		u.must(err)
		u.must(packed.Close())
		u.write(filepath.Join(dir, name), string(text))
	}
}

func mdin(settings string) string {
	return "title\n &cntrl cut=8, ntc=2, ntf=2, ig=5, ntpr=5,\n " + settings + "\n /\n"
}

const (
	heating    = "nstlim=10, dt=0.002, tempi=100, ntt=3, gamma_ln=5, ntr=1, restraint_wt=1, restraintmask=':1-3'"
	production = "irest=1, ntx=5, ntt=3, gamma_ln=1, "
)

func (u user) writeWaterProtocol() {
	u.unpackWater("w")
	u.write("w/min.in", mdin("imin=1, maxcyc=5"))
	u.write("w/heat.in", mdin(heating))
	u.write("w/prod.in", mdin(production+"nstlim=10, dt=0.002"))
}

func TestStagesGiveTheBitsOfTheSameChainRunByHand(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	u.shell("cd w && cp prod.in prod.in~ && cp heat.in heat.in.bak && cp water.rst7 '#water.rst7.1#'")
	u.runLine(2, "run w").mustSay("--stages")
	u.runLine(0, "check w --stages --device cpu")
	got := u.runStages(0, "run w --stages", "min finished, heat finished, prod finished")
	u.runLine(0, "run w/water.prmtop w/water.rst7 w/min.in --out min --device cpu")
	u.runLine(0, "run w/water.prmtop min w/heat.in --out heat --device cpu")
	want := u.runLine(0, "run w/water.prmtop heat w/prod.in --out prod --device cpu --json").outcome()
	if got.Stages[2].StateSHA256 != want.StateSHA256 {
		t.Error("the chains end in different states")
	}

	u.runLine(0, "plot w-stages --columns temperature --out chain.csv")
	var times []string
	for _, row := range strings.Split(strings.TrimSpace(string(u.read("chain.csv"))), "\n")[1:] {
		fields := strings.Split(row, ",")
		timePS, err := strconv.ParseFloat(fields[0], 64)
		u.must(err)
		times = append(times, strconv.FormatFloat(timePS, 'f', 3, 64))
	}
	if diff := cmp.Diff(strings.Fields("0.000 0.010 0.020 0.030 0.040"), times); diff != "" {
		t.Errorf("%s\n%s", diff, u.read("chain.csv"))
	}

	type entry struct {
		Kind, Name string
		Folders    []string
	}
	entries := decode[struct{ Entries []entry }](u.runLine(0, "runs --filter w-stages/ --json")).Entries
	if len(entries) != 1 || entries[0].Kind != "chain" || entries[0].Name != "w" || len(entries[0].Folders) != 3 {
		t.Errorf("the list has %+v", entries)
	}
	u.runLine(0, "delete w-stages --yes")
	if _, err := os.Stat(u.path("w-stages")); err == nil {
		t.Error("the protocol's folder is left")
	}
}

func TestAProtocolGoesOnFromWhatFailedOrChangedAndLosesNoRun(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	u.write("w/heat.in", mdin(heating+", dt=0.1, vlimit=0, tempi=3000"))
	u.runStages(1, "run w --stages", "min finished, heat failed, prod")
	minimised := u.folder("w-stages/min").Manifest.Created

	u.write("w/heat.in", mdin(heating))
	short := u.runStages(0, "run w --stages", "min finished, heat-run2 finished, prod finished")
	u.runStages(0, "resume w-stages", short.spelled())

	// A longer stage is extended, and outdates the one after it.
	u.write("w/heat.in", mdin(heating+", nstlim=20"))
	longer := u.runStages(0, "run w --stages", "min finished, heat-run2 finished, prod-run2 finished")
	straight := u.runStages(0, "run w --stages --out straight", "min finished, heat finished, prod finished")
	if longer.Stages[2].StateSHA256 != straight.Stages[2].StateSHA256 {
		t.Error("going on gave another end than a straight run")
	}

	u.shell("mkdir copy && cp -r w w-stages copy/ && rm -r w")
	u.runStages(0, "resume copy/w-stages", longer.spelled())
	u.runStages(0, "run copy/w-stages --stages --set prod:temp0=310",
		"min finished, heat-run2 finished, prod-run3 finished")
	if !u.folder("copy/w-stages/min").Manifest.Created.Equal(minimised) {
		t.Error("the minimisation was run again")
	}
}

func TestATrialOfAFewStepsIsNotTakenForTheWholeProtocol(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	u.runStages(0, "run w --stages --steps 2", "min finished, heat finished, prod finished")
	whole := u.runStages(0, "run w --stages", "min finished, heat-run2 finished, prod-run2 finished")
	if steps := whole.Stages[2].Steps; steps != 10 {
		t.Errorf("production took %d steps", steps)
	}
	u.runStages(0, "run w --stages --order prod --out on --after w-stages/heat", "prod finished")
	u.runStages(0, "run w --stages --order prod --out on --after w-stages/heat", "prod finished")
	u.runStages(0, "run w --stages --order prod --out on --after w-stages/heat-run2", "prod-run2 finished")
}

func TestNoStageStartsUnlessAllLoadAndTheirOrderIsKnown(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	u.write("w/prod.in", mdin(production+"nstlim=10, tmep0=300"))
	u.runLine(2, "run w --stages").mustSay("stage prod", "tmep0")
	u.runLine(1, "check w --stages --device cpu")
	u.write("w/prod.in", mdin(production+"nstlim=10"))
	u.write("w/prod_hot.in", mdin(production+"nstlim=10, temp0=350"))
	u.runLine(2, "run w --stages").mustSay("nothing shows", "--order")
	u.runLine(2, "run w --stages --order min,hot").mustSay(`"hot" names 0`)
	if _, err := os.Stat(u.path("w-stages")); err == nil {
		t.Error("a refused protocol left a folder")
	}
	u.runStages(0, "run w --stages --order min,heat.in,prod_hot", "min finished, heat finished, prod_hot finished")
}

func TestADetachedProtocolIsStoppedAsAWhole(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	u.runLine(0, "run w --stages --set heat:nstlim=1us --device cpu --threads 1 --detach")
	defer u.runLine(0, "stop w-stages")
	for !runfolder.Is(u.path("w-stages", "heat")) {
		time.Sleep(20 * time.Millisecond)
	}
	if status := u.await("w-stages/heat", is(runfolder.Running)); status.TargetSteps != 500_000_000 {
		t.Errorf("a microsecond is %d steps", status.TargetSteps)
	}
	u.runLine(2, "run w --stages").mustSay("being run")
	u.runLine(2, "delete w-stages/min --yes").mustSay("is going")
	u.runLine(0, "stop w-stages")
	listed := decode[struct {
		Going  bool
		Stages []struct{ Status string }
	}](u.runLine(0, "stages w --json"))
	want := []struct{ Status string }{{"finished"}, {"stopped"}, {"not run"}}
	if diff := cmp.Diff(want, listed.Stages); diff != "" || listed.Going {
		t.Errorf("going is %v\n%s", listed.Going, diff)
	}
}

func TestAScriptGivesTheOrderAndTheReferencesOfStagesInFoldersOfTheirOwn(t *testing.T) {
	u := newUser(t)
	u.unpackWater("p/system")
	for stage, text := range map[string]string{
		"z": mdin("imin=1, maxcyc=5"), "y": mdin(heating), "x": mdin(heating), "w": mdin(heating),
	} {
		u.must(os.Mkdir(u.path("p", stage), 0o700))
		u.write("p/"+stage+"/md.in", text)
	}
	u.write("p/run.sh", `top=system/water.prmtop
sander -O -i z/md.in -p $top -c system/water.rst7 -r z.rst
sander -O -i y/md.in -p $top -c z.rst -r y.rst -ref system/water.rst7
sander -O -i x/md.in -p "${top}" -c y.rst -r x.rst \
   -ref y.rst # -ref z.rst
sander -O -i w/md.in -p heavy.prmtop -c x.rst -r w.rst -ref z.rst
`)
	u.shell("cp p/system/water.prmtop p/heavy.prmtop")
	u.runStages(0, "run p --stages", "z-md finished, y-md finished, x-md finished, w-md finished")
	if got := u.folder("p-stages/w-md").Manifest.Files[0]; got != u.path("p/heavy.prmtop") {
		t.Errorf("the last stage's topology is %s", got)
	}
	for run, want := range map[string]string{
		"y-md": "p/system/water.rst7", "x-md": "p-stages/y-md/restart.ncrst", "w-md": "p-stages/z-md/restart.ncrst",
	} {
		if got := u.folder("p-stages/" + run).Manifest.Source.Reference; got != u.path(want) {
			t.Errorf("%s pulls towards %s", run, got)
		}
	}
}

func (u user) copyTestdata(from, to string, names ...string) {
	u.t.Helper()
	u.must(os.MkdirAll(u.path(to), 0o700))
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join("../../sim", from, name))
		u.must(err)
		u.write(filepath.Join(to, name), string(text))
	}
}

func (u user) mustCarryOn(earlier, later string) {
	u.t.Helper()
	before, after := u.column(earlier, "bond"), u.column(later, "bond")
	if end := before[len(before)-1]; math.Abs(after[0]-end) > 1e-3*math.Abs(end) {
		u.t.Errorf("%s ended with bonds of %g kJ/mol, and %s began with %g", earlier, end, later, after[0])
	}
}

func TestAGromacsFolderWithLeftoversAndItsSettingsOneFolderDown(t *testing.T) {
	u := newUser(t)
	u.copyTestdata("gromacs/testdata/mixture", "g", "conf.gro", "topol.top", "forcefield.itp", "index.ndx")
	u.must(os.Mkdir(u.path("g/mdp"), 0o700))
	const common = "coulombtype = PME\nrcoulomb = 0.8\nrvdw = 0.8\nnsteps = 4\ncontinuation = yes\n"
	u.write("g/mdp/ions.mdp", common+"integrator = steep\n")
	u.write("g/mdp/em.mdp", common+"integrator = steep\n")
	u.write("g/mdp/nvt.mdp", common+"gen-vel = yes\ndefine = -DPOSRES=500\n")
	u.write("g/mdp/md.mdp", common)
	u.write("g/em.gro", string(u.read("g/conf.gro")))
	u.write("g/dry.gro", "dry\n    1\n    1SOL     OW    1   0.000   0.000   0.000\n 3 3 3\n")
	u.runStages(0, "run g --stages", "em finished, nvt finished, md finished")
	u.mustCarryOn("g-stages/nvt", "g-stages/md")
	if got := u.folder("g-stages/nvt").Manifest.Source.Reference; got != u.path("g/conf.gro") {
		t.Errorf("the restraints pull towards %s", got)
	}
}

func TestNAMDConfigsReadEachOthersRestartsBeforeThoseExist(t *testing.T) {
	u := newUser(t)
	u.copyTestdata("namd/testdata/peptide", "n",
		"common.tcl", "forcefield.prm", "water_ions.str", "peptide.psf", "peptide.pdb")
	const common = "source common.tcl\ncutoff 12\nswitchdist 10\nPME yes\ntimestep 1\nseed 1\n"
	const cell = "cellBasisVector1 28 0 0\ncellBasisVector2 0 42 0\ncellBasisVector3 0 0 44\n"
	after := func(name string) string {
		return "binCoordinates " + name + ".coor\nbinVelocities " + name + ".vel\nextendedSystem " + name + ".xsc\n"
	}
	u.write("n/c.conf", common+cell+"temperature 0\noutputName first\nminimize 5\n")
	u.write("n/b.conf", common+after("first")+"outputName second\nreinitvels 100\nrun 4\n")
	u.write("n/a.conf", common+after("second.restart")+`outputName third
set xsc [open second.restart.xsc]
gets $xsc; gets $xsc
firsttimestep [lindex [gets $xsc] 0]
constraints on; conskfile peptide.pdb; conskcol B; consref first.coor
run 4
`)
	u.runLine(0, "check n --stages --device cpu")
	u.runStages(0, "run n --stages", "c finished, b finished, a finished")
	u.mustCarryOn("n-stages/b", "n-stages/a")
	last := u.folder("n-stages/a").Manifest
	if last.Settings["firsttimestep"] != "9" || !slices.Contains(last.Files, u.path("n-stages/c/restart.coor")) {
		t.Errorf("the last stage began at step %s, and read %v", last.Settings["firsttimestep"], last.Files)
	}

	// Numbers do not make a chain of two configs that start from the same restart.
	u.shell("cd n && mv a.conf prod1.conf && sed s/third/fourth/ prod1.conf > prod2.conf")
	u.runLine(2, "run n --stages").mustSay("prod2 starts from the end of prod1")
}

func TestAFolderOfSeveralProtocolsAsksWhich(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	u.shell("mkdir both && cp -r w both/1 && cp -r w both/2")
	u.runLine(2, "run both --stages").mustSay("several protocols: 1, 2")
	u.write("w/em.mdp", "integrator = steep\n")
	u.write("w/md.mdp", "integrator = md\n")
	u.runLine(2, "run w --stages").mustSay("several programs")
	u.runStages(0, "run w w/water.prmtop --stages", "min finished, heat finished, prod finished")
}

func TestAProtocolThatIsGoingFollowsItsProjectUnderAnyName(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	const project = "d\xe9j\xe0 vu"
	u.shell("mkdir project && mv w project/ && mv project/w/prod.in project/w/prod_\xe9.in")
	u.runLine(0, "run project/w --stages --out project/runs --set heat:nstlim=1000 --device cpu --threads 1 --detach")
	for !runfolder.Is(u.path("project", "runs", "heat")) {
		time.Sleep(20 * time.Millisecond)
	}
	u.await("project/runs/heat", is(runfolder.Running))
	u.runLine(0, "pause project/runs/heat")
	u.must(os.Rename(u.path("project"), u.path(project)))
	u.run(0, "resume", project+"/runs/heat")
	u.mustFinishItsStages(project + "/runs")
}

func TestAProtocolFollowsAMoveAtAnyMoment(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	random := rand.New(rand.NewPCG(3, 4))
	for range 8 {
		u.shell("rm -rf moved && mkdir project && cp -r w project/")
		u.runLine(0, "run project/w --stages --out project/runs --device cpu --threads 1 --detach")
		time.Sleep(time.Duration(random.IntN(150)) * time.Millisecond)
		u.must(os.Rename(u.path("project"), u.path("moved")))
		u.mustFinishItsStages("moved/runs")
	}
}

func (u *user) mustFinishItsStages(runs string) {
	u.t.Helper()
	for runfolder.ProtocolGoing(u.path(runs)) {
		time.Sleep(20 * time.Millisecond)
	}
	listed := decode[struct {
		Message string
		Stages  []struct{ Status string }
	}](u.run(0, "stages", runs, "--json"))
	if listed.Stages[2].Status != "finished" {
		u.t.Errorf("got %+v", listed)
	}
}

func TestAProtocolThatIsKilledAtAnyMomentGoesOnInTheSameBits(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	const line = "run w --stages --device cpu --threads 1 --json"
	started := time.Now()
	want := decode[stagesResult](u.runLine(0, line+" --out straight")).Stages[2].StateSHA256
	whole := time.Since(started)
	random := rand.New(rand.NewPCG(1, 2))
	for range 6 {
		killed := u.start(strings.Fields(line)...)
		time.Sleep(time.Duration(random.Float64() * float64(whole) / 2))
		_ = killed.command.Process.Kill()
		_ = killed.command.Wait()
	}
	if got := decode[stagesResult](u.runLine(0, line)).Stages[2].StateSHA256; got != want {
		t.Errorf("it ended in %s, want %s", got, want)
	}
}

func TestSettingsAndLengthsFromTheCommandLine(t *testing.T) {
	u := newUser(t)
	u.writeWaterProtocol()
	u.runLine(0, "threads 1")
	first := u.runLine(0, "run w/heat.in --device cpu --time 0.03ps --out a --json").outcome()
	if first.Steps != 15 || first.DeviceName != "CPU, 1 thread" {
		t.Errorf("it took %d steps on %s", first.Steps, first.DeviceName)
	}
	if steps := u.runLine(0, "resume a --time +10fs --json").outcome().Steps; steps != 20 {
		t.Errorf("it went on to step %d", steps)
	}
	for _, length := range []string{"100", "10s", "1,5ps"} {
		u.runLine(2, "resume a --time "+length).mustSay("simulated time")
	}
	u.runLine(0, "settings a --set temp0=280 --set nstlim=4fs --save w/cold.in")
	u.runLine(0, "run w/cold.in --device cpu --out b")
	type difference struct{ Name, First, Second string }
	got := decode[struct{ Differences []difference }](u.runLine(0, "settings a --against b --json")).Differences
	want := []difference{
		{"nstlim", "10", "2"}, {"temp0", "300", "280"}, {"Length of the run", "15 steps (30 fs)", "2 steps (4 fs)"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	u.runLine(2, "settings w/heat.in --save w/water.prmtop --overwrite").mustSay("one of the job's files")
	u.runLine(0, "delete a b a --yes")
}

func TestReplicasAreStoppedAndDeletedByTheirFolder(t *testing.T) {
	u := newUser(t)
	u.run(0, runSmall("set", 1e9, "--replicas", "3", "--set", "ntt=3", "--set", "gamma_ln=1", "--detach")...)
	for _, run := range decode[struct{ Runs []listedRun }](u.runLine(0, "stop set --json")).Runs {
		if run.Status != runfolder.Stopped {
			t.Errorf("got %+v", run)
		}
	}
	u.runLine(0, "delete set --yes")
	if left := u.list(); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}
