package mdgpu

// Between two chunks the card idles for some microseconds, which is 1% of a list's life at 23,000 atoms, on an H100.
// So a small job takes several lists in one chunk, once it has run long enough to repay the capture.
const (
	longChunkSteps     = 50
	mostLongChunkAtoms = 100_000
	stepsBeforeLong    = 500
	// rhythmSteps is the period of a long chunk's work, which bounds their kinds.
	rhythmSteps = 100
)

// chunkEnd is that of the chunk that starts at the engine's step.
func (e *Engine) chunkEnd(batchEnd int64) int64 {
	short := min(batchEnd, e.step-e.step%e.stride+e.stride)
	long := e.step + longChunkSteps
	isSmall := len(e.job.System.Atoms) <= mostLongChunkAtoms && e.device.Properties().Members <= 1
	isAligned := e.step%longChunkSteps == 0 && longChunkSteps%e.stride == 0
	if !isSmall || !isAligned || long > batchEnd || e.stepsQueued < stepsBeforeLong {
		return short
	}
	for step := e.step; step < long; step++ {
		if e.workAt(step) != e.workAt(step+rhythmSteps) {
			return short
		}
	}
	return long
}

// queueChunk queues the steps up to end. Their work is all that tells one chunk's launches from another's.
func (e *Engine) queueChunk(end int64) {
	works := make([]rune, end-e.step)
	for i := range works {
		works[i] = rune(e.workAt(e.step + int64(i)))
	}
	if !e.hasList {
		works[0] |= stepList
	}
	e.device.RunChunk(string(works), len(works), func(offset int) { e.queueStep(work(works[offset])) })
	e.stepsQueued += end - e.step
	e.step = end
	e.hasList = true
}
