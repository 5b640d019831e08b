package gpu

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// Xid is an error that the driver reported for a card.
type Xid struct {
	Code       int       `json:"code"`
	UUID       string    `json:"uuid"`
	PCIAddress string    `json:"pci_address,omitempty"` // as in Device; empty if the driver gave none
	At         time.Time `json:"-"`                     // zero once stored
}

// OfOneProgram reports whether the Xid ends one program's work on the card, and leaves the others running.
func (x Xid) OfOneProgram() bool { return slices.Contains([]int{13, 31, 43, 45, 68, 69, 94}, x.Code) }

// Outlived reports whether a program that has just ended went on long after the Xid, which must then be another's.
// The driver's events name no process.
func (x Xid) Outlived() bool {
	const timeToEnd = 10 * time.Second // for a program to notice its fault, report it and exit
	return x.OfOneProgram() && !x.At.IsZero() && time.Since(x.At) > timeToEnd
}

// XidWatch collects the Xids of some devices. The driver gives them only from the watch's start, so it
// must start before the run does.
type XidWatch struct {
	watched []watchedDevice // none where the driver reports no events
	closed  atomic.Bool

	mutex   sync.Mutex
	pending []Xid
}

// watchedDevice is noted at the start, since a card that is lost no longer answers.
type watchedDevice struct {
	uuid, pciAddress string
	card             nvml.Device
	gpuInstance      uint32
}

// wholeCard is the instance of an event that belongs to none.
const wholeCard = 0xFFFFFFFF

// WatchXids starts a watch. On cards and drivers that report no events, it stays empty.
func WatchXids(uuids ...string) *XidWatch { return machine.watchXids(uuids) }

func (m *management) watchXids(uuids []string) *XidWatch {
	var watched []watchedDevice
	for _, uuid := range uuids {
		if handle, obstacle := m.cardByUUID(uuid); obstacle == nil {
			watched = append(watched, m.toWatch(uuid, handle))
		}
	}
	if len(watched) == 0 {
		return &XidWatch{}
	}
	events, status := m.library.EventSetCreate()
	if status != nvml.SUCCESS {
		return &XidWatch{}
	}
	for _, device := range watched {
		_ = device.card.RegisterEvents(nvml.EventTypeXidCriticalError, events) // unsupported on old GeForce cards
	}
	watch := &XidWatch{watched: watched}
	go watch.collect(events)
	return watch
}

// toWatch finds a MIG instance's card, since only a card has events.
func (m *management) toWatch(uuid string, handle nvml.Device) watchedDevice {
	device := watchedDevice{uuid: uuid, card: handle, gpuInstance: wholeCard}
	if strings.HasPrefix(uuid, "MIG-") {
		if card, status := handle.GetDeviceHandleFromMigDeviceHandle(); status == nvml.SUCCESS {
			device.card = card
			if id, status := handle.GetGpuInstanceId(); status == nvml.SUCCESS {
				device.gpuInstance = uint32(id)
			}
		}
	}
	device.pciAddress = pciAddress(device.card)
	return device
}

const xidPoll = 50 * time.Millisecond

// collect takes each event as it comes, because events carry no time. It never waits inside NVML, where the watches of
// a program's other runs would each spin a core meanwhile.
func (w *XidWatch) collect(events nvml.EventSet) {
	for !w.closed.Load() {
		if event, status := events.Wait(0); status == nvml.SUCCESS {
			w.note(event)
		} else {
			time.Sleep(xidPoll)
		}
	}
	_ = events.Free() // fails only for a set that is already gone
}

func (w *XidWatch) note(event nvml.EventData) {
	address := pciAddress(event.Device) // empty once the card is lost
	at := slices.IndexFunc(w.watched, func(d watchedDevice) bool {
		shared := d.gpuInstance == wholeCard || event.GpuInstanceId == wholeCard
		sameCard := d.card == event.Device || address != "" && address == d.pciAddress
		return sameCard && (shared || d.gpuInstance == event.GpuInstanceId)
	})
	if at < 0 {
		return
	}
	device := w.watched[at]
	xid := Xid{Code: int(event.EventData), UUID: device.uuid, PCIAddress: device.pciAddress, At: time.Now()}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.pending = slices.DeleteFunc(w.pending, Xid.Outlived)
	// A failing card can repeat one Xid without end.
	same := slices.IndexFunc(w.pending, func(x Xid) bool { return x.Code == xid.Code && x.UUID == xid.UUID })
	if same >= 0 {
		w.pending[same] = xid
	} else {
		w.pending = append(w.pending, xid)
	}
}

// Take returns the Xids since the last call that were not Outlived, waiting that long for the first. After a fault,
// the driver's event can trail the program's error by a few tenths of a second.
func (w *XidWatch) Take(wait time.Duration) []Xid {
	for deadline := time.Now().Add(wait); len(w.watched) > 0; time.Sleep(xidPoll) {
		w.mutex.Lock()
		xids := slices.DeleteFunc(w.pending, Xid.Outlived)
		w.pending = nil
		w.mutex.Unlock()
		if len(xids) > 0 {
			return xids
		}
		if !time.Now().Before(deadline) {
			break
		}
	}
	return nil
}

// Close ends the watch.
func (w *XidWatch) Close() { w.closed.Store(true) }
