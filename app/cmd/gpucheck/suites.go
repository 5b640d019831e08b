package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// test runs the packed tests of a package, in its own folder of the source.
func (k *kit) test(pkg string, flags ...string) (string, error) {
	program := k.path("bin", filepath.Base(pkg)+".test")
	printed, err := k.output(k.path("source", pkg), program, append(flags, "-test.v")...)
	passed := bytes.Count(printed, []byte("--- PASS"))
	measured := fmt.Sprintf("%d passed, %d skipped", passed, bytes.Count(printed, []byte("--- SKIP")))
	if err == nil && passed == 0 {
		err = errors.New("no test ran")
	}
	for line := range strings.Lines(string(printed)) {
		if strings.Contains(line, "--- FAIL") {
			return measured, errors.Join(errors.New(strings.TrimSpace(line)), err)
		}
	}
	return measured, err
}

// suites are the engines' own tests, with the card in the emulator's place.
func suites(k *kit) (checks []check) {
	for _, pkg := range []string{"gpu/mdgpu", "gpu/spikegpu", "gpu/device"} {
		checks = append(checks, check{name: "tests of " + pkg, run: func() (string, error) { return k.test(pkg) }})
	}
	return checks
}

// window clicks through a run on the card, on Fyne's software driver.
func window(k *kit) []check {
	return []check{{name: "the window", alone: true, run: func() (string, error) {
		return k.test("ui/internal/workstation", "-test.run", "OnTheGPU")
	}}}
}

const protocolFolder = "shared/protocols/charmm-gui-gromacs"

func protocol(k *kit) []check {
	const name = "a membrane protocol, from one click"
	if len(k.glob(protocolFolder)) == 0 {
		return lacking(name, "WARPSCOPE_SHARED")
	}
	return []check{{name: name, run: func() (string, error) {
		return k.test("ui/internal/workstation", "-test.run", "RealProtocol")
	}}}
}
