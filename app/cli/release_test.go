package cli_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"warpscope/app/runfolder"
)

// Each testdata/releases/*-answers.zip holds what one release stored, and what it then answered to the commands
// below. An archive is never rewritten.

var freeze = flag.String("freeze", "", "write the archive of that release")

// promise is a command whose JSON must keep every field. Those named in same must keep their values too.
type promise struct {
	status  int
	command string
	same    []string
}

var promises = []promise{
	{0, "runs molecular network failed", nil},
	{0, "resume molecular --steps 60 --device cpu", []string{"status", "steps", "seed", "mean_temperature_k"}},
	{0, "resume network --steps 600 --device cpu", []string{"status", "steps", "spike_count", "state_sha256"}},
	{0, "run example:water-648 --after molecular --steps 10 --device cpu --out next", []string{"status", "steps"}},
	{1, "diagnose failed", []string{"summary", "step", "atoms"}},
	{1, "diagnose bundle.zip", []string{"summary", "step", "atoms"}},
	{1, "replay failed", []string{"step"}},
	{0, "energy example:peptide --device reference", []string{"atoms", "energy_kj_mol"}},
	{0, "check example:peptide --card H100", []string{"atoms"}},
	{1, "drill grid-too-large --device cpu --out drill", []string{"status"}},
	{1, "run --exec false --device cpu --out other", []string{"status"}},
	{0, "isolate example:water-648 --devices cpu --trials 1 --steps 10", []string{"verdict"}},
	{0, "examples", nil},
	{2, "run absent.tpr", []string{"status"}},
	// From 0.2.0 on.
	{0, "settings molecular", nil},
	{0, "analyze molecular", []string{"name", "frames"}},
	{0, "compare molecular next", []string{"a", "b"}},
	{0, "plot molecular --out plot.png", nil},
	{0, "picture molecular --out frame.png", []string{"frames", "atoms"}},
	{0, "rename molecular other", nil},
	{0, "free-energy windows", nil},
	{0, "resume windows --steps 60 --device cpu", []string{"status", "lambda_states"}},
	{0, "run example:peptide --replicas 2 --steps 10 --device cpu --out copies", []string{"status"}},
	{0, "run example:peptide --temperatures 300,310 --exchange-every 10 --steps 20 --device cpu --out ladder", nil},
	{0, "check stages --stages --card H100", nil},
	{0, "run stages --stages --device cpu --out protocol", []string{"status"}},
	{0, "stages stages", nil},
	{0, "shims shims", nil},
}

func (u user) answer(p promise) (document map[string]any) {
	u.t.Helper()
	return decode[map[string]any](u.run(p.status, append(strings.Fields(p.command), "--json")...))
}

func TestWhatReleasesStoredAndAnsweredStillHolds(t *testing.T) {
	if *freeze != "" {
		freezeRelease(user{t, t.TempDir()}, filepath.Join("testdata", "releases", *freeze+"-answers.zip"))
	}
	archives, _ := filepath.Glob("testdata/releases/*-answers.zip")
	if len(archives) == 0 {
		t.Fatal("there is no archive of a release")
	}
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			u := newUser(t)
			archive, err := zip.OpenReader(path)
			u.must(err)
			defer archive.Close()
			u.must(os.CopyFS(u.dir, archive))
			var answers map[string]map[string]any
			u.must(json.Unmarshal(u.read("answers.json"), &answers))
			before := u.column("molecular", "potential")
			for _, p := range promises {
				then, wasMade := answers[p.command]
				if !wasMade {
					continue
				}
				now := u.answer(p)
				for field, value := range then {
					for _, lost := range differences(field, value, now[field], slices.Contains(p.same, field)) {
						t.Errorf("%s: %s", p.command, lost)
					}
					if _, kept := now[field]; !kept {
						t.Errorf("%s: %s is gone", p.command, field)
					}
				}
			}
			// The last row is taken again.
			after := u.column("molecular", "potential")
			if len(after) <= len(before) || !slices.Equal(after[:len(before)-1], before[:len(before)-1]) {
				t.Errorf("the stored energies %v became %v", before, after)
			}
		})
	}
}

// differences lists the fields that are gone or of another type and, with sameValues, those that changed.
// Numbers may differ as two processors' float32 forces do.
func differences(path string, then, now any, sameValues bool) (found []string) {
	if then == nil {
		return nil
	}
	if fmt.Sprintf("%T", then) != fmt.Sprintf("%T", now) {
		return []string{fmt.Sprintf("%s was %v, and is %v", path, then, now)}
	}
	changed := false
	switch then := then.(type) {
	case map[string]any:
		for key, value := range then {
			kept, present := now.(map[string]any)[key]
			found = append(found, differences(path+"."+key, value, kept, sameValues)...)
			if !present && value == nil {
				found = append(found, path+"."+key+" is gone")
			}
		}
	case []any:
		if now := now.([]any); len(then) > 0 && len(now) > 0 {
			return differences(path+"[0]", then[0], now[0], sameValues)
		}
		changed = len(then) > 0
	case float64:
		changed = math.Abs(now.(float64)-then) > 1e-3*math.Abs(then)
	default:
		changed = then != now
	}
	if changed && sameValues {
		found = append(found, fmt.Sprintf("%s was %v, and is %v", path, then, now))
	}
	return found
}

func (u user) must(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func freezeRelease(u user, path string) {
	u.run(0, runSmall("molecular", 30, "--set", "ntp=1", "--set", "ntb=2")...)
	u.runNetwork("network", "--steps", "300")
	u.run(1, append([]string{"run", "--out", "failed", "--set", "dt=0.05"}, smallJob...)...)
	u.must(os.CopyFS(u.path(".alchemy"), os.DirFS("../../sim/gromacs/testdata/alchemy")))
	u.runLine(0, "run .alchemy/decouple.mdp .alchemy/conf.gro .alchemy/topol.top --lambdas all --device cpu "+
		"--steps 40 --set tcoupl=v-rescale --set tc-grps=System --set tau-t=0.5 --set ref-t=300 "+
		"--set nstdhdl=2 --out windows")
	u.must(os.Mkdir(u.path("stages"), 0o700))
	for _, name := range []string{"topol.top", "conf.gro"} {
		u.write("stages/"+name, string(u.read(".alchemy", name)))
	}
	u.write("stages/step1.mdp", "integrator = steep\nnsteps = 5\nrcoulomb = 0.7\nrvdw = 0.7\n")
	u.write("stages/step2.mdp", "nsteps = 10\nrcoulomb = 0.7\nrvdw = 0.7\n")
	anonymous := strings.NewReplacer(u.dir, "/runs", `"`+runfolder.ThisHost()+`"`, `"host"`)
	u.write("failed/status.json", anonymous.Replace(string(u.read("failed", "status.json"))))
	u.run(1, "diagnose", "failed", "--bundle", "bundle.zip")

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	u.must(err)
	archive := zip.NewWriter(file)
	add := func(name string, content []byte) {
		if strings.Contains(name, ".json") {
			content = []byte(anonymous.Replace(string(content)))
		}
		entry, err := archive.Create(name)
		u.must(err)
		_, err = bytes.NewReader(content).WriteTo(entry)
		u.must(err)
	}
	u.must(fs.WalkDir(os.DirFS(u.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(name, ".") {
			add(name, u.read(name))
		}
		return err
	}))
	answers := map[string]map[string]any{}
	for _, p := range promises {
		answers[p.command] = u.answer(p)
	}
	text, err := json.MarshalIndent(answers, "", " ")
	u.must(err)
	add("answers.json", text)
	u.must(archive.Close())
	u.must(file.Close())
}
