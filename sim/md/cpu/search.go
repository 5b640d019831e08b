package cpu

import (
	"math"
	"slices"
	"sort"

	"warpscope/sim/md"
	"warpscope/sim/md/cpu/internal/kernel"
	"warpscope/sim/md/mdmath"
)

// cutBlocks makes each block a few columns square and a little taller. Larger blocks copy fewer slots an atom, and
// smaller ones share out more evenly.
func (p *pairs) cutBlocks() {
	g := &p.grid
	side := min(max(int(math.Cbrt(float64(len(g.clusters))/100)), 2), 5)
	blocks := p.blocks[:cap(p.blocks)] // with the memory of their lists
	used := 0
	for x := 0; x < g.columns[0]; x += side {
		for y := 0; y < g.columns[1]; y += side {
			var starts [][2]int32
			var total int32
			for i := x; i < min(x+side, g.columns[0]); i++ {
				for j := y; j < min(y+side, g.columns[1]); j++ {
					first := g.columnStart[i*g.columns[1]+j]
					end := g.columnStart[i*g.columns[1]+j+1]
					starts = append(starts, [2]int32{first, end - first})
					total += end - first
				}
			}
			layers := (int(total)-1)/(side*side*(side+2)) + 1
			for layer := range layers {
				if used == len(blocks) {
					blocks = append(blocks, block{})
				}
				b := &blocks[used]
				b.home = b.home[:0]
				for _, column := range starts {
					for k := int(column[1]) * layer / layers; k < int(column[1])*(layer+1)/layers; k++ {
						b.home = append(b.home, column[0]+int32(k))
					}
				}
				if len(b.home) > 0 {
					used++
				}
			}
		}
	}
	p.blocks = blocks[:used]
}

// search builds a block's list. Of the two ways to see a pair it takes the one whose image is positive, or
// whose partner comes later in the same image.
func (p *pairs) search(b *block, state *md.State, s *pairScratch) {
	p.place(b, &state.Box, s)
	if len(s.masks) < len(p.grid.clusters) {
		s.masks = make([]laneMasks, len(p.grid.clusters)*9/8)
	}
	list := &b.list
	list.Rows = list.Rows[:0]
	list.Masked = list.Masked[:0]
	list.Whole = list.Whole[:0]
	b.farExclusions = b.farExclusions[:0]
	for _, cluster := range b.home {
		p.markExclusions(b, cluster, s)
		homeSlot := p.findCandidates(b, cluster, s)
		firstRow := len(list.Rows)
		for lane := int32(0); lane < lanes && p.grid.atoms[cluster*lanes+lane] >= 0; lane++ {
			for _, special := range s.special {
				absent := special.masks.absent[lane]
				excluded := special.masks.excluded[lane]
				if absent|excluded != 0 {
					masked := kernel.Masked{Slot: special.slot, Present: uint16(^absent), Interacts: uint16(^excluded)}
					list.Masked = append(list.Masked, masked)
				}
			}
			if len(list.Masked)%2 != 0 {
				list.Masked = append(list.Masked, kernel.Masked{Slot: int32(b.slots)})
			}
			list.Rows = append(list.Rows, kernel.Row{Atom: homeSlot*lanes + lane, MaskedEnd: int32(len(list.Masked))})
		}
		p.kernels.Prune(list, s.local, homeSlot, list.Rows[firstRow:], s.candidates, float32(p.listCutoffNM))
		for _, marked := range s.marked {
			s.masks[marked] = laneMasks{}
		}
	}
}

// findRuns gives a slot to every image of a cluster that may lie within reach of the block.
func (p *pairs) findRuns(b *block, box *md.Box) {
	g := &p.grid
	own := g.bounds[b.home[0]]
	for _, cluster := range b.home {
		own.include(&g.bounds[cluster].low, &g.bounds[cluster].high)
	}
	b.runs = b.runs[:0]
	b.slots = 0
	// images returns the counts of one edge that bring the brick within reach along that axis.
	images := func(axis int, shiftNM float64) (first, last int32) {
		if !box.Periodic() {
			return 0, 0
		}
		lowNM := float64(own.low[axis]) - p.listCutoffNM - shiftNM
		highNM := float64(own.high[axis]) + p.listCutoffNM - shiftNM
		return int32(math.Floor(lowNM / box[axis][axis])), int32(math.Floor(highNM / box[axis][axis]))
	}
	for c, lastC := images(2, 0); c <= lastC; c++ {
		for bb, lastB := images(1, float64(c)*box[2][1]); bb <= lastB; bb++ {
			for a, lastA := images(0, float64(c)*box[2][0]+float64(bb)*box[1][0]); a <= lastA; a++ {
				if image := [3]int32{a, bb, c}; slices.Compare(image[:], []int32{0, 0, 0}) >= 0 {
					p.addRuns(b, &own, image, edges(box, &image))
				}
			}
		}
	}
}

func (p *pairs) addRuns(b *block, own *bounds, image [3]int32, shift mdmath.Vector) {
	g := &p.grid
	reach := float32(p.listCutoffNM)
	shiftNM := [3]float32{float32(shift.X), float32(shift.Y), float32(shift.Z)}
	span := func(axis int) (first, last int) {
		first = g.column(axis, float64(own.low[axis]-reach-shiftNM[axis]))
		last = g.column(axis, float64(own.high[axis]+reach-shiftNM[axis]))
		return first, last
	}
	for x, lastX := span(0); x <= lastX; x++ {
		for y, lastY := span(1); y <= lastY; y++ {
			first := g.columnStart[x*g.columns[1]+y]
			end := g.columnStart[x*g.columns[1]+y+1]
			if image == [3]int32{} {
				first = min(max(first, b.home[0]), end)
			}
			column := g.bounds[first:end]
			around := g.columnBounds[x*g.columns[1]+y].shifted(shiftNM)
			left := reach*reach - sidewaysSquare(own, &around)
			if first == end || left <= 0 {
				continue
			}
			height := float32(math.Sqrt(float64(left)))
			bottom := own.low[2] - height
			top := own.high[2] + height
			from := sort.Search(len(column), func(i int) bool { return column[i].high[2]+shiftNM[2] >= bottom })
			to := sort.Search(len(column), func(i int) bool { return column[i].low[2]+shiftNM[2] > top })
			if from >= to {
				continue
			}
			r := run{
				first:   first + int32(from),
				end:     first + int32(to),
				slot:    int32(b.slots),
				image:   image,
				shiftNM: shiftNM,
				bounds:  around,
			}
			b.runs = append(b.runs, r)
			b.slots += to - from
		}
	}
}

// sidewaysSquare is the squared distance between two bounds in the xy plane.
func sidewaysSquare(a, b *bounds) float32 {
	dx := positive(a.low[0]-b.high[0]) + positive(b.low[0]-a.high[0])
	dy := positive(a.low[1]-b.high[1]) + positive(b.low[1]-a.high[1])
	return dx*dx + dy*dy
}

// positive is max(x, 0), without the care for NaN that makes Go's own slow.
func positive(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

// laneMasks holds, for each atom of one cluster, a bit for each atom of another.
type laneMasks struct {
	absent, excluded [lanes]uint8
	atoms            uint8 // which of the first cluster's have any bit
}

type specialSlot struct {
	slot  int32
	masks laneMasks
}

// excludedPlace is an excluded partner's place in the grid, or its complement if the two may leave the cutoff.
type excludedPlace int32

// placeExclusions goes by the atoms' own order, in which partners are neighbours in memory.
func (p *pairs) placeExclusions(state *md.State) {
	nearSquare := p.job.Forces.CutoffNM * p.job.Forces.CutoffNM / 4
	p.pool.Ranges(len(state.PositionsNM), kernel.ChunkAtoms, func(first, end int) {
		for atom := first; atom < end; atom++ {
			for i := p.excludedStart[atom]; i < p.excludedStart[atom+1]; i++ {
				partner := p.excluded[i]
				place := excludedPlace(p.grid.placeOf[partner])
				if d := mdmath.Between(&state.PositionsNM[atom], &state.PositionsNM[partner]); d.Dot(d) > nearSquare {
					place = ^place
				}
				p.excludedPlaces[i] = place
			}
		}
	})
}

// markExclusions masks every image of an excluded pair, since it is excluded in each.
func (p *pairs) markExclusions(b *block, cluster int32, s *pairScratch) {
	s.marked = s.marked[:0]
	atoms := p.grid.atoms[cluster*lanes:][:lanes]
	var byLane [lanes][]excludedPlace
	for lane, atom := range atoms { // a short loop, so that the fetches overlap
		if atom >= 0 {
			byLane[lane] = p.excludedPlaces[p.excludedStart[atom]:p.excludedStart[atom+1]]
		}
	}
	for lane, partners := range &byLane {
		for _, partner := range partners {
			place := int32(max(partner, ^partner))
			masks := &s.masks[place/lanes]
			bit := uint8(1) << (place % lanes)
			if masks.atoms == 0 {
				s.marked = append(s.marked, place/lanes)
			}
			masks.atoms |= 1 << lane
			masks.excluded[lane] |= bit
			if partner >= 0 {
				continue
			}
			masks.absent[lane] |= bit
			if atom, other := atoms[lane], p.grid.atoms[place]; atom < other {
				b.farExclusions = append(b.farExclusions, [2]int32{atom, other})
			}
		}
	}
}

// findCandidates lists the slots whose bounds are within reach of a cluster's, and returns its own slot.
func (p *pairs) findCandidates(b *block, cluster int32, s *pairScratch) (homeSlot int32) {
	all := p.grid.bounds
	own := &p.grid.bounds[cluster]
	reach := float32(p.listCutoffNM)
	s.candidates = s.candidates[:0]
	s.special = s.special[:0]
	for i := range b.runs {
		r := &b.runs[i]
		other := r.first
		sameImage := r.image == [3]int32{}
		if sameImage && r.end <= cluster {
			continue
		}
		left := reach*reach - sidewaysSquare(own, &r.bounds)
		if left <= 0 {
			continue
		}
		if sameImage && r.first <= cluster {
			homeSlot = r.slot + cluster - r.first
			other = cluster + 1
			masks := s.masks[cluster]
			for lane := range masks.absent {
				masks.absent[lane] |= uint8(uint(2)<<lane - 1) // itself and the atoms before it
			}
			s.special = append(s.special, specialSlot{homeSlot, masks})
		}
		height := float32(math.Sqrt(float64(left)))
		lowest := own.low[2] - height - r.shiftNM[2]
		highest := own.high[2] + height - r.shiftNM[2]
		for other < r.end && all[other].high[2] < lowest {
			other++
		}
		for ; other < r.end && all[other].low[2] <= highest; other++ {
			slot := r.slot + other - r.first
			masks := &s.masks[other]
			s.candidates = append(s.candidates, kernel.Candidate{Slot: slot, Skip: int32(masks.atoms)})
			if masks.atoms != 0 {
				s.special = append(s.special, specialSlot{slot, *masks})
			}
		}
	}
	return homeSlot
}
