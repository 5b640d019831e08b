package runfolder

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"warpscope/sim"
)

// Link finds the run that another follows, wherever the two have been copied or moved.
type Link struct {
	// Path leads from the later run's folder to the earlier one's.
	Path string `json:"path"`
	// Created is the earlier run's, and tells it from another that has taken its place.
	Created time.Time `json:"created"`
}

// Start is a run that gave a job its start by being named among its files.
type Start struct {
	// Folder is where that run lay then, as the job's files have it.
	Folder string `json:"folder"`
	Link
}

// StartedFrom opens the run of Manifest.StartedFrom, which is looked for as Earlier looks.
func (f *Folder) StartedFrom() (*Folder, error) {
	return f.asFollowerOf(f.Manifest.StartedFrom).Earlier()
}

func (f *Folder) asFollowerOf(start *Start) *Folder {
	follower := *f
	follower.Manifest.After = start.Folder
	follower.Manifest.AfterLink = &start.Link
	return &follower
}

func linkTo(earlier *Folder, fromDir string) *Link {
	return &Link{Path: way(fromDir, earlier.Dir), Created: earlier.Manifest.Created}
}

func way(fromDir, toDir string) string {
	path, _ := filepath.Rel(realPath(fromDir), realPath(toDir)) // both are absolute
	return path
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Earlier opens the run that this one follows: the one that came along with it, under its old name or as the only
// folder there to which it can have been renamed, else the one that it was made to follow.
func (f *Folder) Earlier() (*Folder, error) {
	if earlier := f.earlierAt(f.earlierAlongside()); earlier != nil {
		return earlier, nil
	}
	if renamed := f.earlierRenamed(); len(renamed) == 1 {
		return renamed[0], nil
	}
	if earlier := f.earlierAt(f.Manifest.After); earlier != nil {
		return earlier, nil
	}
	return nil, &sim.InputError{
		File:    f.Manifest.After,
		Problem: "the run that " + f.Manifest.Name + " follows is no longer there",
		Remedy:  "put it back, or follow another with `warpscope run --like " + f.Dir + " --after DIR`",
	}
}

// PinEarlier stores where the run that this one follows is now, which a run of version 1 knows only by its path.
func (f *Folder) PinEarlier(earlier *Folder) error {
	link := linkTo(earlier, f.Place())
	if f.earlierAt(earlier.Dir) == nil {
		return nil // it has been moved since it was found, so this link would lead nowhere
	}
	f.Manifest.After = earlier.Dir
	if old := f.Manifest.AfterLink; old != nil && old.Path == link.Path {
		return nil
	}
	f.Manifest.AfterLink = link
	return f.editManifest(func(manifest *Manifest) {
		manifest.After = earlier.Dir
		manifest.AfterLink = link
	})
}

// followMove points Manifest.After at the earlier run that came along with this one. It reads no other folder of a
// chain that lies where it was made.
func (f *Folder) followMove() {
	if f.Manifest.After == "" {
		return
	}
	if dir := f.earlierAlongside(); dir != f.Manifest.After && f.earlierAt(dir) != nil {
		f.Manifest.After = dir
	}
}

// earlierAlongside is where the earlier run is if the two have kept their places relative to each other.
func (f *Folder) earlierAlongside() string {
	place := f.Place()
	if link := f.Manifest.AfterLink; link != nil {
		return filepath.Join(realPath(place), link.Path)
	}
	// Version 1 has no link, but a run that has ended tells where it lay.
	if status, err := f.storedStatus(); err == nil && status.Result != nil {
		if path, err := filepath.Rel(status.Result.Folder, f.Manifest.After); err == nil {
			return filepath.Join(place, path)
		}
	}
	return filepath.Join(filepath.Dir(place), filepath.Base(f.Manifest.After))
}

// earlierAt returns the run at dir if it is the earlier one, or a copy of that.
func (f *Folder) earlierAt(dir string) *Folder {
	found := &Folder{Dir: dir}
	if found.readManifest() != nil {
		return nil
	}
	created, known := f.earlierCreated()
	if known && !found.Manifest.Created.Equal(created) || !known && !f.couldFollow(&found.Manifest) {
		return nil
	}
	return found
}

func (f *Folder) earlierCreated() (created time.Time, known bool) {
	if link := f.Manifest.AfterLink; link != nil {
		return link.Created, true
	}
	original, err := (&Folder{Dir: f.Manifest.After}).storedManifest()
	return original.Created, err == nil && f.couldFollow(&original)
}

func (f *Folder) couldFollow(other *Manifest) bool {
	own := &f.Manifest
	return other.Model == own.Model && other.Size == own.Size && other.Created.Before(own.Created)
}

func (f *Folder) earlierRenamed() []*Folder {
	if f.Manifest.AfterLink == nil {
		return nil
	}
	parent := filepath.Dir(f.earlierAlongside())
	entries, _ := os.ReadDir(parent) // which may have gone too
	var found []*Folder
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if earlier := f.earlierAt(filepath.Join(parent, entry.Name())); earlier != nil {
			found = append(found, earlier)
		}
	}
	return found
}

// Follows reports whether this run starts from the end, or the checkpoint, of the one in that very folder.
func (f *Folder) Follows(other *Folder) bool {
	if start := f.Manifest.StartedFrom; f.Manifest.After == "" && start != nil {
		return f.asFollowerOf(start).Follows(other)
	}
	link := f.Manifest.AfterLink
	if f.Manifest.After == "" || link != nil && !link.Created.Equal(other.Manifest.Created) {
		return false
	}
	earlier, err := f.Earlier()
	return err == nil && sameFile(earlier.Dir, other.root())
}

// Chain returns the runs that lead to this one, first to last, and then this one. It begins after any that is gone.
func (f *Folder) Chain() []*Folder {
	chain := []*Folder{f}
	for {
		var earlier *Folder
		switch first := chain[0]; {
		case first.Manifest.After != "":
			earlier, _ = first.Earlier()
		case first.Manifest.StartedFrom != nil:
			earlier, _ = first.StartedFrom()
		}
		if earlier == nil || slices.ContainsFunc(chain, func(known *Folder) bool { return known.Dir == earlier.Dir }) {
			return chain
		}
		chain = slices.Insert(chain, 0, earlier)
	}
}
