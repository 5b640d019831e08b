package stored

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"warpscope/sim/md"
	"warpscope/sim/md/minimize"
	"warpscope/sim/spiking"
	"warpscope/sim/spiking/circuit"
	"warpscope/sim/spiking/spiketest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sealedFile[T Content](t *testing.T, content *T) string {
	t.Helper()
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "sealed")
	if err := Write(&file, content); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// fill gives each field its own value, so that one which a conversion forgets or swaps shows.
func fill(v reflect.Value, count *int) {
	*count++
	switch {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), count)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, count)
		}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		for i := range v.Len() {
			fill(v.Index(i), count)
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("text ", *count))
	case v.CanUint():
		v.SetUint(1) // every choice has this value
	case v.CanInt():
		v.SetInt(int64(*count))
	default:
		v.SetFloat(float64(*count))
	}
}

func filled[T any]() *T {
	value := new(T)
	fill(reflect.ValueOf(value).Elem(), new(int))
	return value
}

func fullJob() *md.Job {
	job := filled[md.Job]()
	// A stored job has its seed, and one whose files are in doubt is never loaded.
	job.Dynamics.RandomSeed = false
	job.Refusals[0].Choices = nil
	job.System.Bonded = md.Bonded{}
	for form, row := range md.Forms {
		job.System.Bonded[form] = md.BondedList{
			Atoms:      filled[[2 * md.MaxFormAtoms]int32]()[:2*row.Atoms],
			Parameters: filled[[32]float64]()[:2*len(row.Parameters)],
		}
	}
	job.System.Imaged = job.System.Bonded
	job.Alchemy.Terms = [2]md.Bonded{job.System.Bonded, job.System.Bonded}
	return job
}

func fullNetwork() *spiking.Network {
	network := filled[spiking.Network]()
	network.Groups[0].Model = spiking.Poisson
	network.Projections[0].Wiring = spiking.EdgeList
	return network
}

func TestEveryFieldIsStored(t *testing.T) {
	job := must(ReadJob(sealedFile(t, FromMolecular(fullJob()))))
	if lost := cmp.Diff(fullJob(), must(job.Molecular.Load(""))); lost != "" {
		t.Errorf("a job changed:\n%s", lost)
	}
	job = must(ReadJob(sealedFile(t, FromNetwork(fullNetwork()))))
	if lost := cmp.Diff(fullNetwork(), must(job.Network.Load(""))); lost != "" {
		t.Errorf("a network changed:\n%s", lost)
	}
	state := FromState(filled[md.State]())
	state.SetProgress(*filled[minimize.Progress]())
	checkpoint := must(ReadCheckpoint(sealedFile(t, &Checkpoint{State: &State{Molecular: state}}), ""))
	if lost := cmp.Diff(*filled[minimize.Progress](), checkpoint.State.Molecular.Progress()); lost != "" {
		t.Errorf("a minimiser's progress changed:\n%s", lost)
	}
}

func TestUnknownNamesAreRefusedByName(t *testing.T) {
	const novel = "of-a-later-release"
	for kind, spoil := range map[string]func(*MolecularJob, *Network){
		"bonded form":             func(j *MolecularJob, _ *Network) { j.System.Bonded[0].Form = novel },
		"harmonic-bond parameter": func(j *MolecularJob, _ *Network) { j.System.Bonded[0].Parameters[1].Name = novel },
		"virtual site":            func(j *MolecularJob, _ *Network) { j.System.VirtualSites[0].Rule = novel },
		"electrostatics":          func(j *MolecularJob, _ *Network) { j.Forces.Electrostatics = novel },
		"Lennard-Jones modifier":  func(j *MolecularJob, _ *Network) { j.Forces.LJModifier = novel },
		"thermostat":              func(j *MolecularJob, _ *Network) { j.Dynamics.Thermostat.Method = novel },
		"barostat":                func(j *MolecularJob, _ *Network) { j.Dynamics.Barostat.Method = novel },
		"scaling of the box":      func(j *MolecularJob, _ *Network) { j.Dynamics.Barostat.Scaling = novel },
		"cell model":              func(_ *MolecularJob, n *Network) { n.Groups[0].Model = novel },
		"wiring":                  func(_ *MolecularJob, n *Network) { n.Projections[0].Wiring = novel },
	} {
		job, network := FromMolecular(fullJob()).Molecular, FromNetwork(fullNetwork()).Network
		spoil(job, network)
		_, jobErr := job.Load("job.gob")
		_, networkErr := network.Load("job.gob")
		want := fmt.Sprintf("job.gob: the stored run has the %s %q", kind, novel)
		if got := fmt.Sprint(jobErr, networkErr); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", kind, got)
		}
	}
}

func TestParametersAreMatchedByName(t *testing.T) {
	job := FromMolecular(fullJob()).Molecular
	bonds := &job.System.Bonded[0]
	slices.Reverse(bonds.Parameters)
	if changed := cmp.Diff(fullJob(), must(job.Load(""))); changed != "" {
		t.Error(changed)
	}
	bonds.Parameters = bonds.Parameters[1:]
	if _, err := job.Load(""); err == nil || !strings.Contains(err.Error(), "harmonic-bond without stiffness") {
		t.Errorf("got %v", err)
	}
}

func TestALaterVersionIsRefusedByName(t *testing.T) {
	path := sealedFile(t, FromMolecular(fullJob()))
	file := must(os.ReadFile(path))
	end := len(file) - sealFooterBytes
	binary.LittleEndian.PutUint32(file[len(sealMagic):], Version+1)
	binary.LittleEndian.PutUint32(file[end:], crc32.Checksum(file[:end], castagnoli))
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadJob(path); err == nil || !strings.Contains(err.Error(), fmt.Sprint("format ", Version+1)) {
		t.Errorf("got %v", err)
	}
}

func TestANetworksStateFitsOnlyItsCircuit(t *testing.T) {
	built := func(seed uint64, cells int) *circuit.Circuit {
		c := circuit.Lay(spiketest.RandomNetwork(seed, cells, 1))
		c.Build()
		return c
	}
	own := built(1, 40)
	state := FromNetworkState(own.Start(), 0)
	if lost := cmp.Diff(own.Start().Sections(), must(state.Load(own)).Sections()); lost != "" {
		t.Errorf("the state changed:\n%s", lost)
	}
	if _, err := state.Load(built(1, 400)); err == nil {
		t.Error("a larger network took the state")
	}
	state.Synapses = append(state.Synapses, make([]byte, 4))
	if _, err := state.Load(own); err == nil {
		t.Error("a state with a synapse too many was taken")
	}
}

// shape spells out a type as gob sees it.
func shape(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return shape(t.Elem())
	case reflect.Slice, reflect.Map:
		return t.Kind().String() + " " + shape(t.Elem())
	case reflect.Array:
		return fmt.Sprint(t.Len(), " ", shape(t.Elem()))
	case reflect.Struct:
		text := "{"
		for field := range t.Fields() {
			text += field.Name + " " + shape(field.Type) + ";"
		}
		return text + "}"
	default:
		return t.Kind().String()
	}
}

func TestTheTypesChangeOnlyWithTheVersion(t *testing.T) {
	shapes := map[int]string{2: "073eabb4e938cb81"}
	all := reflect.TypeFor[struct {
		Job        Job
		Checkpoint Checkpoint
		States     States
		Positions  Positions
	}]()
	digest := sha256.Sum256([]byte(shape(all)))
	if got := fmt.Sprintf("%x", digest[:8]); got != shapes[Version] {
		t.Errorf("the stored types are now %s; if version %d has been released, raise it", got, Version)
	}
}

// noteUse records which fields have a value other than zero.
func noteUse(v reflect.Value, used map[string]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			noteUse(v.Elem(), used)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			noteUse(v.Index(i), used)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			name := v.Type().Name() + "." + field.Name
			used[name] = used[name] || !value.IsZero()
			noteUse(value, used)
		}
	default:
	}
}

// storedFiles unpacks a release's runs, and lists the files in their folders.
func storedFiles(t *testing.T, release string) []string {
	t.Helper()
	archive := must(zip.OpenReader("../../cli/testdata/releases/" + release + "-runs.zip"))
	defer archive.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, archive); err != nil {
		t.Fatal(err)
	}
	return must(filepath.Glob(filepath.Join(dir, "stored", "*", "*")))
}

// The commands' tests resume these runs. A field that none of them used could be lost unseen.
func TestTheRunsOfVersion2UseEveryField(t *testing.T) {
	used := map[string]bool{}
	for _, path := range storedFiles(t, "0.2.0") {
		_, encoded, _ := unseal(path)
		switch filepath.Base(path) {
		case "job.gob":
			noteUse(reflect.ValueOf(must(decode[Job](encoded))), used)
		case "checkpoint.bin", "final.bin":
			noteUse(reflect.ValueOf(must(decode[Checkpoint](encoded))), used)
		}
	}
	if !used["MolecularState.Converged"] || !used["stdp.Carry"] {
		t.Fatal("the archive's runs were not read")
	}
	for field, isUsed := range used {
		if !isUsed {
			t.Errorf("no stored run uses %s", field)
		}
	}
}

func TestTheRunsOfVersion1UseEveryField(t *testing.T) {
	used := map[string]bool{}
	for _, path := range storedFiles(t, "0.1.0") {
		version, encoded, _ := unseal(path)
		switch name := filepath.Base(path); {
		case version != 1:
		case name == "job.gob":
			noteUse(reflect.ValueOf(must(decode[job1](encoded))), used)
		case name == "checkpoint.bin" || name == "final.bin":
			if snapshot, err := decode[snapshot1](must(decode[checkpoint1](encoded)).State); err == nil {
				noteUse(reflect.ValueOf(snapshot), used)
			}
		}
	}
	if !used["snapshot1.Converged"] || !used["stdp.Carry"] {
		t.Fatal("the archive's runs were not read")
	}
	// Version 1 shares some types with version 2, which gave them these fields.
	later := []string{
		"restraint.RadiusNM", "atom.CentreGroup", "atom.Type", "atom.Segment", "mesh.Nyquist", "mesh.LopsidedInfluence",
		"born.LargestRadiusNM", "lennardJones.C4",
		"stage.VelocityScale", "stage.HoldsAtoms",
	}
	for field, isUsed := range used {
		if !isUsed && !slices.Contains(later, field) {
			t.Errorf("no stored run uses %s", field)
		}
	}
}
