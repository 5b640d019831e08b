package cli

import (
	"github.com/spf13/cobra"

	"warpscope/app"
	"warpscope/app/jobs"
	"warpscope/app/runfolder"
	"warpscope/app/supervisor"
	"warpscope/sim"
)

type runFlags struct {
	job           jobFlags
	plan          planFlags
	launch        launchFlags
	protocol      protocolFlags
	like          string
	again         string
	exchangeSteps int64
	program       supervisor.Exec
}

// jobChangingFlags have no meaning for another program, whose job is its own.
var jobChangingFlags = []string{
	"steps", "time", "stages", "seed", "set", "ref", "limits", "replicas", "after", "like", "trace", "serial",
	"threads", "temperatures", "lambdas", "exchange-every",
}

func runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run FILES",
		Short: "Run a job, or supervise another program's",
		Example: "  warpscope run prmtop inpcrd md.in --out production\n" +
			"  warpscope run charmm-gui/gromacs --stages --detach\n" +
			"  warpscope run topol.tpr --device 0,1 --replicas 8\n" +
			"  warpscope run --exec 'gmx mdrun -deffnm md' --device 1",
		Args: func(command *cobra.Command, files []string) error {
			if anyGiven(command, "exec") || f.like != "" || f.again != "" {
				return cobra.MaximumNArgs(0)(command, files)
			}
			return cobra.MinimumNArgs(1)(command, files)
		},
		RunE: func(command *cobra.Command, files []string) error {
			if anyGiven(command, "exec") {
				return f.runProgram(command)
			}
			if stages, err := f.protocol.asked(command); err != nil {
				return err
			} else if stages {
				return f.runStages(command, files)
			}
			if f.again != "" {
				return onFolder(f.repeat)(command, []string{f.again})
			}
			return f.runJob(command, files)
		},
	}
	f.job.addTo(command)
	f.plan.addTo(command, " (default: NAME-run1, NAME-run2, …)", "which share a card")
	f.launch.addTo(command)
	addCardFlag(command, &f.job.LimitsCard, "limits", "impose the launch and memory limits of the named `CARD`")
	flags := command.Flags()
	flags.StringVar(&f.job.After, "after", "",
		"start from the end of the run in `DIR`, or each of its replicas, waiting if need be")
	flags.StringVar(&f.like, "like", "", "take the files and settings of the run in `DIR`, in place of FILES")
	flags.StringVar(&f.again, "again", "", "repeat the run in `DIR` as it was run, whatever has become of its files")
	flags.Int64Var(&f.exchangeSteps, "exchange-every", 0,
		"let neighbours among --temperatures or --lambdas try to trade states every `STEPS`")
	f.protocol.addTo(command, "run all of a folder's stages as one chain, going on from the first unfinished")
	f.addProgramFlags(command)
	for _, name := range []string{"like", "again", "replicas", "temperatures", "lambdas", "exchange-every"} {
		command.MarkFlagsMutuallyExclusive("stages", name)
	}
	for _, name := range jobChangingFlags {
		command.MarkFlagsMutuallyExclusive("exec", name)
	}
	for _, name := range []string{
		"exec", "like", "set", "ref", "after", "limits", "temperatures", "lambdas", "exchange-every",
	} {
		command.MarkFlagsMutuallyExclusive("again", name)
	}
	return command
}

func (f *runFlags) runJob(command *cobra.Command, files []string) error {
	launch, err := f.launch.launch(command)
	if err != nil {
		return err
	}
	if anyGiven(command, "exchange-every") && f.exchangeSteps < 1 {
		return &sim.InputError{
			Problem: "--exchange-every takes a number of steps above 0",
			Remedy:  "as in --temperatures 300,310,320 --exchange-every 500",
		}
	}
	recipe, err := f.recipe(command, files)
	if err != nil {
		return err
	}
	return launchInView(command, launch, func(launch app.Launch) ([]app.Launched, error) {
		plan := f.planFor(command, launch)
		job, err := plan.Load(command.Context(), recipe)
		if err != nil {
			return nil, orStages(command, files, err)
		}
		return app.Start(command.Context(), job, plan, launch)
	})
}

func (f *runFlags) repeat(command *cobra.Command, folder *runfolder.Folder) error {
	launch, err := f.launch.launch(command)
	if err != nil {
		return err
	}
	return launchInView(command, launch, func(launch app.Launch) ([]app.Launched, error) {
		return app.Repeat(command.Context(), folder, f.planFor(command, launch), launch)
	})
}

// launchInView shows the progress of the runs that start makes, and then their outcome.
func launchInView(command *cobra.Command, launch app.Launch, start func(app.Launch) ([]app.Launched, error)) error {
	endGuard := guardMemory(command)
	defer endGuard()
	display := newRunDisplay(command, &launch)
	display.onRunning = endGuard // a worker needs more memory than its supervisor
	launched, err := start(launch)
	display.close()
	if err != nil {
		return err
	}
	return printLaunched(command, launched...)
}

// recipe is that of --like, if given, with what the user has asked to change.
func (f *runFlags) recipe(command *cobra.Command, files []string) (jobs.Recipe, error) {
	given := f.job.Recipe
	if f.like == "" {
		given.Files = files
		return given, nil
	}
	earlier, err := runfolder.Open(f.like)
	if err != nil {
		return jobs.Recipe{}, err
	}
	return f.job.like(command, earlier)
}

func (f *runFlags) planFor(command *cobra.Command, launch app.Launch) app.Plan {
	plan := f.plan.plan(command, launch.Options.Steps)
	plan.Length = launch.Length
	plan.ExchangeSteps = f.exchangeSteps
	return plan
}
