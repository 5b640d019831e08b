package mdgpu

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"warpscope/gpu"
	"warpscope/gpu/device"
	"warpscope/sim/md"
	"warpscope/sim/md/reference"
)

func TestEveryRadixAndKindOfTransformMatchesTheReference(t *testing.T) {
	for points, own := range map[[3]int]transforms{
		{8, 14, 12}: ownFused, {27, 16, 50}: ownFused, {35, 54, 14}: ownFused, {96, 15, 42}: ownFused,
		{12, 10, 128}: ownFused, {100, 12, 18}: ownFused, {125, 9, 20}: ownFused, {64, 8, 252}: ownFused,
		{64, 8, 256}: ownSweeps, {360, 14, 12}: ownSweeps, {750, 8, 10}: ownSweeps, {8, 196, 120}: ownSweeps,
		{8, 240, 270}: ownSweeps, {8, 225, 128}: ownSweeps, {9, 10, 560}: ownSweeps,
		{8, 12, 26}: ownLines, {12, 16, 15}: ownLines, {14, 15, 15}: ownLines, {360, 13, 12}: ownLines,
		{13, 14, 22}: ownNone,
	} {
		job := smallJob()
		job.Forces.Mesh.Points = points
		e := start(t, job, device.Options{})
		if e.transforms != own {
			t.Errorf("mesh %v took the wrong transform", points)
		}
		exact := must(reference.New(job))(t)
		got := must(e.Evaluate())(t)
		want := must(exact.Evaluate())(t)
		miss := math.Abs(got.Energies[md.TermCoulomb]/want.Energies[md.TermCoulomb] - 1)
		forceMiss := max(relativeRMS(got.Forces, want.Forces), missOfOrdinaryStep(t, e, 1))
		if !(miss < 1e-4 && forceMiss < 1e-5) {
			t.Errorf("on mesh %v the energy is off by %.1e and the forces by %.1e", points, miss, forceMiss)
		}
	}
}

func TestPlanesGiveTheSameBitsWholeAndInTiles(t *testing.T) {
	job := smallJob()
	job.Forces.Mesh.Points = [3]int{9, 140, 100}
	small := gpu.LimitsOf([2]int{6, 1}, 1<<30)
	tiled := start(t, job, device.Options{Limits: &small})
	usual := start(t, job, device.Options{})
	must(tiled.Advance(3))(t)
	must(usual.Advance(3))(t)
	requireSameState(t, tiled, usual)
	if tiled.setup.mesh.sweepCount != 2 {
		t.Errorf("a plane of 57 KB took %d sweep in 48 KB", tiled.setup.mesh.sweepCount)
	}
}

func TestTilesFitEveryCardAndCoverThePlane(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		points := [3]int{8 + random.IntN(1000), 8 + random.IntN(1000), 8 + 2*random.IntN(1000)}
		sharedBytes := []int{48 << 10, 64 << 10, 99 << 10, 163 << 10, 227 << 10}[random.IntN(5)]
		if !canSweep(points) {
			continue
		}
		tiles := tilesOf(points, sharedBytes)
		whole := wholePlane(points)
		if tiles[0].columns != whole.columns || tiles[len(tiles)-1].rows != whole.rows {
			t.Fatalf("mesh %v has tiles %v, which cut its lines", points, tiles)
		}
		for _, tile := range tiles {
			bytes := (mostRoots(points) + tile.points()) * pointBytes
			if tile.rows < 1 || tile.columns < 1 || bytes > max(sharedBytes/2, 48<<10) {
				t.Fatalf("mesh %v has a tile %v of %d bytes in %d", points, tile, bytes, sharedBytes)
			}
		}
	}
}

func TestALargeJobsMeshLeavesThePairsMostOfTheCard(t *testing.T) {
	job := smallJob()
	job.Forces.Mesh.Points = [3]int{360, 196, 120}
	card := device.Widest(gpu.LimitsOf([2]int{9, 0}, 1<<36))
	card.Multiprocessors = 2
	var kernels []string
	for _, launch := range must(planOn(job, card))(t).Launches {
		if launch.Stream != "mesh" {
			continue
		}
		kernels = append(kernels, launch.Kernel)
		if threads := launch.Grid[0] * launch.Threads(); threads == 0 || threads > 2*512 {
			t.Errorf("%s has %d threads on two multiprocessors", launch.Kernel, threads)
		}
	}
	if !slices.Contains(kernels, "mesh_planes_out") {
		t.Errorf("the mesh has the kernels %v", kernels)
	}
	small := [3]int{64, 64, 64}
	if transformsOf(small, 92_000) != ownSweeps || transformsOf(small, 23_000) != ownFused {
		t.Error("the number of atoms does not choose between one kernel and three")
	}
}

// The sweeps leave the potential in the spectrum's place, which these passes use several times in a step.
func TestSweepsServeEveryUserOfTheMesh(t *testing.T) {
	dispersed := smallJob()
	dispersed.Forces.LJMesh = md.LJMesh{BetaPerNM: 3.35 / dispersed.Forces.CutoffNM}
	sixth := smallJob()
	sixth.Forces.Mesh.Order = 6
	for name, job := range map[string]*md.Job{"perturbed": perturbedJob(), "LJ-PME": dispersed, "order 6": sixth} {
		job.Forces.Mesh.Points = [3]int{12, 12, 256}
		e := start(t, job, device.Options{})
		got := must(e.Evaluate())(t)
		want := must(must(reference.New(job))(t).Evaluate())(t)
		miss := max(relativeRMS(got.Forces, want.Forces), missOfOrdinaryStep(t, e, 1))
		if e.transforms != ownSweeps || !(miss < 1e-5) {
			t.Errorf("%s: the forces are off by %.1e with transforms %d", name, miss, e.transforms)
		}
	}
}

func TestMembersShareTheirSweeps(t *testing.T) {
	var courses []course
	for seed := range uint64(2) {
		job := seededJob(seed)
		job.Forces.Mesh.Points = [3]int{8, 140, 100}
		courses = append(courses, course{job: job, batches: []int64{2}})
	}
	if ends, rows := takeTogether(t, courses); rows != 2 || ends[0].err != nil {
		t.Errorf("launches had at most %d rows: %v", rows, ends[0].err)
	}
}
