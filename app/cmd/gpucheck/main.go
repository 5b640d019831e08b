// Gpucheck runs the checks that need a card, on a machine with no network and no Go, and writes a table.
// `make gpu-pack` packs it with all that it needs; docs/contributing.md says how both are used.
//
// It drives the packed programs as a user would, so that it checks what would be released.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// check is one row of the table. It returns what it measured, and an error if that will not do.
type check struct {
	name string
	run  func() (string, error)
	// alone marks a check that times something or starves the card, and so may not share it.
	alone bool
}

// errSkipped is wrapped by a check that lacks its material.
var errSkipped = errors.New("skipped")

// sets names the lists of checks. The core set is to take at most 8 minutes.
var sets = map[string][]func(*kit) []check{
	"core":        {suites, window, references, repeatability, killAndResume, replicas, drills, speeds},
	"references":  {references},
	"repeats":     {repeatability, killAndResume, replicas},
	"replicas":    {replicas},
	"suites":      {suites, window},
	"protocol":    {protocol},
	"speed":       {speeds},
	"inside":      {seeingInside},
	"inside-cost": {costOfSeeing},
	"baseline":    {baselineBits, baselineSpeeds},
	"standin":     {standIn},
}

func main() {
	k := &kit{}
	flag.StringVar(&k.dir, "kit", ".", "the unpacked `folder`")
	flag.StringVar(&k.out, "out", ".", "the `folder` for the table and the log")
	flag.StringVar(&k.device, "device", "0", "the GPU")
	flag.StringVar(&k.limits, "limits", "", "impose the limits of this `card` on energies and runs")
	flag.Parse()
	passed, err := runSets(k, flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "gpucheck:", err)
		os.Exit(2)
	}
	if !passed {
		os.Exit(1)
	}
}

func runSets(k *kit, names []string) (passed bool, err error) {
	if len(names) == 0 {
		names = []string{"core"}
	}
	if err := k.open(); err != nil {
		return false, err
	}
	defer os.RemoveAll(k.scratch)
	var checks []check
	for _, name := range names {
		if sets[name] == nil {
			return false, fmt.Errorf("there is no set %q; choose from %v", name, slices.Sorted(maps.Keys(sets)))
		}
		for _, list := range sets[name] {
			checks = append(checks, list(k)...)
		}
	}
	start := time.Now()
	rows := runAll(checks)
	heading := fmt.Sprintf("%s: %s, in %.0f s", k.describe(), strings.Join(names, " and "), time.Since(start).Seconds())
	table, passed := tabulate(heading, rows)
	fmt.Print(table)
	return passed, errors.Join(k.save("gpu-check.md", table), k.save("gpu-check.log", failures(rows)))
}

type row struct {
	name, measured string
	err            error
	took           time.Duration
}

func runAll(checks []check) []row {
	const atOnce = 6
	rows := make([]row, len(checks))
	take := func(i int) {
		start := time.Now()
		measured, err := checks[i].run()
		rows[i] = row{checks[i].name, measured, err, time.Since(start)}
		// A time limit may end the whole before the table.
		if err != nil {
			rows[i].print(os.Stderr)
		}
	}
	var shared errgroup.Group
	shared.SetLimit(atOnce)
	for i := range checks {
		if !checks[i].alone {
			shared.Go(func() error {
				take(i)
				return nil
			})
		}
	}
	_ = shared.Wait() // the rows have the errors
	for i := range checks {
		if checks[i].alone {
			take(i)
		}
	}
	return rows
}

func (r *row) verdict() string {
	switch {
	case r.err == nil:
		return "passed"
	case errors.Is(r.err, errSkipped):
		return "skipped"
	}
	return "FAILED"
}

func (r *row) print(to io.Writer) {
	notes := []string{r.measured}
	if r.err != nil {
		first, _, _ := strings.Cut(r.err.Error(), "\n")
		notes = append(notes, first)
	}
	note := strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
	fmt.Fprintf(to, "| %s | %s | %s | %.0f |\n", r.name, r.verdict(), note, r.took.Seconds())
}

// tabulate does not pass a table in which nothing ran.
func tabulate(heading string, rows []row) (table string, passed bool) {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n| Check | Result | Measured | s |\n|---|---|---|---|\n", heading)
	counts := map[string]int{}
	for i := range rows {
		rows[i].print(&text)
		counts[rows[i].verdict()]++
	}
	fmt.Fprintf(&text, "\n%d passed, %d failed, %d skipped\n", counts["passed"], counts["FAILED"], counts["skipped"])
	return text.String(), counts["FAILED"] == 0 && counts["passed"] > 0
}

func failures(rows []row) string {
	var text strings.Builder
	for _, r := range rows {
		if r.err != nil {
			fmt.Fprintf(&text, "== %s\n%v\n", r.name, r.err)
		}
	}
	return text.String()
}
