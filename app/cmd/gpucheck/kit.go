package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

// commandTimeout keeps one stuck program from taking the table with it.
const commandTimeout = 4 * time.Minute

// kit is the folder that .ci/gpu-pack.sh fills.
type kit struct {
	dir, out string
	device   string
	limits   string // the card whose limits energies and runs obey, if any
	scratch  string
	folders  atomic.Int64
}

func (k *kit) open() (err error) {
	if k.dir, err = filepath.Abs(k.dir); err != nil {
		return err
	}
	if k.out, err = filepath.Abs(k.out); err != nil {
		return err
	}
	k.scratch, err = os.MkdirTemp("", "gpucheck-")
	return err
}

func (k *kit) path(names ...string) string { return filepath.Join(k.dir, filepath.Join(names...)) }

func (k *kit) glob(pattern string) []string {
	paths, _ := filepath.Glob(k.path(pattern)) // the patterns are well formed
	return paths
}

// fresh names a path that nothing has used.
func (k *kit) fresh() string { return filepath.Join(k.scratch, fmt.Sprint(k.folders.Add(1))) }

func (k *kit) save(name, text string) error {
	return os.WriteFile(filepath.Join(k.out, name), []byte(text), 0o666)
}

func (k *kit) describe() string {
	version, _ := k.output("", k.path("bin", "warpscope"), "--version")
	query := []string{"--id", k.device, "--query-gpu=name,driver_version", "--format=csv,noheader"}
	card, _ := k.output("", "nvidia-smi", query...)
	text := strings.TrimSpace(string(version)) + " on " + strings.TrimSpace(string(card))
	if k.limits != "" {
		text += ", with the limits of the " + k.limits
	}
	return text
}

// command gives a program a home of its own, so that the checks leave the user's list of runs alone.
func (k *kit) command(ctx context.Context, dir, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir = dir
	command.WaitDelay = time.Second
	command.Env = append(os.Environ(),
		"XDG_STATE_HOME="+k.scratch, "XDG_CONFIG_HOME="+k.scratch, "XDG_DATA_HOME="+k.scratch,
		"XDG_CACHE_HOME="+k.scratch,
		"PATH="+k.path("bin")+":"+os.Getenv("PATH"),
		"GMXLIB="+k.path("shared", "systems", "gmxlib"),
		"WARPSCOPE_SHARED="+k.path("shared"),
		"WARPSCOPE_TEST_PROTOCOL="+k.path(protocolFolder),
		"WARPSCOPE_TEST_SHOTS="+k.path("shots"))
	return command
}

// output runs a program to its end. An error ends with all that the program printed.
func (k *kit) output(dir, program string, arguments ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	command := k.command(ctx, dir, program, arguments...)
	var said bytes.Buffer
	command.Stderr = &said
	printed, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%q\n%s%s", filepath.Base(program), err, arguments, &said, printed)
	}
	return printed, err
}

// answer holds the fields of the commands' JSON that the checks read.
type answer struct {
	lambdaEnergies
	Status        string             `json:"status"`
	Steps         int64              `json:"steps"`
	StateSHA256   string             `json:"state_sha256"`
	NSPerDay      float64            `json:"ns_per_day"`
	Energies      map[string]float64 `json:"energy_kj_mol"`
	Replicas      []answer           `json:"replicas"`
	TotalNSPerDay float64            `json:"total_ns_per_day"`
	ExchangeRates []float64          `json:"exchange_rates"`
	Verdict       string             `json:"verdict"`
	Report        struct {
		Kernel string `json:"kernel"`
		Step   int64  `json:"step"`
		Causes []struct {
			Cause string `json:"cause"`
		} `json:"causes"`
	} `json:"report"`
}

// ask runs a command of the Warpscope in one of the kit's folders, bin or baseline.
func (k *kit) ask(build string, arguments ...string) (answer, error) {
	var a answer
	if k.limits != "" && (arguments[0] == "energy" || arguments[0] == "run") {
		arguments = append(arguments, "--limits", k.limits)
	}
	printed, err := k.output("", k.path(build, "warpscope"), append(arguments, "--json")...)
	return a, errors.Join(err, json.Unmarshal(printed, &a))
}

// run runs a job with seed 1 in a folder that it then removes.
func (k *kit) run(build, device string, steps int, job ...string) (answer, error) {
	out := k.fresh()
	defer os.RemoveAll(out)
	return k.ask(build, runArguments(out, device, steps, job)...)
}

func runArguments(out, device string, steps int, job []string) []string {
	arguments := []string{"run", "--out", out, "--device", device, "--steps", fmt.Sprint(steps), "--seed", "1"}
	return append(arguments, job...)
}

// lacking is the one row of checks whose material was not packed.
func lacking(name, variable string) []check {
	return []check{{name: name, run: func() (string, error) {
		return "", fmt.Errorf("%w: packed without %s", errSkipped, variable)
	}}}
}
