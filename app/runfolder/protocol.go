package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"warpscope/app/internal/stored"
	"warpscope/sim"
)

const (
	protocolFile    = "protocol.json"
	protocolFormat  = "warpscope-protocol"
	protocolVersion = 1
)

// ProtocolRecord is what a protocol's folder of runs knows beside those runs.
type ProtocolRecord struct {
	Format  string    `json:"format"`
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	Name    string    `json:"name"`
	// Home is the folder of the stages' files, and HomePath the way there from this folder.
	Home     string `json:"home"`
	HomePath string `json:"home_path"`
	// FirstStage is that stage's file, as seen from Home.
	FirstStage string `json:"first_stage"`
	// Asked is what the user last asked for.
	Asked ProtocolRequest `json:"asked"`
	// Runs has the latest run of each stage, by the stage's name.
	Runs map[string]StageRun `json:"runs"`
	// Message says why the protocol last ended before a stage could run.
	Message string `json:"message,omitempty"`
}

// ProtocolRequest is a protocol as the user named it.
type ProtocolRequest struct {
	Source           Source   `json:"source"`
	After            string   `json:"after,omitempty"`
	Order            []string `json:"order,omitempty"`
	ReferenceAtStart bool     `json:"reference_at_start,omitempty"`
	LimitsCard       string   `json:"limits_card,omitempty"`
	// Length, as it was typed, and Seed hold for each stage.
	Length string  `json:"length,omitempty"`
	Seed   *uint64 `json:"seed,omitempty"`
}

// StageRun is a stage's run.
type StageRun struct {
	// Folder is its name within the protocol's folder, and Created is its manifest's.
	Folder  string    `json:"folder"`
	Created time.Time `json:"created"`
	// StartSHA256 is the Result.StateSHA256 of the stage before, as this run found it.
	StartSHA256 string `json:"start_sha256,omitempty"`
}

// Protocol is a folder that holds a run for each stage of a protocol. Like a run, it has a lock and takes requests.
type Protocol struct {
	Record ProtocolRecord
	files  *Folder // with no manifest
}

// IsProtocol reports whether dir is a protocol's folder of runs.
func IsProtocol(dir string) bool {
	var record ProtocolRecord
	return readJSON(filepath.Join(dir, protocolFile), &record) == nil && record.Format == protocolFormat
}

// ProtocolGoing reports whether a process is running the stages of the protocol in dir.
func ProtocolGoing(dir string) bool { return (&Folder{Dir: dir}).Owned() }

// CreateProtocol makes a protocol's folder at dir, which must be empty or not exist.
func CreateProtocol(dir, name, home string) (*Protocol, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := claim(dir, os.MkdirAll); err != nil {
		return nil, err
	}
	p := &Protocol{files: &Folder{Dir: dir}, Record: ProtocolRecord{
		Format: protocolFormat, Version: protocolVersion, Created: time.Now(), Name: name,
		Home: home, HomePath: way(dir, home), Runs: map[string]StageRun{},
	}}
	return p, errors.Join(p.Save(), p.files.remove(samplesDir))
}

// OpenProtocol reads the record of the protocol at dir.
func OpenProtocol(dir string) (*Protocol, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Protocol{files: &Folder{Dir: dir}}
	return p, p.Reread()
}

// Reread takes the record from the disk again.
func (p *Protocol) Reread() error {
	record := ProtocolRecord{Runs: map[string]StageRun{}}
	err := p.files.ReadJSON(protocolFile, &record)
	switch {
	case err != nil || record.Format != protocolFormat || record.Runs == nil:
		return &sim.InputError{
			File: p.Dir(), Problem: "not a protocol's folder of runs", Remedy: "name the one that `run --stages` wrote",
		}
	case record.Version > protocolVersion:
		return stored.TooNew(p.Dir(), record.Version)
	}
	p.Record = record
	return nil
}

// Dir is where the folder is now.
func (p *Protocol) Dir() string { return p.files.Place() }

// Home is the folder of the stages' files: the one that was copied or moved along, if there is one.
func (p *Protocol) Home() string {
	alongside := filepath.Join(realPath(p.Dir()), p.Record.HomePath)
	_, err := os.Stat(filepath.Join(alongside, p.Record.FirstStage))
	if err != nil || sameFile(alongside, p.Record.Home) {
		return p.Record.Home
	}
	return alongside
}

// Serves reports whether the protocol's stages are those in a folder.
func (p *Protocol) Serves(home string) bool {
	return sameFile(home, p.Home()) || sameFile(home, p.Record.Home)
}

// Rehome records where the stages' files are now, for the next Save.
func (p *Protocol) Rehome(home, firstStage string) {
	p.Record.FirstStage = way(home, filepath.Dir(firstStage)) + "/" + filepath.Base(firstStage)
	p.Record.Home = home
	p.Record.HomePath = way(p.Dir(), home)
}

// Save stores the record. Only the owner of the lock calls it.
func (p *Protocol) Save() error {
	return p.files.Reword(p.files.WriteJSON(protocolFile, p.Record))
}

// RunOf opens the latest run of a stage, under any name that it has been given within the folder. It is nil if there
// is none.
func (p *Protocol) RunOf(stage string) *Folder {
	run, recorded := p.Record.Runs[stage]
	if !recorded {
		return nil
	}
	isIt := func(folder *Folder) bool { return folder.Manifest.Created.Equal(run.Created) }
	if folder, err := Open(filepath.Join(p.Dir(), filepath.Base(run.Folder))); err == nil && isIt(folder) {
		return folder
	}
	for _, folder := range p.AllRuns() {
		if isIt(folder) {
			return folder
		}
	}
	return nil
}

// AllRuns opens every run in the folder, those that later ones have replaced too.
func (p *Protocol) AllRuns() []*Folder { return AllIn(p.Dir()) }

// AllIn opens the runs that lie straight inside a folder.
func AllIn(dir string) (folders []*Folder) {
	entries, _ := os.ReadDir(dir) // a folder that has gone holds none
	for _, entry := range entries {
		if folder, err := Open(filepath.Join(dir, entry.Name())); err == nil && entry.IsDir() {
			folders = append(folders, folder)
		}
	}
	return folders
}

// OwnedProtocol is a protocol whose folder this process holds open and has locked.
type OwnedProtocol struct {
	*Protocol
	lock *os.File
}

// Own holds the folder and locks it, until Release.
func (p *Protocol) Own() (*OwnedProtocol, error) {
	dir, err := os.Open(p.Dir())
	if err != nil {
		return nil, err
	}
	files := &Folder{Dir: p.Dir(), held: dir}
	lock, err := files.Lock()
	if err != nil {
		files.Release()
		return nil, err
	}
	return InheritProtocol(p.Dir(), lock, dir)
}

// InheritProtocol takes over the Descriptors of an owned protocol, which its user knows as dir.
func InheritProtocol(dir string, lock, folder *os.File) (*OwnedProtocol, error) {
	owned := &OwnedProtocol{&Protocol{files: &Folder{Dir: dir, held: folder}}, lock}
	if err := owned.Reread(); err != nil {
		owned.Release()
		return nil, err
	}
	return owned, nil
}

// Descriptors are the lock's and the folder's, for a child process.
func (p *OwnedProtocol) Descriptors() []*os.File { return []*os.File{p.lock, p.files.held} }

// Release lets go of the protocol. Nothing was written to the lock, so nothing can fail that matters.
func (p *OwnedProtocol) Release() {
	_ = p.lock.Close()
	p.files.Release()
}

// Ask leaves a request for the protocol's owner.
func (p *Protocol) Ask(request Request) error { return p.files.Ask(request) }

// Asked returns the standing request. A protocol whose folder is gone could keep nothing more.
func (p *Protocol) Asked() Request {
	if _, err := os.Lstat(p.files.Path(protocolFile)); errors.Is(err, fs.ErrNotExist) {
		return RequestStop
	}
	return p.files.Asked()
}

// RemoveIfEmpty removes the folder of a protocol that is not going, and holds nothing but its record.
func (p *Protocol) RemoveIfEmpty() error {
	entries, err := os.ReadDir(p.Dir())
	if err != nil || p.files.Owned() {
		return err
	}
	own := []string{protocolFile, lockFile, requestFile}
	for _, entry := range entries {
		if !slices.Contains(own, entry.Name()) {
			return nil
		}
	}
	if err := errors.Join(p.files.remove(own...), os.Remove(p.Dir())); err != nil {
		return fmt.Errorf("removing %s: %w", p.Dir(), err)
	}
	return nil
}
