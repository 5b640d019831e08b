// Package runfolder reads and writes the folder that is a run. docs/run-folder.md gives the format.
//
// One supervisor and its worker write a folder, under its lock; any number of processes may follow it.
// Every file is either replaced atomically or only appended to, so a reader never needs the lock and a
// kill at any moment leaves a folder that opens.
package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"warpscope/app/internal/bytejson"
	"warpscope/app/internal/stored"
	"warpscope/sim"
)

const (
	manifestFile  = "manifest.json"
	jobFile       = "job.gob"
	answerFile    = "answer.bin"
	statusFile    = "status.json"
	eventsFile    = "events.jsonl"
	samplesDir    = "samples"
	positionsFile = "positions.bin"
	lockFile      = ".lock"
	requestFile   = ".request"
	batchLogFile  = "slurm.log" // which a batch job appends to
	watchFile     = ".watched"

	// LogFile holds all that the worker, or the supervised program, printed.
	LogFile = "output.log"
	// TraceFile lists every launch, when the run asks for that.
	TraceFile = "trace.log"

	// The umask narrows these; a group that shares a cluster's folder can follow its runs.
	fileMode = 0o666
	dirMode  = 0o777
)

// Folder is one run. Its methods may be called from any goroutine.
type Folder struct {
	Dir      string // absolute
	Manifest Manifest

	held *os.File // see Hold
}

// Is reports whether dir is a run folder.
func Is(dir string) bool {
	var manifest Manifest
	return readJSON(filepath.Join(dir, manifestFile), &manifest) == nil && manifest.Format == formatName
}

// Create makes a run folder at dir, which must be empty or not exist. The job may be nil.
func Create(dir string, manifest Manifest, job *stored.Job) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var earlier *Folder
	if manifest.After != "" {
		if earlier, err = Open(manifest.After); err != nil {
			return nil, err
		}
	}
	makeDir := os.MkdirAll
	if manifest.Stage != nil {
		makeDir = os.Mkdir // or a protocol that has just been moved would come back in its old place
	}
	if err := claim(dir, makeDir); err != nil {
		return nil, err
	}
	manifest.AfterLink = nil
	if earlier != nil {
		manifest.AfterLink = linkTo(earlier, dir)
	}
	if start := manifest.StartedFrom; start != nil {
		manifest.StartedFrom = &Start{start.Folder, Link{way(dir, start.Folder), start.Created}}
	}
	manifest.Format = formatName
	manifest.Version = stored.Version
	folder := &Folder{Dir: dir, Manifest: manifest}
	if job != nil {
		err = folder.WriteJob(job)
	}
	if err == nil && manifest.StandIn != nil {
		err = folder.claimOutside()
	}
	if err == nil {
		// The manifest comes last: a folder that has one is whole.
		err = folder.WriteJSON(manifestFile, manifest)
	}
	if err != nil {
		return nil, errors.Join(err, folder.remove(jobFile, marksFile, samplesDir))
	}
	return folder, nil
}

// claim takes an empty folder. Of two processes that try at once, one makes samplesDir and the other fails.
func claim(dir string, makeDir func(string, fs.FileMode) error) error {
	if err := makeDir(dir, dirMode); err != nil {
		return &sim.InputError{
			File:    dir,
			Problem: "cannot make the run folder: " + cause(err),
			Remedy:  "name another with --out",
		}
	}
	entries, err := os.ReadDir(dir)
	if err == nil && len(entries) == 0 {
		err = os.Mkdir(filepath.Join(dir, samplesDir), dirMode)
	}
	switch {
	case len(entries) > 0 || errors.Is(err, fs.ErrExist):
		remedy := "name a new or empty folder with --out"
		if Is(dir) {
			remedy += ", or go on with this run by `warpscope resume`"
		}
		return takenError{&sim.InputError{
			File:    dir,
			Problem: "the folder is not empty, and a run never overwrites one",
			Remedy:  remedy,
		}}
	case err != nil:
		return &sim.InputError{
			File:    dir,
			Problem: "cannot write in the run folder: " + cause(err),
			Remedy:  "name another with --out",
		}
	}
	return nil
}

// takenError is an input error that also matches fs.ErrExist.
type takenError struct{ *sim.InputError }

func (e takenError) Unwrap() []error { return []error{e.InputError, fs.ErrExist} }

// Open reads the manifest of the run at dir.
func Open(dir string) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	folder := &Folder{Dir: dir}
	if err := folder.readManifest(); err != nil {
		return nil, err
	}
	folder.followMove()
	return folder, nil
}

func (f *Folder) readManifest() (err error) {
	f.Manifest, err = f.storedManifest()
	return err
}

func (f *Folder) storedManifest() (Manifest, error) {
	const remedy = "name the folder that `warpscope run` wrote"
	var manifest Manifest
	switch err := readJSON(f.Path(manifestFile), &manifest); {
	case err != nil:
		problem := "not a run folder: " + manifestFile + ": " + cause(err)
		return manifest, &sim.InputError{File: f.Dir, Problem: problem, Remedy: remedy}
	case manifest.Format != formatName:
		file := filepath.Join(f.Dir, manifestFile)
		return manifest, &sim.InputError{File: file, Problem: "not the manifest of a Warpscope run", Remedy: remedy}
	case manifest.Version > stored.Version:
		return manifest, stored.TooNew(f.Dir, manifest.Version)
	}
	return manifest, nil
}

// Unmake leaves a folder that is no longer a run, so that nothing takes it up while it is being removed.
func (f *Folder) Unmake() error { return f.remove(manifestFile) }

// Path is the place of a file of the folder. That of a held folder serves only this process.
func (f *Folder) Path(name string) string { return filepath.Join(f.root(), name) }

// Replace writes a whole file, atomically and durably.
func (f *Folder) Replace(name string, write func(*os.File) error) error {
	options := []renameio.Option{renameio.WithTempDir(f.root()), renameio.WithPermissions(fileMode)}
	pending, err := renameio.NewPendingFile(f.Path(name), options...)
	if err != nil {
		return err
	}
	if err = write(pending.File); err == nil {
		err = pending.CloseAtomicallyReplace()
	}
	if err != nil {
		return errors.Join(fmt.Errorf("writing %s: %w", name, err), pending.Cleanup())
	}
	return nil
}

// OpenLog opens LogFile or TraceFile for appending.
func (f *Folder) OpenLog(name string) (*os.File, error) { return f.openOwn(name, os.O_APPEND) }

// publish replaces a file that is rewritten too often to be worth waiting for the disk. It has one writer.
func (f *Folder) publish(name string, content []byte) error {
	next := "." + name + ".next"
	if err := f.writeAfresh(next, content); err != nil {
		return errors.Join(err, f.remove(next))
	}
	return os.Rename(f.Path(next), f.Path(name))
}

// WriteJSON replaces a file with a value as JSON.
func (f *Folder) WriteJSON(name string, value any) error {
	text, err := bytejson.Marshal(value, "  ")
	if err != nil {
		return err
	}
	return f.Replace(name, func(file *os.File) error {
		_, err := file.Write(text)
		return err
	})
}

// ReadJSON fills in what WriteJSON was given.
func (f *Folder) ReadJSON(name string, into any) error { return readJSON(f.Path(name), into) }

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return bytejson.Unmarshal(text, into)
}

// cause is an error's text without the path that its message already names.
func cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}
