package cpu

import (
	"cmp"
	"slices"

	"golang.org/x/sys/cpu"

	"warpscope/sim/internal/threads"
	"warpscope/sim/md"
	"warpscope/sim/md/cpu/internal/kernel"
	"warpscope/sim/md/mdmath"
)

// pairs computes the Lennard-Jones and real-space Coulomb terms.
//
// The clusters are grouped into compact blocks, each of which is one task. A block copies every image of a cluster
// that it reaches into a slot of local memory, relative to its first cluster's origin. So the kernel knows nothing of
// the box, keeps float32's full precision, and writes forces that no other task touches.
type pairs struct {
	job          *md.Job
	terms        *kernel.PairTerms
	listCutoffNM float64 // the cutoff and the buffer
	kernels      kernel.Set
	pool         *threads.Pool

	excludedStart, excluded []int32         // atom i excludes excluded[excludedStart[i]:excludedStart[i+1]]
	excludedPlaces          []excludedPlace // the same, as the grid has them

	grid      grid
	blocks    []block
	longFirst []int           // the order in which threads take the blocks
	parts     []kernel.Forces // on every block's slots
	// Cluster c's force is the sum of parts[sources[sourceStart[c]:sourceStart[c+1]]].
	sourceStart, sources []int32
	scratch              []pairScratch // by thread
}

type block struct {
	home      []int32 // its own clusters
	runs      []run
	slots     int
	firstPart int
	list      kernel.List
	// farExclusions may leave the cutoff, which the kernel cannot see beyond.
	farExclusions [][2]int32

	lj, coulomb float64
	virial      mdmath.Vector
	shear       md.Tensor
}

// run is an image of consecutive clusters of one column, in consecutive slots.
type run struct {
	first, end, slot int32
	image            [3]int32
	shiftNM          [3]float32 // when the list was built
	bounds           bounds     // its whole column's, shifted
}

type pairScratch struct {
	runs       []kernel.Run
	local      []kernel.Slot
	candidates []kernel.Candidate
	special    []specialSlot
	masks      []laneMasks // by cluster; zero between uses
	marked     []int32
	_          cpu.CacheLinePad
}

func newPairs(job *md.Job, terms *kernel.PairTerms, kernels kernel.Set, pool *threads.Pool) *pairs {
	p := &pairs{job: job, terms: terms, kernels: kernels, pool: pool, scratch: make([]pairScratch, pool.Threads())}
	p.excludedStart, p.excluded = mdmath.ExclusionsByAtom(&job.System)
	p.excludedPlaces = make([]excludedPlace, len(p.excluded))
	p.grid = newGrid(&job.System, terms.TypeOf)
	return p
}

// invert groups the values that each visits by key, in order: key k has values[start[k]:start[k+1]].
// It reuses the memory of the slices that it is given.
func invert(start, values []int32, keys int, each func(visit func(key, value int32))) (_, _ []int32) {
	start = resized(start, keys+2)
	clear(start)
	each(func(key, _ int32) { start[key+2]++ })
	for i := 1; i < len(start); i++ {
		start[i] += start[i-1]
	}
	values = resized(values, int(start[keys+1]))
	each(func(key, value int32) {
		values[start[key+1]] = value
		start[key+1]++
	})
	return start[:keys+1], values
}

func (p *pairs) list(state *md.State, listCutoffNM float64) {
	p.listCutoffNM = listCutoffNM
	p.grid.sort(state, p.pool)
	p.grid.follow(state, p.pool)
	p.placeExclusions(state)
	p.cutBlocks()
	p.pool.Each(len(p.blocks), func(task int) { p.findRuns(&p.blocks[task], &state.Box) })

	parts := 0
	p.longFirst = p.longFirst[:0]
	for i := range p.blocks {
		p.blocks[i].firstPart = parts
		parts += p.blocks[i].slots
		p.longFirst = append(p.longFirst, i)
	}
	p.parts = resized(p.parts, parts)
	p.orderBlocks(func(b *block) int { return len(b.home) * b.slots }) // a guess at the lengths of the lists
	p.pool.Run(1+len(p.blocks), func(task, thread int) {
		if task == 0 { // one thread's work, beside the searches
			p.sourceStart, p.sources = invert(p.sourceStart, p.sources, len(p.grid.clusters), p.eachPart)
		} else {
			p.search(&p.blocks[p.longFirst[task-1]], state, &p.scratch[thread])
		}
	})
	p.orderBlocks(func(b *block) int { return len(b.list.Whole) })
}

func (p *pairs) orderBlocks(cost func(*block) int) {
	slices.SortFunc(p.longFirst, func(a, b int) int { return cmp.Compare(cost(&p.blocks[b]), cost(&p.blocks[a])) })
}

// eachPart visits every slot of every block, with its cluster and its index in parts.
func (p *pairs) eachPart(visit func(cluster, part int32)) {
	for i := range p.blocks {
		for _, r := range p.blocks[i].runs {
			for cluster := r.first; cluster < r.end; cluster++ {
				visit(cluster, int32(p.blocks[i].firstPart)+r.slot+cluster-r.first)
			}
		}
	}
}

// place fills the thread's local memory with a block's slots.
func (p *pairs) place(b *block, box *md.Box, s *pairScratch) {
	s.runs = resized(s.runs, len(b.runs))
	s.local = resized(s.local, b.slots+1)
	origin := mdmath.Load(&p.grid.originsNM[b.home[0]])
	for i := range b.runs {
		r := &b.runs[i]
		s.runs[i].First = r.first
		s.runs[i].End = r.end
		edges(box, &r.image).Sub(origin).Store(&s.runs[i].ShiftNM)
	}
	p.kernels.Place(s.local, s.runs, p.grid.clusters, p.grid.originsNM)
	s.local[b.slots] = kernel.Spare()
}

// compute overwrites the forces. It adds to shear, unless that is nil.
func (p *pairs) compute(
	state *md.State, measure bool, slowWeight float64, forces []md.Vec3, energies *md.Energies, shear *md.Tensor,
) (virial md.Vec3) {
	if !p.job.Dynamics.SplitsAtCutoff {
		slowWeight = 1
	}
	terms := p.terms.Weighted(slowWeight, mdmath.SplitKRF(&p.job.Forces))
	p.grid.follow(state, p.pool)
	p.pool.Run(len(p.blocks), func(task, thread int) {
		b, s := &p.blocks[p.longFirst[task]], &p.scratch[thread]
		parts := p.parts[b.firstPart:][:b.slots]
		p.place(b, &state.Box, s)
		lj, coulomb := p.kernels.Pairs(terms, &b.list, s.local, parts, measure)
		if measure { // else the block stays unchanged in every thread's cache
			b.lj, b.coulomb = lj, coulomb
			b.virial = localVirial(s.local, parts)
		}
		if shear != nil {
			b.shear = localMoments(s.local, parts)
		}
	})
	p.pool.Ranges(len(p.grid.clusters), clustersPerTask, func(first, end int) {
		p.kernels.Sum(forces, p.grid.atoms[first*lanes:end*lanes], p.sourceStart[first:end+1], p.sources, p.parts)
	})
	for i := range p.blocks {
		b := &p.blocks[i]
		if measure {
			energies[md.TermLJ] += b.lj
			energies[md.TermCoulomb] += b.coulomb
			b.virial.AddTo(&virial)
		}
		if shear != nil {
			shear.AddScaled(1, &b.shear)
		}
		for _, pair := range b.farExclusions {
			p.addExclusion(pair, state, slowWeight, forces, energies, shear).AddTo(&virial)
		}
	}
	return virial
}

// localVirial needs no term for images, since each has a slot of its own. Padding has no force.
func localVirial(local []kernel.Slot, forces []kernel.Forces) (virial mdmath.Vector) {
	for i := range forces {
		c, f := &local[i], &forces[i]
		for lane := range lanes {
			virial.X += float64(c.X[lane] * f.X[lane])
			virial.Y += float64(c.Y[lane] * f.Y[lane])
			virial.Z += float64(c.Z[lane] * f.Z[lane])
		}
	}
	return virial
}

// localMoments is the whole tensor of localVirial.
func localMoments(local []kernel.Slot, forces []kernel.Forces) (moments md.Tensor) {
	for i := range forces {
		c, f := &local[i], &forces[i]
		for lane := range lanes {
			x := mdmath.Vector{X: float64(c.X[lane]), Y: float64(c.Y[lane]), Z: float64(c.Z[lane])}
			force := mdmath.Vector{X: float64(f.X[lane]), Y: float64(f.Y[lane]), Z: float64(f.Z[lane])}
			force.AddOuterTo(x, &moments)
		}
	}
	return moments
}

// addExclusion takes a pair's nearest image, and any other inside the cutoff. It returns their virial.
func (p *pairs) addExclusion(
	pair [2]int32, state *md.State, slowWeight float64, forces []md.Vec3, energies *md.Energies, shear *md.Tensor,
) (virial mdmath.Vector) {
	settings := &p.job.Forces
	system := &p.job.System
	i, j := pair[0], pair[1]
	chargeProduct := settings.CoulombConstant * system.Atoms[i].ChargeE * system.Atoms[j].ChargeE
	add := func(d mdmath.Vector) {
		r := max(d.Norm(), mdmath.MinDistanceNM)
		energy, forceOverR := mdmath.ExcludedCoulomb(settings, r)
		if slowWeight != 1 && r < settings.CutoffNM {
			forceOverR += (slowWeight - 1) * mdmath.SlowCoulomb(settings, r)
		}
		energies[md.TermCoulomb] += chargeProduct * energy
		forceOverR *= chargeProduct
		if mesh := p.terms.LJMesh; mesh != nil && r < settings.CutoffNM {
			c6 := mesh.C6[int(system.Atoms[i].LJType)*system.LJTypes+int(system.Atoms[j].LJType)]
			share, shareForce := mesh.Pair(r)
			energies[md.TermLJ] += c6 * share
			forceOverR += c6 * shareForce
		}
		force := d.Scale(forceOverR)
		force.AddTo(&forces[i])
		force.TakeFrom(&forces[j])
		virial = virial.Add(force.Times(d))
		if shear != nil {
			force.AddOuterTo(d, shear)
		}
	}
	nearest := state.Box.ShortestImage(state.PositionsNM[i].Sub(state.PositionsNM[j]))
	add(mdmath.Load(&nearest))
	for image := 0; settings.SeveralImages && image < 27; image++ {
		if other := nearest.Add(state.Box.Neighbour(image)); other != nearest && other.Norm() < settings.CutoffNM {
			add(mdmath.Load(&other))
		}
	}
	return virial
}
