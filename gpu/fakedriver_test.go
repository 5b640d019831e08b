package gpu

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"warpscope/assets"
)

// fakeDriver answers what every NVML has, and the functions named in symbols. Any other call panics, as a
// real one would end the process.
type fakeDriver struct {
	nvml.Interface
	status  nvml.Return
	cards   []*fakeCard
	symbols []string
	xids    chan nvml.EventData
	cuda    int
}

type fakeCard struct {
	nvml.Device
	bus        uint32
	capability [2]int
	load       uint32
	mode       nvml.ComputeMode
	pids       []uint32
	lost       bool
	cores      int
	display    bool
	registered bool
	instances  []*fakeCard
	// Set for a MIG instance.
	parent      *fakeCard
	gpuInstance int
}

const ok = nvml.SUCCESS

func (d *fakeDriver) Init() nvml.Return                             { return d.status }
func (d *fakeDriver) Extensions() nvml.ExtendedInterface            { return d }
func (d *fakeDriver) SystemGetDriverVersion() (string, nvml.Return) { return "550.54", ok }
func (d *fakeDriver) DeviceGetCount() (int, nvml.Return)            { return len(d.cards), ok }
func (d *fakeDriver) EventSetCreate() (nvml.EventSet, nvml.Return)  { return fakeEvents{driver: d}, ok }

func (d *fakeDriver) LookupSymbol(name string) error {
	if !slices.Contains(d.symbols, name) {
		return fs.ErrNotExist
	}
	return nil
}

func (d *fakeDriver) SystemGetProcessName(pid int) (string, nvml.Return) {
	return map[int]string{7: "/opt/amber/bin/pmemd.cuda", 8: "nvidia-cuda-mps-server"}[pid], ok
}

func (d *fakeDriver) DeviceGetHandleByIndex(index int) (nvml.Device, nvml.Return) {
	if d.cards[index].lost {
		return nil, nvml.ERROR_GPU_IS_LOST
	}
	return d.cards[index], ok
}

func (d *fakeDriver) DeviceGetHandleByUUID(uuid string) (nvml.Device, nvml.Return) {
	for _, card := range d.cards {
		for _, part := range append([]*fakeCard{card}, card.instances...) {
			if own, _ := part.GetUUID(); own == uuid {
				return part, ok
			}
		}
	}
	return nil, nvml.ERROR_NOT_FOUND
}

type fakeEvents struct {
	nvml.EventSet
	driver *fakeDriver
}

func (e fakeEvents) Free() nvml.Return { return ok }

func (e fakeEvents) Wait(timeoutMS uint32) (event nvml.EventData, status nvml.Return) {
	if timeoutMS != 0 {
		panic("a wait inside NVML makes every other thread that calls it spin")
	}
	select {
	case event = <-e.driver.xids:
		return event, ok
	default:
		return event, nvml.ERROR_TIMEOUT
	}
}

func (d *fakeDriver) SystemGetCudaDriverVersion() (int, nvml.Return) { return d.cuda, ok }

func (c *fakeCard) GetUUID() (string, nvml.Return) {
	if c.parent != nil {
		return fmt.Sprintf("MIG-b%d-feed", c.gpuInstance), ok
	}
	return fmt.Sprintf("GPU-a%x-feed", c.bus), ok
}

func (c *fakeCard) GetNumGpuCores() (int, nvml.Return)                   { return c.cores, ok }
func (c *fakeCard) GetMaxClockInfo(nvml.ClockType) (uint32, nvml.Return) { return 2000, ok }
func (c *fakeCard) GetMaxMigDeviceCount() (int, nvml.Return)             { return 7, ok }

//nolint:revive // The name is NVML's.
func (c *fakeCard) GetGpuInstanceId() (int, nvml.Return) { return c.gpuInstance, ok }

//nolint:revive // The name is NVML's.
func (c *fakeCard) GetComputeInstanceId() (int, nvml.Return) { return 0, ok }

func (c *fakeCard) GetDeviceHandleFromMigDeviceHandle() (nvml.Device, nvml.Return) {
	return c.parent, ok
}

func (c *fakeCard) GetDisplayActive() (nvml.EnableState, nvml.Return) {
	if c.display {
		return nvml.FEATURE_ENABLED, ok
	}
	return nvml.FEATURE_DISABLED, ok
}

func (c *fakeCard) GetMigMode() (current, pending int, status nvml.Return) {
	if c.instances == nil {
		return 0, 0, nvml.ERROR_NOT_SUPPORTED
	}
	return nvml.DEVICE_MIG_ENABLE, nvml.DEVICE_MIG_ENABLE, ok
}

func (c *fakeCard) GetMigDeviceHandleByIndex(index int) (nvml.Device, nvml.Return) {
	if index >= len(c.instances) {
		return nil, nvml.ERROR_NOT_FOUND
	}
	return c.instances[index], ok
}

func (c *fakeCard) RegisterEvents(uint64, nvml.EventSet) nvml.Return {
	c.registered = true
	return ok
}

func (c *fakeCard) GetName() (string, nvml.Return) { return "Test card", ok }

func (c *fakeCard) GetPersistenceMode() (nvml.EnableState, nvml.Return) {
	return nvml.FEATURE_DISABLED, ok
}
func (c *fakeCard) GetComputeMode() (nvml.ComputeMode, nvml.Return)   { return c.mode, ok }
func (c *fakeCard) GetPowerUsage() (uint32, nvml.Return)              { return 71500, ok }
func (c *fakeCard) GetClockInfo(nvml.ClockType) (uint32, nvml.Return) { return 1400, ok }

func (c *fakeCard) GetPciInfo() (nvml.PciInfo, nvml.Return) {
	if c.lost {
		return nvml.PciInfo{}, nvml.ERROR_GPU_IS_LOST
	}
	return nvml.PciInfo{Bus: c.bus}, ok
}

func (c *fakeCard) GetCudaComputeCapability() (major, minor int, status nvml.Return) {
	return c.capability[0], c.capability[1], ok
}

func (c *fakeCard) GetMemoryInfo() (nvml.Memory, nvml.Return) {
	return nvml.Memory{Total: 8 << 30, Free: 6 << 30, Used: 2 << 30}, ok
}

func (c *fakeCard) GetUtilizationRates() (nvml.Utilization, nvml.Return) {
	return nvml.Utilization{Gpu: c.load}, ok
}

func (c *fakeCard) GetTemperature(nvml.TemperatureSensors) (uint32, nvml.Return) { return 61, ok }

func (c *fakeCard) GetTotalEccErrors(nvml.MemoryErrorType, nvml.EccCounterType) (uint64, nvml.Return) {
	return 0, nvml.ERROR_NOT_SUPPORTED
}

func (c *fakeCard) GetComputeRunningProcesses() (running []nvml.ProcessInfo, status nvml.Return) {
	for _, pid := range c.pids {
		running = append(running, nvml.ProcessInfo{Pid: pid, UsedGpuMemory: 1<<64 - 1})
	}
	return running, ok
}

func fakeMachine(t *testing.T, files fstest.MapFS, environment map[string]string, cards ...*fakeCard) *management {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for i, card := range cards {
		card.bus = uint32(0x3b + i)
		for j, instance := range card.instances {
			instance.parent = card
			instance.gpuInstance = j + 1
		}
		if card.capability == [2]int{} {
			card.capability = [2]int{8, 6}
		}
	}
	lookup := func(name string) (string, bool) {
		value, set := environment[name]
		return value, set
	}
	driver := &fakeDriver{cards: cards, cuda: 12040, xids: make(chan nvml.EventData, 8), symbols: []string{
		"nvmlDeviceGetCudaComputeCapability", "nvmlSystemGetCudaDriverVersion", "nvmlDeviceGetMigMode",
		"nvmlDeviceGetNumGpuCores", "nvmlDeviceGetDisplayActive",
	}}
	noWorker := func() ([]string, error) { return nil, fs.ErrNotExist }
	build := func() Build { return Build{Architectures: capabilities(assets.Architectures)} }
	return &management{library: driver, host: host{files, lookup, noWorker}, build: build}
}

func obstacles(inventory Inventory) []ObstacleKind {
	kinds := make([]ObstacleKind, len(inventory.Devices))
	for i, device := range inventory.Devices {
		if device.Obstacle != nil {
			kinds[i] = device.Obstacle.Kind
		}
	}
	return kinds
}
