package device

import (
	"crypto/sha256"
	"fmt"
	"time"

	"warpscope/sim"
)

// member is one engine's part in an ensemble, and the Memory of its Device.
type member struct {
	ensemble *Ensemble
	number   int

	constantName string
	constant     []byte
	chunks       map[string]*chunk
	noting       *[]operation // the step that is being noted for a chunk
	queued       []item

	waiting         bool // in flush, so the others may take from queued
	started, absent bool
	lastTurn        int64
}

// operation is a call of a Device, to be made on the card's.
type operation struct {
	description string
	play        func(card *Device)
	// isCall marks a library's work, which has no rows, and is played for each member in turn.
	isCall bool
}

// chunk is what one key of RunChunk queues.
type chunk struct {
	steps     [][]operation
	signature [sha256.Size]byte // members with the same can share it
	hasCalls  bool
}

// item is a chunk, or else one operation outside any.
type item struct {
	step  int64
	chunk *chunk
	alone operation
}

// deferred reports whether the Device is a member's, and then notes the operation.
func (d *Device) deferred(play func(card *Device), description ...any) bool {
	if d.member != nil && d.err == nil {
		d.member.note(d.step, operation{description: fmt.Sprintln(description...), play: play})
	}
	return d.member != nil
}

func (m *member) note(step int64, noted operation) {
	if m.noting != nil {
		*m.noting = append(*m.noting, noted)
	} else {
		m.queued = append(m.queued, item{step: step, alone: noted})
	}
}

func (m *member) noteChunk(step int64, key string, steps int, queueStep func(offset int)) {
	if m.chunks[key] == nil {
		if len(m.chunks) == maxChunkKinds {
			clear(m.chunks)
		}
		m.chunks[key] = m.describeChunk(steps, queueStep)
	}
	m.queued = append(m.queued, item{step: step, chunk: m.chunks[key]})
}

func (m *member) describeChunk(steps int, queueStep func(offset int)) *chunk {
	c := &chunk{steps: make([][]operation, steps)}
	digest := sha256.New()
	for offset := range steps {
		m.noting = &c.steps[offset]
		queueStep(offset)
		for _, noted := range c.steps[offset] {
			fmt.Fprint(digest, offset, noted.description)
			c.hasCalls = c.hasCalls || noted.isCall
		}
	}
	m.noting = nil
	digest.Sum(c.signature[:0])
	return c
}

// keyFor names a group's graph, which any group of that size can run unless it holds the members' own addresses.
func (c *chunk) keyFor(group []*member) string {
	key := append(c.signature[:], byte(len(group)))
	for _, m := range group {
		if c.hasCalls {
			key = append(key, byte(m.number))
		}
	}
	return string(key)
}

// nextChunk is nil unless the member is waiting, with a chunk at the head of its queue.
func (m *member) nextChunk() *chunk {
	if !m.waiting || len(m.queued) == 0 {
		return nil
	}
	return m.queued[0].chunk
}

func (m *member) nextStep() int64 { return m.queued[0].step }

// onCard makes a call once all that the member has queued is on the card. A fault of the card's is every member's.
func (m *member) onCard(call func(card *Device) error) error {
	e := m.ensemble
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.flush(m)
	if e.card.err != nil {
		return e.card.err
	}
	err := call(e.card)
	e.lastActive = time.Now()
	return err
}

func (m *member) setConstant(name string, value []byte) error {
	return m.onCard(func(*Device) error {
		m.constantName = name
		m.constant = value
		m.ensemble.seated = nil
		return nil
	})
}

func (m *member) timings() (timings []sim.StageTiming) {
	_ = m.onCard(func(card *Device) error { // a card that has failed has none
		timings = card.Timings()
		return nil
	})
	return timings
}

func (m *member) Allocate(bytes int64) (address Address, err error) {
	err = m.onCard(func(card *Device) error {
		address, err = card.driver.Allocate(bytes)
		return err
	})
	return address, err
}

func (m *member) PlanFFT(shape FFTShape) (fft FFT, err error) {
	err = m.onCard(func(card *Device) error {
		fft, err = card.driver.PlanFFT(shape)
		return err
	})
	return fft, err
}

func (m *member) Free(address Address) error {
	return m.onCard(func(card *Device) error { return card.driver.Free(address) })
}

func (m *member) Write(to Address, data []byte) error {
	return m.onCard(func(card *Device) error { return card.driver.Write(to, data) })
}

func (m *member) Zero(to Address, bytes int64) error {
	return m.onCard(func(card *Device) error { return card.driver.Zero(to, bytes) })
}

func (m *member) Read(data []byte, from Address) error {
	return m.onCard(func(card *Device) error { return card.driver.Read(data, from) })
}

func (m *member) Wait() error { return m.onCard((*Device).Wait) }

func (m *member) Close() error {
	err := m.Wait()
	m.ensemble.mutex.Lock()
	defer m.ensemble.mutex.Unlock()
	m.absent = true
	m.ensemble.changed.Broadcast()
	return err
}
