package cli_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"warpscope/app/runfolder"
)

// Each testdata/releases/*-runs.zip holds runs that one release stored, and what it got on resuming them.
// store-runs.sh there writes one. An archive is never rewritten.

// storedRuns unpacks the runs of an archive into a user's folder, and what they became under resumed/.
func (u user) storedRuns(archive fs.FS) {
	u.t.Helper()
	stored, err := fs.Sub(archive, "stored")
	u.must(err)
	u.must(os.CopyFS(u.dir, stored))
	resumed, err := fs.Sub(archive, "resumed")
	u.must(err)
	u.must(os.CopyFS(u.path("resumed"), resumed))
	for _, name := range filesUnder(stored, ".", ".json") {
		u.write(name, strings.ReplaceAll(string(u.read(name)), `"/runs/`, `"`+u.dir+"/"))
	}
}

func filesUnder(archive fs.FS, folder, suffix string) (names []string) {
	_ = fs.WalkDir(archive, folder, func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, suffix) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func openArchive(t *testing.T, path string) fs.FS {
	t.Helper()
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { archive.Close() })
	return archive
}

func TestStoredRunsResumeWithTheSameEnergies(t *testing.T) {
	paths, _ := filepath.Glob("testdata/releases/*-runs.zip")
	if len(paths) == 0 {
		t.Fatal("there is no archive of stored runs")
	}
	for _, path := range paths {
		archive := openArchive(t, path)
		runs, err := fs.ReadDir(archive, "resumed")
		if err != nil || len(runs) == 0 {
			t.Fatalf("%s holds no runs: %v", path, err)
		}
		for _, run := range runs {
			t.Run(filepath.Base(path)+"/"+run.Name(), func(t *testing.T) {
				u := newUser(t)
				u.storedRuns(archive)
				u.run(0, "runs-dir", u.dir) // where alone a stand-in's run may resume
				u.resumeAsTheReleaseDid(run.Name())
			})
		}
	}
}

// resumeAsTheReleaseDid resumes a stored run, and compares its end and every column of its samples.
func (u user) resumeAsTheReleaseDid(run string) {
	u.t.Helper()
	type result struct {
		Status     string `json:"status"`
		Steps      int64  `json:"steps"`
		SpikeCount int64  `json:"spike_count"`
	}
	var want result
	u.must(json.Unmarshal(u.read("resumed", run, "result.json"), &want))
	status := 0
	if want.Status == "failed" {
		status = 1
	}
	flags := string(u.read("resumed", run, "flags"))
	got := decode[result](u.run(status, append([]string{"resume", run, "--json"}, strings.Fields(flags)...)...))
	if got != want {
		u.t.Errorf("the run ends as %+v, and did as %+v", got, want)
	}

	// Float64 leaves room for sums in another order; the CPU engine's float32, for another processor.
	tolerance := 1e-9
	if !strings.Contains(flags, "reference") {
		tolerance = 1e-4
	}
	resumed := os.DirFS(u.path("resumed"))
	columns := filesUnder(resumed, run, ".f64")
	if len(columns) == 0 {
		u.t.Error("the release left no samples")
	}
	for _, column := range columns {
		u.mustHaveTheValuesOf(column, u.values("resumed", column), tolerance)
	}
	for _, table := range filesUnder(resumed, run, "energies.csv") {
		u.mustHaveTheShapeOf(string(u.read(table)), string(u.read("resumed", table)))
	}
}

func (u user) mustHaveTheValuesOf(column string, then []float64, tolerance float64) {
	u.t.Helper()
	now := u.values(column)
	if len(now) != len(then) || len(then) == 0 {
		u.t.Errorf("%s has %d rows, and had %d", column, len(now), len(then))
		return
	}
	for row := range then {
		if !agree(now[row], then[row], tolerance*largest(then)) {
			u.t.Errorf("row %d of %s is %v, and was %v", row, column, now[row], then[row])
			return
		}
	}
}

func (u user) mustHaveTheShapeOf(table, earlier string) {
	u.t.Helper()
	header, _, _ := strings.Cut(earlier, "\n")
	if !strings.HasPrefix(table, header+"\n") || strings.Count(table, ",") != strings.Count(earlier, ",") {
		u.t.Errorf("energies.csv is\n%s\nand was\n%s", table, earlier)
	}
}

func (u user) values(names ...string) []float64 {
	u.t.Helper()
	content := u.read(names...)
	values := make([]float64, len(content)/8)
	_, err := binary.Decode(content, binary.LittleEndian, values)
	u.must(err)
	return values
}

func largest(values []float64) (size float64) {
	for _, value := range values {
		if !math.IsNaN(value) {
			size = max(size, math.Abs(value))
		}
	}
	return size
}

func agree(a, b, within float64) bool {
	return math.Abs(a-b) <= within || math.IsNaN(a) && math.IsNaN(b)
}

func TestTheStandInGoesOnFromAStoredCheckpoint(t *testing.T) {
	u := newUser(t)
	u.storedRuns(openArchive(t, "testdata/releases/0.2.0-runs.zip"))
	before := u.read("mdrun-files", "md.trr")
	inside := user{t, u.path("mdrun-files")}
	inside.runLine(0, "mdrun -deffnm md -cpi -nsteps 20").mustSay("continuing from step 2020")
	if after := u.read("mdrun-files", "md.trr"); len(after) <= len(before) || !bytes.HasPrefix(after, before) {
		t.Errorf("the trajectory of %d bytes has %d, or others", len(before), len(after))
	}
}

func TestAStoredRunOpensWithoutTheFramesThatItNames(t *testing.T) {
	u := newUser(t)
	u.storedRuns(openArchive(t, "testdata/releases/0.2.0-runs.zip"))
	u.runLine(0, "plot frames --out frames.png")
	if shown := u.runLine(0, "settings frames").stdout.String(); !strings.Contains(shown, "cutoff") {
		t.Errorf("its settings are\n%s", shown)
	}
}

const firstRelease = "testdata/releases/0.1.0-runs.zip"

func (u user) editManifest(run string, edit func(*runfolder.Manifest)) {
	u.t.Helper()
	folder, err := runfolder.Open(u.path(run))
	u.must(err)
	edit(&folder.Manifest)
	u.must(folder.WriteJSON("manifest.json", folder.Manifest))
}

func TestColumnsAreMatchedByName(t *testing.T) {
	for _, run := range []string{"mesh", "network"} {
		t.Run(run, func(t *testing.T) {
			u := newUser(t)
			u.storedRuns(openArchive(t, firstRelease))
			// As if a later release had put a column in, and the rest in another order.
			var dropped string
			u.editManifest(run, func(manifest *runfolder.Manifest) {
				dropped = manifest.Columns[3].Name
				manifest.Columns = slices.Delete(manifest.Columns, 3, 4)
				slices.Reverse(manifest.Columns[2:])
			})
			u.must(os.Remove(u.path("resumed", run, "samples", dropped+".f64")))
			u.must(os.RemoveAll(u.path("resumed", run, "energies.csv")))
			u.resumeAsTheReleaseDid(run)
		})
	}
}

func TestAResumeThatIsKilledDuringAnUpgradeLosesNothing(t *testing.T) {
	u := newUser(t)
	archive := openArchive(t, firstRelease)
	// Each is where a kill can leave a resume that has begun to write in the newest format.
	moments := map[string]func(u user, run string){
		"after the manifest": func(u user, run string) {
			u.editManifest(run, func(manifest *runfolder.Manifest) { manifest.Version = 2 })
		},
		"between a checkpoint's two renames": func(u user, run string) {
			u.run(0, "resume", run, "--steps", "40", "--device", "reference")
			u.must(os.Rename(u.path(run, "checkpoint.bin"), u.path(run, ".checkpoint.next")))
		},
		"with its first checkpoint torn": func(u user, run string) {
			u.run(0, "resume", run, "--steps", "40", "--device", "reference")
			u.must(os.Truncate(u.path(run, "checkpoint.bin"), 100))
		},
	}
	for name, leave := range moments {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.storedRuns(archive)
			leave(u, "born")
			u.resumeAsTheReleaseDid("born")
		})
	}

	// Real kills, ever later, until a resume gets to its end. The waiting run also rewrites its job.
	u.storedRuns(archive)
	for _, run := range []string{"minimiser", "waiting"} {
		for delay := time.Millisecond; ; delay += delay/4 + time.Millisecond {
			resume := u.start("resume", run, "--steps", "50", "--device", "reference")
			timer := time.AfterFunc(delay, func() { _ = resume.command.Process.Kill() })
			err := resume.command.Wait()
			timer.Stop()
			if resume.command.ProcessState.Exited() {
				u.must(err)
				break
			}
		}
		u.resumeAsTheReleaseDid(run)
	}
}

func TestARunThatThisBuildDoesNotKnowIsRefusedAndLeftAlone(t *testing.T) {
	u := newUser(t)
	u.storedRuns(openArchive(t, firstRelease))
	u.editManifest("born", func(manifest *runfolder.Manifest) { manifest.Columns[4].Name = "pull" })

	// The names in a job have no other checksum than its seal.
	u.run(0, "run", "example:peptide", "--steps", "2", "--device", "cpu", "--out", "later")
	job := bytes.Replace(u.read("later", "job.gob"), []byte("harmonic-angle"), []byte("sextic-bending"), 1)
	sealed := job[:len(job)-4]
	checksum := crc32.Checksum(sealed, crc32.MakeTable(crc32.Castagnoli))
	u.write("later/job.gob", string(binary.LittleEndian.AppendUint32(sealed, checksum)))

	for run, name := range map[string]string{"born": `column "pull"`, "later": `bonded form "sextic-bending"`} {
		before := u.read(run, "status.json")
		u.run(2, "resume", run, "--steps", "60").mustSay(name, "newer Warpscope")
		if !bytes.Equal(u.read(run, "status.json"), before) {
			t.Errorf("the status of %s changed", run)
		}
	}
}
