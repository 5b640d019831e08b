package kernel

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"

	"warpscope/sim/md"
	"warpscope/sim/md/mdmath"
)

// Mesh is the working memory of PME.
//
// The real transform runs along y, so that the transforms along y and x take whole vectors of z. A step is then
// three passes over planes that each fit a cache: Spread, Solve and Restore. Solve conjugates, which lets
// forward transforms serve both ways.
type Mesh struct {
	meshShape
	frame meshFrame
	// Charges holds runs of ChunkAtoms, each sorted by Plane. Chunk c's charges in plane x start at
	// Starts[c·(points along x + 1) + x].
	Charges []Charge
	Starts  []int32

	values      []float32       // by x, y and z, with halos in y and z that repeat the start
	spectrum    []complexVector // by ky up to half the points, x, and vector of z
	twiddles    [3][]complex64
	moduli      [3][]float32 // padded by a vector
	nyquist     mdmath.NyquistWaves
	ljBetaPerNM float64 // zero for the Coulomb term's mesh
}

type meshShape struct {
	points                          [3]int32
	order                           int32
	rowLength, planeLength, vectors int32 // vectors is along z
	chunks                          int32
	// weights and slopes hold the B-spline as polynomials in a charge's fraction, by power and then by point.
	weights, slopes splinePowers
	reciprocal      [3][3]float32
	damping, scale  float32 // the influence of wave m is scale·exp(−damping·m²)/m² times the moduli
	// mdmath.NyquistWaves
	nyquistFrequencies [3]float32
	halfAxis           int32
	lopsided           [3]float32
	// For Lennard-Jones PME, 1 − √π·b·exp(b²)·erfc(b) up to b = 6, as a polynomial in 8/3·b/(b + 2) − 1.
	ljTerms int32
	ljRest  [maxTerms]float32
}

// meshFrame turns a position into box fractions from the mesh's first point.
type meshFrame struct {
	reciprocal [3]md.Vec3
	origin     md.Vec3
}

// Atoms are consecutive clusters, with the origin of each and the job's number for each lane, or −1.
type Atoms struct {
	Clusters  []Cluster
	OriginsNM []md.Vec3
	Numbers   []int32
}

type splinePowers [mdmath.MaxSplineOrder][Lanes]float32

type complexVector struct{ re, im [Lanes]float32 }

// ChunkAtoms is the most charges in one chunk of a Mesh.
const ChunkAtoms = 512

// Charge is an atom on the mesh.
type Charge struct {
	Fractions          [3]float32 // beyond its first point
	ChargeE            float32
	Plane, Point, Atom int32 // Point is within the plane
}

// Scratch is one thread's working memory. The zero Scratch is ready for use.
type Scratch struct {
	lines      []complexVector
	line       []complex128
	transforms [3]*fourier.CmplxFFT
}

// NewMesh returns a mesh with no charges.
func NewMesh(settings *md.Mesh, nyquist mdmath.NyquistWaves) *Mesh {
	nx := settings.Points[0]
	ny := settings.Points[1]
	nz := settings.Points[2]
	vectors := (nz + Lanes - 1) / Lanes
	rowLength := (vectors + vectors%2 + 1) * Lanes // the transform along y takes vectors in pairs
	planeLength := (ny + settings.Order - 1) * rowLength
	m := &Mesh{
		meshShape: meshShape{
			order:       int32(settings.Order),
			rowLength:   int32(rowLength),
			planeLength: int32(planeLength),
			vectors:     int32(vectors),
			damping:     float32(math.Pi * math.Pi / (settings.BetaPerNM * settings.BetaPerNM)),
			halfAxis:    int32(nyquist.HalfAxis),
		},
		nyquist:  nyquist,
		values:   make([]float32, nx*planeLength),
		spectrum: make([]complexVector, (ny/2+1)*nx*vectors),
	}
	for axis, moduli := range mdmath.SplineModuli(settings) {
		m.points[axis] = int32(len(moduli))
		m.nyquistFrequencies[axis] = float32(nyquist.Frequencies[axis])
		m.lopsided[axis] = float32(nyquist.Lopsided[axis])
		m.moduli[axis] = make([]float32, len(moduli)+Lanes)
		for i, modulus := range moduli {
			m.moduli[axis][i] = float32(modulus)
			angleRad := -2 * math.Pi * float64(i) / float64(len(moduli))
			m.twiddles[axis] = append(m.twiddles[axis], complex64(cmplx.Rect(1, angleRad)))
		}
	}
	m.expandSpline()
	return m
}

// NewLJMesh returns a mesh for the passes of Lennard-Jones PME.
func NewLJMesh(settings *md.Mesh, betaPerNM float64) *Mesh {
	m := NewMesh(settings, mdmath.NyquistWaves{})
	m.ljBetaPerNM = betaPerNM
	m.damping = float32(math.Pi * math.Pi / (betaPerNM * betaPerNM))
	m.ljTerms = fit(&m.ljRest, fitTolerance, func(t float64) float64 {
		b := 6 * (t + 1) / (5 - 3*t)
		_, fall := mdmath.LJInfluence(b)
		return fall / 3 * math.Exp(b*b)
	})
	return m
}

// expandSpline applies the recurrence of mdmath.Spline to coefficients in place of values.
func (m *Mesh) expandSpline() {
	var w [mdmath.MaxSplineOrder + 1][mdmath.MaxSplineOrder + 1]float64 // by 1 + point, then 1 + power
	w[1][1] = 1
	for n := 2; n <= int(m.order); n++ {
		for i := n; i >= 1; i-- {
			for p := n; p >= 1; p-- {
				w[i][p] = (w[i-1][p-1] + float64(n-i)*w[i-1][p] + float64(i)*w[i][p] - w[i][p-1]) / float64(n-1)
			}
		}
	}
	for point := range m.order {
		for power := range m.order {
			m.weights[power][point] = float32(w[point+1][power+1])
			if power > 0 {
				m.slopes[power-1][point] = float32(float64(power) * w[point+1][power+1])
			}
		}
	}
}

// SetChunks makes room for that many chunks of charges.
func (m *Mesh) SetChunks(chunks int) {
	m.chunks = int32(chunks)
	if len(m.Charges) < chunks*ChunkAtoms {
		m.Charges = make([]Charge, chunks*ChunkAtoms)
		m.Starts = make([]int32, chunks*int(m.points[0]+1))
	}
}

// SetBox readies the mesh for a box, with its origin in box fractions. The strength is the Coulomb constant, or the
// sign of a pass.
func (m *Mesh) SetBox(box md.Box, origin md.Vec3, strength float64) {
	m.frame = meshFrame{mdmath.Reciprocal(box), origin}
	m.scale = float32(strength / (math.Pi * box.VolumeNM3()))
	if m.ljBetaPerNM != 0 {
		m.scale = float32(strength * mdmath.LJInfluenceScale(m.ljBetaPerNM, box.VolumeNM3()))
	}
	for axis, vector := range m.frame.reciprocal {
		m.reciprocal[axis] = [3]float32{float32(vector[0]), float32(vector[1]), float32(vector[2])}
	}
}

// point is the index within a plane of the point at y and z.
func (m *Mesh) point(y, z int32) int32 { return y*m.rowLength + z }

func (m *Mesh) plane(x int32) []float32 { return m.values[int(x)*int(m.planeLength):][:m.planeLength] }
