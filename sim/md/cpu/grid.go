package cpu

import (
	"math"
	"slices"

	"warpscope/sim/internal/threads"
	"warpscope/sim/md"
	"warpscope/sim/md/cpu/internal/kernel"
	"warpscope/sim/md/mdmath"
)

const (
	lanes = kernel.Lanes
	// clusterEdgeNM is the edge of a cube that holds one cluster of water.
	clusterEdgeNM = 0.43
	// clustersPerTask suits the passes that spend a few nanoseconds on each atom.
	clustersPerTask = kernel.ChunkAtoms / lanes
)

// grid sorts the atoms into columns along z, and cuts each column into clusters. Any box, however skewed, has a
// brick of its diagonal's size as a unit cell, and the atoms are wrapped into that.
type grid struct {
	lowNM, sizeNM md.Vec3
	columns       [2]int
	columnStart   []int32 // column x·columns[1] + y has the clusters from its start to the next one's

	atoms        []int32    // by cluster and lane; −1 is padding, which comes last
	placeOf      []int32    // the inverse of atoms
	wraps        [][3]int32 // by cluster and lane
	bounds       []bounds
	columnBounds []bounds

	// A cluster's coordinates are relative to its first atom, so float32 loses nothing in a large box. With no box
	// that atom might have strayed any distance, so they are relative to the bulk of the atoms.
	bulkNM    md.Vec3
	clusters  []kernel.Cluster
	originsNM []md.Vec3

	members   []member // by atom
	columnOf  []int32
	counts    []int32 // by share of the atoms, and column
	heightsNM []float32
	keys      []uint64
}

// member is all that a cluster takes from an atom. Atoms are fetched out of order, so it fills half a cache line.
type member struct {
	pointNM [3]float32 // in the brick
	wrap    [3]int32
	chargeE float32
	ljType  int32
}

func newGrid(system *md.System, typeOf []int32) grid {
	atoms := len(system.Atoms)
	g := grid{
		members:   make([]member, atoms),
		columnOf:  make([]int32, atoms),
		heightsNM: make([]float32, atoms),
		placeOf:   make([]int32, atoms),
	}
	for i := range system.Atoms {
		g.members[i].chargeE = float32(system.Atoms[i].ChargeE)
		g.members[i].ljType = typeOf[system.Atoms[i].LJType]
	}
	return g
}

type bounds struct{ low, high [3]float32 }

func (b *bounds) include(low, high *[3]float32) {
	for axis := range b.low {
		b.low[axis] = min(b.low[axis], low[axis])
		b.high[axis] = max(b.high[axis], high[axis])
	}
}

func (b bounds) shifted(byNM [3]float32) bounds {
	for axis, offset := range byNM {
		b.low[axis] += offset
		b.high[axis] += offset
	}
	return b
}

// resized keeps a slice's memory where it can, but not its contents.
func resized[T any](values []T, length int) []T { return slices.Grow(values[:0], length)[:length] }

// edges is the sum of that many of each box edge.
func edges(box *md.Box, counts *[3]int32) mdmath.Vector {
	b := float64(counts[1])
	c := float64(counts[2])
	return mdmath.Vector{
		X: float64(counts[0])*box[0][0] + b*box[1][0] + c*box[2][0],
		Y: b*box[1][1] + c*box[2][1],
		Z: c * box[2][2],
	}
}

// column is the index along x or y that holds a coordinate, or the nearest one.
func (g *grid) column(axis int, coordinateNM float64) int {
	return min(max(int((coordinateNM-g.lowNM[axis])/g.sizeNM[axis]*float64(g.columns[axis])), 0), g.columns[axis]-1)
}

func (g *grid) measure(state *md.State) {
	g.lowNM = md.Vec3{}
	g.sizeNM = md.Vec3{state.Box[0][0], state.Box[1][1], state.Box[2][2]}
	if !state.Box.Periodic() {
		low := state.PositionsNM[0]
		high := state.PositionsNM[0]
		for _, x := range state.PositionsNM {
			for axis, coordinate := range x {
				low[axis] = min(low[axis], coordinate)
				high[axis] = max(high[axis], coordinate)
			}
		}
		g.bulkNM = median(state.PositionsNM)
		g.lowNM = low
		g.sizeNM = high.Sub(low).Add(md.Vec3{clusterEdgeNM, clusterEdgeNM, clusterEdgeNM})
	}
	// A sparse system gets wider columns, so that there are never more of them than of clusters.
	most := float64(len(state.PositionsNM))/lanes + 1
	edge := max(clusterEdgeNM, math.Sqrt(g.sizeNM[0]*g.sizeNM[1]/most))
	for axis := range g.columns {
		g.columns[axis] = max(int(min(math.Round(g.sizeNM[axis]/edge), most)), 1)
	}
}

// median takes a sample of up to 200 atoms along each axis.
func median(x []md.Vec3) (middle md.Vec3) {
	for axis := range middle {
		var sample []float64
		for atom := 0; atom < len(x); atom += len(x)/200 + 1 {
			sample = append(sample, x[atom][axis])
		}
		slices.Sort(sample)
		middle[axis] = sample[len(sample)/2]
	}
	return middle
}

// wrap brings an atom into the brick, and finds its column.
func (g *grid) wrap(state *md.State, atom int) {
	m := &g.members[atom]
	x := mdmath.Load(&state.PositionsNM[atom])
	if box := &state.Box; box[0][0] > 0 {
		c := math.Floor(x.Z / box[2][2])
		b := math.Floor((x.Y - c*box[2][1]) / box[1][1])
		a := math.Floor((x.X - c*box[2][0] - b*box[1][0]) / box[0][0])
		m.wrap[0] = int32(a)
		m.wrap[1] = int32(b)
		m.wrap[2] = int32(c)
		x = x.Sub(edges(box, &m.wrap))
	}
	m.pointNM[0] = float32(x.X)
	m.pointNM[1] = float32(x.Y)
	m.pointNM[2] = float32(x.Z)
	g.columnOf[atom] = int32(g.column(0, x.X)*g.columns[1] + g.column(1, x.Y))
	g.heightsNM[atom] = float32(max(x.Z-g.lowNM[2], 0))
}

func (g *grid) sort(state *md.State, pool *threads.Pool) {
	atoms := len(state.PositionsNM)
	g.measure(state)
	// Each thread counts its own share. That decides only the order of a column's keys before they are sorted.
	columns := g.columns[0] * g.columns[1]
	share := atoms/pool.Threads() + 1
	g.counts = resized(g.counts, pool.Threads()*columns)
	countsOf := func(first int) []int32 { return g.counts[first/share*columns:][:columns] }
	pool.Ranges(atoms, share, func(first, end int) {
		counts := countsOf(first)
		clear(counts)
		for atom := first; atom < end; atom++ {
			g.wrap(state, atom)
			counts[g.columnOf[atom]]++
		}
	})

	filled := make([]int32, columns)
	for first := 0; first < atoms; first += share {
		counts := countsOf(first)
		for column, count := range counts {
			counts[column] = filled[column]
			filled[column] += count
		}
	}
	g.columnStart = append(g.columnStart[:0], 0)
	for column, count := range filled {
		g.columnStart = append(g.columnStart, g.columnStart[column]+(count+lanes-1)/lanes)
	}
	count := int(g.columnStart[len(filled)])
	g.atoms = resized(g.atoms, count*lanes)
	g.wraps = resized(g.wraps, count*lanes)
	g.keys = resized(g.keys, count*lanes)
	g.bounds = resized(g.bounds, count)
	g.columnBounds = resized(g.columnBounds, len(filled))
	g.clusters = resized(g.clusters, count)
	g.originsNM = resized(g.originsNM, count)

	pool.Ranges(atoms, share, func(first, end int) {
		before := countsOf(first)
		for atom := first; atom < end; atom++ {
			column := g.columnOf[atom]
			height := math.Float32bits(g.heightsNM[atom]) // such bits sort as their values
			g.keys[g.columnStart[column]*lanes+before[column]] = uint64(height)<<32 | uint64(atom)
			before[column]++
		}
	})
	pool.Ranges(len(filled), 4, func(first, end int) {
		for column := first; column < end; column++ {
			keys := g.keys[g.columnStart[column]*lanes:][:filled[column]]
			slices.Sort(keys)
			for cluster := g.columnStart[column]; len(keys) > 0; cluster++ {
				g.fillCluster(cluster, keys[:min(len(keys), lanes)])
				keys = keys[min(len(keys), lanes):]
				if cluster == g.columnStart[column] {
					g.columnBounds[column] = g.bounds[cluster]
				}
				g.columnBounds[column].include(&g.bounds[cluster].low, &g.bounds[cluster].high)
			}
		}
	})
}

func (g *grid) fillCluster(cluster int32, keys []uint64) {
	var members [lanes]member
	for lane, key := range keys { // a short loop, so that the fetches overlap
		members[lane] = g.members[uint32(key)]
	}
	c := &g.clusters[cluster]
	around := &g.bounds[cluster]
	*around = bounds{members[0].pointNM, members[0].pointNM}
	for lane := range members {
		m := &members[lane]
		place := cluster*lanes + int32(lane)
		c.Charge[lane] = m.chargeE
		c.Type[lane] = m.ljType
		g.wraps[place] = m.wrap
		if lane >= len(keys) {
			g.atoms[place] = -1
			c.X[lane] = kernel.PaddingNM
			c.Y[lane] = kernel.PaddingNM
			c.Z[lane] = kernel.PaddingNM
			continue
		}
		atom := int32(uint32(keys[lane]))
		g.atoms[place] = atom
		g.placeOf[atom] = place
		around.include(&m.pointNM, &m.pointNM)
	}
}

// follow brings the clusters' coordinates up to date.
func (g *grid) follow(state *md.State, pool *threads.Pool) {
	pool.Ranges(len(g.clusters), clustersPerTask, func(first, end int) { g.followClusters(first, end, state) })
}

func (g *grid) followClusters(first, end int, state *md.State) {
	var positionsNM [kernel.ChunkAtoms]md.Vec3
	all := state.PositionsNM
	for i, atom := range g.atoms[first*lanes : end*lanes] { // a short loop, so that the fetches overlap
		positionsNM[i] = all[max(atom, 0)]
	}
	for cluster := first; cluster < end; cluster++ {
		g.followCluster(cluster, (*[lanes]md.Vec3)(positionsNM[(cluster-first)*lanes:]), &state.Box)
	}
}

func (g *grid) followCluster(cluster int, positionsNM *[lanes]md.Vec3, box *md.Box) {
	c := &g.clusters[cluster]
	atoms := (*[lanes]int32)(g.atoms[cluster*lanes:])
	wraps := (*[lanes][3]int32)(g.wraps[cluster*lanes:])
	origin := mdmath.Load(&g.bulkNM)
	if box[0][0] > 0 {
		origin = mdmath.Load(&positionsNM[0]).Sub(edges(box, &wraps[0]))
	}
	origin.Store(&g.originsNM[cluster])
	for lane := 0; lane < lanes && atoms[lane] >= 0; lane++ {
		x := mdmath.Load(&positionsNM[lane]).Sub(origin.Add(edges(box, &wraps[lane])))
		c.X[lane] = float32(x.X)
		c.Y[lane] = float32(x.Y)
		c.Z[lane] = float32(x.Z)
	}
}
