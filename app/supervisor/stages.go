package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"warpscope/app/internal/bytejson"
	"warpscope/app/jobs"
	"warpscope/app/runfolder"
	"warpscope/app/runs"
)

// SuperviseStages takes a protocol's stages in turn, each loaded only once the one before has finished, as a script of
// its own program's commands would. It returns the outcomes up to the first stage that does not finish. That includes
// those that had finished before.
//
// optionsFor is called before a stage has steps to take, with the reason if that is in the place of an earlier run.
func SuperviseStages(
	ctx context.Context, protocol *jobs.Protocol, owned *runfolder.OwnedProtocol,
	optionsFor func(folder *runfolder.Folder, why string) Options,
) (outcomes []*Outcome, err error) {
	ctx, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { stopOnRequest(ctx, owned, stop) })
	defer func() {
		stop()
		watching.Wait()
		if err != nil {
			owned.Record.Message = err.Error()
			_ = owned.Save() // the error may be that nothing can be written
		}
	}()
	since := time.Now()
	var results []runfolder.Result
	for stages := protocol.Stages; len(results) < len(stages); {
		dir := owned.Dir()
		var turn runs.StageTurn
		found, err := followHome(ctx, protocol, owned)
		if err == nil {
			protocol = found
			turn, err = runs.TurnOf(ctx, protocol, owned, results)
		}
		var outcome *Outcome
		switch {
		case err == nil:
			outcome, err = superviseTurn(ctx, turn, since, optionsFor)
		case ctx.Err() != nil:
			return outcomes, nil
		default:
			err = fmt.Errorf("stage %s: %w", stages[len(results)].Name(), err)
		}
		hasBegun := outcome != nil && outcome.Steps > 0
		if err != nil && !hasBegun && ctx.Err() == nil && owned.Dir() != dir {
			continue // the folder was moved while the stage was being prepared
		}
		if outcome != nil {
			outcomes = append(outcomes, outcome)
		}
		if err != nil || outcome.Status != runfolder.Finished {
			return outcomes, err
		}
		results = append(results, outcome.Result)
	}
	return outcomes, nil
}

// followHome finds the protocol again if its files have been moved, along with its runs, since it began.
func followHome(ctx context.Context, known *jobs.Protocol, owned *runfolder.OwnedProtocol) (*jobs.Protocol, error) {
	if owned.Home() == known.Home {
		return known, nil
	}
	recipe := runs.RecipeOfProtocol(owned.Protocol)
	recipe.Order = known.StageNames()
	return findProtocol(ctx, recipe)
}

func findProtocol(ctx context.Context, recipe jobs.ProtocolRecipe) (*jobs.Protocol, error) {
	protocol, err := jobs.FindProtocol(recipe)
	if err != nil {
		return nil, err
	}
	return protocol, cmp.Or(protocol.Unsettled, protocol.FindSystem(ctx))
}

func superviseTurn(
	ctx context.Context, turn runs.StageTurn, since time.Time, optionsFor func(*runfolder.Folder, string) Options,
) (*Outcome, error) {
	status, err := turn.Folder.Status()
	if err != nil {
		return nil, err
	}
	if status.State == runfolder.Finished && turn.Steps == nil {
		return storedOutcome(turn.Folder)
	}
	if turn.Why != "" {
		_ = turn.Folder.AppendEvent(runfolder.Event{Kind: runfolder.EventNote, Text: turn.Why}) // as with any event
	}
	_ = runs.Remember(turn.Folder.Dir) // a home that cannot be written costs only the entry in the list
	options := optionsFor(turn.Folder, turn.Why)
	options.Steps = turn.Steps
	options.QueuedAt = since // a protocol keeps its place in a device's queue
	return Supervise(ctx, turn.Folder, options)
}

func stopOnRequest(ctx context.Context, owned *runfolder.OwnedProtocol, stop func()) {
	for owned.Asked() != runfolder.RequestStop {
		select {
		case <-ctx.Done():
			return
		case <-time.After(soonestLook):
		}
	}
	stop()
}

// stagesHandover is what a protocol's detached supervisor reads from its standard input. Like that of a run, it
// inherits the folder and the lock.
type stagesHandover struct {
	Dir     string
	Options Options
}

// DetachStages is SuperviseStages, for what the record asks, in a process that outlives this one. It returns once that
// has started.
func DetachStages(owned *runfolder.OwnedProtocol, options Options) error {
	given := stagesHandover{owned.Dir(), options}
	return startDetached(roleStagesSupervisor, owned.Dir(), given, owned.Descriptors(), nil)
}

func superviseStagesDetached() int {
	ctx, stop := StopOnSignal(context.Background())
	defer stop()
	if takeOverStages(ctx) != nil {
		return 1
	}
	return 0
}

// takeOverStages has only the protocol's record to tell its errors in.
func takeOverStages(ctx context.Context) error {
	var given stagesHandover
	text, err := io.ReadAll(os.Stdin)
	if err := cmp.Or(err, bytejson.Unmarshal(text, &given)); err != nil {
		return err
	}
	syscall.CloseOnExec(handoverLockDescriptor)
	syscall.CloseOnExec(handoverFolderDescriptor)
	lock, folder := os.NewFile(handoverLockDescriptor, "lock"), os.NewFile(handoverFolderDescriptor, "folder")
	owned, err := runfolder.InheritProtocol(given.Dir, lock, folder)
	if err != nil {
		return err
	}
	defer owned.Release()
	var protocol *jobs.Protocol
	for dir := ""; dir != owned.Dir(); { // again if the folder is moved meanwhile
		dir = owned.Dir()
		protocol, err = findProtocol(ctx, runs.RecipeOfProtocol(owned.Protocol))
	}
	if err != nil {
		owned.Record.Message = err.Error()
		return errors.Join(err, owned.Save())
	}
	_, err = SuperviseStages(ctx, protocol, owned, func(*runfolder.Folder, string) Options { return given.Options })
	return err
}
