package report

import (
	"cmp"
	"fmt"
	"strings"

	"warpscope/gpu"
	"warpscope/sim/words"
)

func (b *builder) weighFault(fault *gpu.Fault) event {
	b.CUDAError = Text(fault.CUDAError)
	b.Limit = fault.Excess
	b.Step = cmp.Or(fault.Step, b.Step)
	subject := fault.Call
	if fault.Launch != nil {
		b.blame(*fault.Launch)
		subject = "kernel " + fault.Launch.Kernel
	}
	known := ErrorNamed(fault.CUDAError)
	switch {
	case fault.Excess != nil && fault.Excess.Dimension == memoryDimension:
		return b.weighRefusedMemory(fault)
	case fault.Excess != nil:
		return b.weighRefusedLaunch(fault, subject)
	case known == nil:
		b.add(unknownFaultClue(fault))
		return event{clause: fmt.Sprintf("the run failed%s%s (%v)", b.atStep(), b.onCard(), fault)}
	case known.Sticky:
		if fault.Launch == nil {
			subject = b.blameSuspects()
		}
		b.weighDeadKernel(known, fault)
	case fault.Launch == nil:
		subject = "the call " + subject
		b.add(known.Clue())
	case known.Name == "CUDA_ERROR_INVALID_VALUE":
		b.add(Clue{
			Text: "The driver refused the launch of " + fault.Launch.Kernel + ".",
			For:  Strong(LaunchConfig).Fair(MemoryBug),
		})
	default:
		b.add(known.Clue())
	}
	if fault.Detail != "" {
		b.Excerpt = append(b.Excerpt, Line{Source: fault.Call, Text: fault.Detail})
	}
	return event{clause: fmt.Sprintf("%s failed%s%s with %q", subject, b.atStep(), b.onCard(), known.Text())}
}

func unknownFaultClue(fault *gpu.Fault) Clue {
	clue := Clue{Text: fault.Error() + "."}
	switch text := strings.ToLower(clue.Text); {
	case strings.Contains(text, "libcufft"):
		clue.For = Proof(DriverMismatch)
		clue.Next = "Install CUDA 12's cuFFT, and put it on LD_LIBRARY_PATH."
	case strings.HasPrefix(fault.Call, "cufftPlan"):
		clue.For = Strong(DriverMismatch).Fair(WrongArchitecture)
		clue.Next = "Put the cuFFT of a toolkit that knows this card, and is no newer than the driver, first on " +
			"LD_LIBRARY_PATH."
	case strings.Contains(text, "alloc"):
		clue.For = Strong(OutOfMemory)
	default:
		clue.For = Fair(MemoryBug, DriverMismatch)
	}
	return clue
}

func (b *builder) weighDeadKernel(known *CUDAError, fault *gpu.Fault) {
	b.kernelDied = true
	b.add(known.Clue())
	if known.For.Includes(UnstableSystem) {
		guard := Clue{
			Kind: Circumstance,
			Text: "The blow-up guard, which stops a run before wild coordinates can become a bad address, " +
				"had seen nothing.",
			For:     Weak(MemoryBug),
			Against: Fair(UnstableSystem),
		}
		if b.failure.Sanitizer == nil {
			guard.Next = "Get the source line from a replay under the sanitizer."
			guard.NextAction = ActionSanitize
		}
		b.add(guard)
	}
	if b.Kernel != "" && fault.Launch == nil {
		const recorded = "The flight recorder shows that %s had started and not ended; %s only noticed the fault."
		b.add(Clue{
			Kind: Detail,
			Text: fmt.Sprintf(recorded, b.Kernel, fault.Call),
			For:  Weak(known.For.First(), MemoryBug),
		})
	}
}

func (b *builder) weighRefusedMemory(fault *gpu.Fault) event {
	excess := ExcessClause(*fault.Excess)
	b.add(Clue{Text: fault.Call + " asked for " + excess + ".", For: Proof(OutOfMemory)})
	if b.Card != nil {
		for _, process := range b.Card.Readings.Processes {
			held := words.Bytes(process.MemoryBytes)
			b.add(Clue{
				Kind: Detail,
				Text: fmt.Sprintf("Process %d %s holds %s of the card.", process.PID, process.Name, held),
				For:  Weak(OutOfMemory),
			})
		}
	}
	return event{clause: "the run asked" + b.onCard() + " for " + excess, namesCause: true}
}

func (b *builder) weighRefusedLaunch(fault *gpu.Fault, subject string) event {
	excess := ExcessClause(*fault.Excess)
	clue := Clue{
		Text: "The launch was checked against the limits and not made: it asks for " + excess + ".",
		For:  Proof(LaunchConfig),
	}
	if fault.Launch != nil && b.Limits != nil {
		clue.Next = BlockThatFits(*fault.Excess, int64(fault.Launch.Threads()), int64(b.Limits.ThreadsPerBlock))
	}
	b.add(clue)
	return event{clause: subject + " asked" + b.atStep() + " for " + excess, namesCause: true}
}
