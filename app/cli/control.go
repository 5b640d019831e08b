package cli

import (
	"time"

	"github.com/spf13/cobra"

	"warpscope/app"
	"warpscope/app/internal/interruptible"
	"warpscope/app/runfolder"
	"warpscope/sim"
)

func resumeCommand() *cobra.Command {
	var flags launchFlags
	command := &cobra.Command{
		Use:               "resume DIR",
		Short:             "Go on with a run, replicas or a protocol, from the last checkpoint or a pause",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(command *cobra.Command, arguments []string) error {
			launch, err := flags.launch(command)
			if err != nil {
				return err
			}
			if stages, err := isProtocol(arguments[0]); err != nil {
				return err
			} else if stages {
				return resumeProtocol(command, arguments[0], launch)
			}
			folders, err := openFolders(arguments)
			if err != nil {
				return err
			}
			return launchInView(command, launch, func(launch app.Launch) ([]app.Launched, error) {
				return app.ResumeAll(command.Context(), folders, launch)
			})
		},
	}
	flags.addTo(command)
	return command
}

func resumeProtocol(command *cobra.Command, dir string, launch app.Launch) error {
	defer guardMemory(command)()
	protocol, err := app.ProtocolAt(command.Context(), dir)
	if err != nil {
		return err
	}
	plan := app.Plan{Length: launch.Length}
	plan.Steps = launch.Options.Steps
	return runProtocol(command, protocol, plan, launch)
}

func stopCommand() *cobra.Command {
	return requestCommand("stop DIR", "Stop a run at a checkpoint, and cancel its Slurm job if it has one", app.Stop)
}

func pauseCommand() *cobra.Command {
	return requestCommand("pause DIR", "Pause a run at a checkpoint, keeping its device", app.Pause)
}

func requestCommand(use, short string, request app.Request) *cobra.Command {
	var patience time.Duration
	command := &cobra.Command{
		Use:               use,
		Short:             short,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeFolders,
		RunE: func(command *cobra.Command, arguments []string) error {
			if patience <= 0 {
				return &sim.InputError{Problem: "--timeout must be positive", Remedy: "give a time such as 5m"}
			}
			// A disk that does not answer is left to the one deadline.
			several, _ := interruptible.Within(min(patience, 5*time.Second), func() bool {
				if runfolder.Is(arguments[0]) {
					return false
				}
				_, err := app.RunsAt(arguments[0])
				return err == nil
			})
			if several {
				return requestOfAll(command, arguments[0], patience)
			}
			run, err := app.AskAndAwait(command.Context(), arguments[0], request, patience)
			if err != nil {
				return err
			}
			return printRun(command, run)
		},
	}
	command.Flags().DurationVar(&patience, "timeout", app.DefaultPatience, "wait for the run no longer than `TIME`")
	return command
}

func requestOfAll(command *cobra.Command, dir string, patience time.Duration) error {
	askAll := app.StopAllAndAwait
	if command.Name() == "pause" {
		askAll = app.PauseAllAndAwait
	}
	found, err := askAll(command.Context(), dir, patience)
	if err != nil {
		return err
	}
	return printListing(command, app.Listing{Runs: found})
}

// printHeeded prints where a run stands once it has heeded the last request.
func printHeeded(command *cobra.Command, folder *runfolder.Folder) error {
	run, err := app.Await(command.Context(), folder)
	if err != nil {
		return err
	}
	return printRun(command, run)
}
