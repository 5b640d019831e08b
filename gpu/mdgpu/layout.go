package mdgpu

// What the host and the kernels share. kernels/md_layout.cuh is generated from this file by
// `go test ./gpu/mdgpu -run Layout -update`.

import "warpscope/gpu/device"

// Shapes of the launches and their items.
const (
	clusterAtoms      = 8   // neighbours in space that share one pair list
	pairThreads       = 128 // a warp a cluster
	fewLJAtoms        = 4   // most clusters of water have no more with a Lennard-Jones term
	sharedListWarps   = 2   // for each of the last clusters
	sortThreads       = 128 // a block a column
	atomThreads       = 128
	fewColumns        = 256 // that one kernel can both count through and fill
	fewLevels         = 40  // of cells in such a column
	updateThreads     = 128
	unitLanes         = 4 // threads, and at most as many atoms, of a unit
	networkThreads    = 256
	tileCapacity      = 384 // atoms, and as many constraints, in shared memory
	bondedBatch       = 256 // terms, and at most as many atoms, that one block takes
	spreadThreads     = 128 // a block for each 32 slots
	gatherLanes       = 4   // threads an atom
	gatherResidents   = 9   // blocks on a multiprocessor
	solveThreads      = 256
	fftThreads        = 384 // a block a plane, or a group of lines, of a small mesh
	convolveResidents = 2   // blocks of fftThreads on a multiprocessor
	fftLines          = 32  // in a group, at most
	fftSmallRadix     = 8
	fftMaxRadix       = 12
	fftPlaneRadix     = 16   // the largest for the planes of a large mesh
	sweepThreads      = 256  // a block a tile, or a group of lines, of a large mesh
	fftSharedPoints   = 6144 // the 48 KB of shared memory that every card has
	fftFusedPasses    = 24
	fftRealTwiddles   = 64
	fftFusedPoints    = 5918 // what fftTables leaves of it
	motionRun         = 256  // atoms whose momentum one warp sums
	maxGroups         = 16
	maxChainLength    = 20
	ewaldDegree       = 4
	slotBits          = 24 // of a list entry; the others mark exclusions
	harmonicsPerTerm  = 3
	sumReplicas       = 16 // copies of the sums, so that warps seldom add to one address
	haltStepShift     = 36
	haltReasonShift   = 32
)

// Places in the sums. The energy terms come first, in the order of md.Term.
const (
	sumBond = iota
	sumAngle
	sumUreyBradley
	sumTorsion
	sumImproper
	sumCMAP
	sumLJ14
	sumCoulomb14
	sumLJ
	sumCoulomb
	sumDispersion
	sumRestraint
	sumBorn
	sumKinetic     // before plus after the step
	sumMeshCoulomb // which sumCoulomb has too
	sumMeshLJ      // which sumLJ has too
	sumVirial
)

const (
	sumConstraintGroupKinetic = sumVirial + 3                 // Σ M·V² along each axis
	sumShear                  = sumConstraintGroupKinetic + 3 // xy, xz and yz of the virial and of Σ M·V⊗V together
	sumMotion                 = sumShear + 3                  // each group's momentum and kinetic energy
	sumDetails                = sumMotion + 4*maxGroups
	sumCount                  = sumDetails + detailCount
)

// The sums of md.Motion, from sumDetails on.
const (
	detailNormal       = 0
	detailShear        = 3
	detailStretch      = 6
	detailGroupKinetic = 7
	detailCount        = detailGroupKinetic + maxGroups

	stretchScale = 1_000_000 // lifts a strain above the quantum of a sum
)

// What a step does beyond forces and motion.
const (
	stepList = 1 << iota
	stepVolumeMove
	stepRemoveCOMMotion // of the whole system, within the update
	stepRescale
	stepSample
	stepBarostat
	stepStopCentres // one by one, before the update
	stepWholeStep   // finds the velocities at the positions' own time, and rescales by those
	stepRecordBox
	stepSlowForce // with multiple time steps, a step has this or the next
	stepNoSlowForce
	stepLambdas   // measures how the energy depends on λ
	stepYoungList // in the first half of its life
)

// Why the engine stopped moving atoms. The first four are known before the step's update starts.
const (
	haltListFull = iota
	haltTooManyExclusions
	haltRunawayBox
	haltPulledTooFar
	haltForceOverflow
	haltRunawayAtom
	haltConstraintFailed
)

// The values of md.Thermostat that keep variables.
const (
	thermostatNone            = 0
	thermostatNoseHoover      = 4
	thermostatNoseHooverChain = 5
	thermostatMeanRescale     = 6
)

// The values of md.Barostat that have inertia.
const (
	barostatParrinelloRahman = 4
	barostatLangevinPiston   = 5
)

// The values of md.LJModifier.
const (
	ljTruncated = iota
	ljPotentialShift
	ljForceSwitch
	ljPotentialSwitch
	ljCharmmSwitch
	ljCharmmForceSwitch
)

// The values of md.CoulombFade.
const (
	noFade = iota
	shiftFade
	switchFade
)

// A warp lists up to surfaceNeighbours spheres that overlap its own. One in a protein has under 100.
const surfaceNeighbours = 160

// The choices of md.Geometry.
const (
	geometryDistance = iota
	geometryProjection
	geometryProjectionOnArm
	geometryAngle
	geometryAxisAngle
	geometryDihedral
	geometryNoeDistance
	geometryDeviation
)

// A block of biasThreads takes one bias, or one run of as many atoms.
const biasThreads = 256

// The rules of md.SiteKind.
const (
	siteLinear = iota
	siteBisector
	siteMean
	siteDirected
	siteFramed
	siteNormal
	siteFramedBetween
	siteBisected
)

// The kinds of bondedTerm that are no form, with what their parameters hold. A form's kind is its number plus 1.
const (
	kindNone          = 0
	kindFadedPair14   = 252 // as a 1-4 pair
	kindFlatRestraint = 253 // index into the restraints
	kindFarExclusion  = 254 // k·qq
	kindRestraint     = 255 // index into the restraints
)

// The bits of bondedTerm.extra above these say which sum takes its energy.
const sumShift = 4 * harmonicsPerTerm

// setup is fixed for a job and lies in constant memory.
type setup struct {
	control device.Array[control]
	batch   device.Array[batch]
	sums    device.Array[sum]
	samples device.Array[sample]

	atoms    atomSetup
	slots    slotSetup
	list     listSetup
	pairs    pairSetup
	mesh     meshSetup
	born     bornSetup
	bonded   bondedSetup
	motion   motionSetup
	networks networkSetup
	baths    bathSetup

	centres           centreSetup
	nyquist           nyquistSetup
	isPeriodic        int32
	samplesShear      int32
	severalImages     int32
	variablesPerGroup int32
	members           memberSetup
	biases            biasSetup
	fields            device.Array[electricField] // along each axis

	rarePairs   rarePairSetup
	ljMesh      ljMeshSetup
	surface     surfaceSetup
	pointGroups [pointSets]pointGroups // with no box
	slab        slabSetup
	alchemy     device.Array[alchemySetup] // apart, since the seats fill constant memory
}

// atomSetup holds the arrays that keep the job's order of atoms.
type atomSetup struct {
	plainTurnLimit int32 // the most Lennard-Jones atoms of a cluster that takes plain turns
	count          int32
	positions      device.Array[double3]
	velocities     device.Array[float4] // w is 1/mass, or zero for an atom that integration leaves alone
	traits         device.Array[atomTraits]
	slotOf         device.Array[int32]
	exclusionStart device.Array[int32]
	exclusions     device.Array[int32]   // each atom's partners, in rising order
	scratch        device.Array[double3] // forces for the host, positions to restore, or whole-step velocities
}

//layout:align 8
type atomTraits struct {
	charge           float32
	ljType           uint16
	temperatureGroup uint8
	hasLJ            uint8
}

// slotSetup holds the arrays that are sorted in space. Each column is padded to whole clusters.
type slotSetup struct {
	count      int32               // with those to spare at the end, which have no charge and no list
	particles  device.Array[uint4] // box fractions in units of 2⁻³², and the charge's bits
	ljTypes    device.Array[uint16]
	atomOf     device.Array[int32]  // −1 for padding
	forcesXY   device.Array[uint64] // see md_forces.cuh
	forcesZ    device.Array[int32]
	wideForces device.Array[int64]
}

type listSetup struct {
	cells         [3]int32 // columns along a and b, and cells up each column
	cutoffNM      float32  // of the list: that of the pairs plus a buffer
	youngCutoffNM float32  // with the buffer for half its life
	capacity      int32    // entries of one cluster's list
	triesImages   int32    // whether the cutoff may pass half the least width
	wholeClusters int32    // the first, which have a warp each
	parts         int32    // of all the lists, each for one warp
	columnPitch   int32    // between the columns' counts
	cellCounts    device.Array[int32]
	columnCounts  device.Array[int32]
	cellStarts    device.Array[int32] // for each column, its cells' first slots and then its end
	places        device.Array[int2]  // each atom's cell, and its order of arrival there
	keys          device.Array[uint64]
	clusters      device.Array[cluster]
	lengths       device.Array[listLength]
	entries       device.Array[uint32]
}

type listLength struct {
	plain int32 // the first entries, which are neither excluded nor the cluster's own
	young int32 // those that are needed in the first half of the list's life
	all   int32
}

//layout:align 16
type cluster struct {
	centre   uint3
	atoms    uint8
	ljAtoms  uint8 // these come first
	isWide   uint8 // so large for its box that each pair needs its own nearest image
	halfNM   float3
	radiusNM float32
}

type pairSetup struct {
	coulombConstant float32
	cutoffSquared   float32
	meshShare       ewaldFit
	betaPerNM       float32
	coulombShift    float32
	krf, crf        float32
	ljTypes         int32
	ljTable         device.Array[float2] // 6·C6 and 12·C12
	switchTable     device.Array[float4] // under a force switch: those, and the a and b of its force t²·(a + b·t)
	lj, lj14        ljShape
}

// ewaldFit is what the Ewald term takes off 1/r³: constant + numerator(r²)/denominator(r²).
type ewaldFit struct {
	constant    float32
	numerator   [ewaldDegree - 1]float32 // without its leading 1
	denominator [ewaldDegree + 1]float32
}

// ljShape is mdmath.LJShape.
type ljShape struct {
	modifier                int32
	cutoffSquared           float32
	switchNM, switchSquared float32
	switchScale             float32
	dispersion, repulsion   powerShape
}

// powerShape has a and b divided by the power where the force needs it, to suit 6·C6 and 12·C12.
type powerShape struct {
	shift, a, b float32
}

// rarePairSetup holds the terms that md.Job.HasRarePairs stands for.
type rarePairSetup struct {
	table               device.Array[float2] // C4, and the C6 of Lennard-Jones PME
	fade                int32
	switchNM, fadeScale float32 // as in mdmath.Fade
	hasMesh             int32   // for the Coulomb term
}

// ljMeshSetup is mdmath.LJMesh.
type ljMeshSetup struct {
	betaSquared, shift float32
	dampingNM2         float32
	weights            device.Array[float32] // by pass and then by type, scaled to the size of charges
	passes             device.Array[meshPass]
	current            device.Array[meshPass]
}

type meshPass struct {
	strength float32 // the influence function's scale times the volume, for those weights
	measures int32
}

type surfaceSetup struct {
	largestRadiusNM float32
	skipsLoneAtoms  int32
	tension         float32
	spheres         device.Array[surfaceSphere]
	shields         device.Array[shield]
}

// shield is md.ShieldingAtom.
//
//layout:align 16
type shield struct {
	atom                          int32
	radiusNM, widthNM, strengthNM float32
}

// surfaceSphere is md.SurfaceAtom.
type surfaceSphere struct {
	atom           int32
	radiusNM       float32
	p1, p2, p3, p4 float32
}

// slabSetup holds mdmath.Walls, and the slab correction.
type slabSetup struct {
	cellStretch     float64
	netChargeE      float64
	hasWalls        int32
	power, linearNM float32
	terms           device.Array[float2]  // attraction and repulsion, by type and then by wall
	dipoles         device.Array[float64] // for each run of atoms
}

type meshSetup struct {
	points         [3]int32
	origin         uint3
	quantaPerE     float32                      // charges on the mesh are whole numbers of quanta
	dampingNM2     float32                      // π²/β²
	modes          [3]device.Array[fourierMode] // in the order in which the spectrum lies
	charges        device.Array[float32]
	spectrum       device.Array[float2]
	potential      device.Array[float32]
	potentialDepth int32 // from one of its rows to the next
	// Our own transforms, where there are any.
	tables        device.Array[fftTables]
	stageStarts   [stageCount + 1]int32 // among the passes
	roots         device.Array[float2]  // of all the passes
	rootCount     int32
	lineRootCount int32 // the first of them are those along x
	groupLines    int32 // along x, that one block takes
	lineGroups    int32
	queueCounts   device.Array[uint32]
	// The planes of a large mesh.
	sweeps       [2]fftSweep
	sweepCount   int32
	realTwiddles device.Array[realTwiddle]
}

// fftSweep is one launch over the planes of a large mesh, each way.
type fftSweep struct {
	passes                   device.Array[fftPass] // of the way out
	passCount                int32
	tiles, tileRows          int32
	pitch                    int32 // of a tile's rows in shared memory
	tileColumns, tilesAcross fftDivisor
}

//layout:align 8
type fourierMode struct {
	frequency, modulus float32
}

// nyquistSetup is mdmath.NyquistWaves.
type nyquistSetup struct {
	frequencies [3]float32
	halfAxis    int32
	lopsided    [3]float32
}

// The stages of a convolution.
const (
	stagePlanesOut = iota
	stageLines
	stagePlanesBack
	stageCount
)

// The passes that have no radix.
const (
	fftInfluence = iota
	fftReal
)

// fftPass is one pass over some lines in shared memory. Each line has runs of radix·gap elements.
//
//layout:align 16
type fftPass struct {
	radix               uint8
	isBack, isAlongLine uint8
	joinsInfluence      uint8 // it is the last on the way out, and may be taken with the next two
	items               int32 // for the threads to share
	// across counts what neighbouring lanes take: the lines, unless a line's elements lie together in global memory.
	across, gap        fftDivisor
	firstRoot          int32 // each place j in a gap has exp(−2πi·j·k/(radix·gap)), for k from 1
	lineStride, stride int16
}

type fftDivisor struct {
	value   int32
	inverse uint32 // ⌊(2³² − 1)/value⌋
}

// realTwiddle holds the places of frequencies k and h − k in a row, and −i·exp(−πik/h).
//
//layout:align 16
type realTwiddle struct {
	own, opposite   int32
	real, imaginary float32
}

// fftTables are what a block copies to shared memory at one go.
type fftTables struct {
	passes       [fftFusedPasses]fftPass
	realTwiddles [fftRealTwiddles]realTwiddle
}

// The sets of points that kernels/md_nearby.cuh can pass over.
const (
	pointsAtoms = iota
	pointsSpheres
	pointsShields
	pointSets
)

type pointGroups struct {
	points int32
	atoms  device.Array[int32]       // of each point
	bounds device.Array[groupBounds] // for each 32 points, or none if all are to be met
}

type groupBounds struct {
	anchor           uint3  // the fractions of the group's first point
	middleNM, halfNM float3 // of a box around the group, from there
}

type bornSetup struct {
	screeningReachNM             float32 // beyond which no sphere screens another
	isRescaled                   int32
	neckScale                    float32
	neckReachNM                  float32
	maxRadiusNM                  float32
	leastInverse, buriedRadiusNM float32 // mdmath.RadiusBound
	perSoluteDielectric          float32
	perSolventDielectric         float32
	kappaPerNM                   float32
	neckRows                     int32
	// The peak's distance and height, by the screened atom's row and then the other's.
	necks      device.Array[float2]
	spheres    device.Array[bornSphere]
	rescalings device.Array[float3] // α, β and γ
	radiiNM    device.Array[float32]
	// Each radius's derivative by the atom's sum after the first pass, and the energy's after the second.
	byIntegral device.Array[float32]
}

// bornSphere is mdmath.BornSphere.
//
//layout:align 16
type bornSphere struct {
	radiusNM, coreNM, scaledNM float32
	neckRow                    int32
}

type bondedSetup struct {
	batches    int32
	terms      device.Array[bondedTerm]
	atoms      device.Array[int32]  // each batch's atoms, padded with −1
	patches    device.Array[float4] // four rows for each cell of a CMAP
	restraints device.Array[restraint]
	// After the batches of the common forms come those of the rare ones, and last those of the imaged interactions.
	firstImagedBatch, allBatches int32
}

//layout:align 16
type bondedTerm struct {
	atoms      [5]uint8 // within the batch
	kind       uint8
	extra      uint16 // a torsion has 4 bits for the n of each harmonic
	parameters [2 * harmonicsPerTerm]float32
}

type restraint struct {
	// The reference is offsetNM plus anchorPerNM times the box's length, along each axis.
	offsetNM, anchorPerNM double3
	stiffness             float3
	radiusNM              float32
}

// electricField is md.ElectricField, in steps since the run's start.
type electricField struct {
	strength, turnsPerStep, peakStep, perWidthSteps float64
}

type biasSetup struct {
	count, namedCount     int32
	runCount, weightCount int32
	biases                device.Array[bias]
	atoms                 device.Array[int32]
	sharesUpTo            device.Array[float64] // the sum of the shares in an atom's centre, with its own
	values                device.Array[float32] // those of the named biases, for each sample
	references            device.Array[float3]  // about their centres
	weights               device.Array[biasWeight]
	runs                  device.Array[biasRun]
	runSums               device.Array[float3] // for each pass, of each run
	centreForces          device.Array[float3] // by a centre's first run
}

type biasWeight struct {
	step   int64
	weight float64
}

type biasRun struct {
	bias, centre int32
}

// biasSchedule is md.Schedule.
type biasSchedule struct {
	firstStep, endStep           int64
	fromStep, toStep, stairSteps int64
	target                       [6]float32
	stiffnessPower               float32
}

// bias is md.Bias.
type bias struct {
	centres                  [6]biasCentre
	schedule                 biasSchedule
	ratePerStep              float64
	geometry, arms, isImaged int32
	imagesAtWell             int32
	firstReference           int32 // or −1 for none
	mask, axis               float3
	armPerBox                float32 // zero for no bound
	boundedMask              float3
	well                     [6]float32
	slope                    float32
}

type biasCentre struct {
	pointNM, anchorPerNM double3 // a fixed point is the first, plus the second times the box's lengths
	first, count         int32   // of its atoms
	gatherings, origin   int32
	firstRun, runs       int32 // none for a small one
}

type motionSetup struct {
	timeStepPS    float32
	maxForce      float32
	maxMoveNM     float32
	unitCount     int32
	units         device.Array[unit]
	siteCount     int32
	velocityLimit float32                 // infinite for none
	sites         device.Array[site]      // of water
	looseSites    device.Array[looseSite] // each after its parents
	siteParents   device.Array[int32]
	siteWeights   device.Array[float32]
	// constraints are listed only for a job whose samples have their stretch.
	constraints     device.Array[heldPair]
	constraintCount int64
}

type heldPair struct {
	atoms    [2]int32
	lengthNM float64
}

// unit is a constraint group of a few atoms. Its constraints join the first atom to each of the others, but
// the last constraint of a triangle joins the second and third.
//
//layout:align 16
type unit struct {
	atoms          [unitLanes]int32 // −1 for none
	lengthsSquared [3]float32       // zero for no constraint
	isTriangle     int32
}

// memberSetup lists the atoms of each constraint group, sites too. Only multiple time steps need it.
type memberSetup struct {
	groups     int32
	starts     device.Array[int32]
	atoms      device.Array[int32]
	isAnchored device.Array[int32]
}

// networkSetup holds the constraint groups that are no unit, and the tiles that they are solved in.
type networkSetup struct {
	count     int32
	atomCount int32
	tileCount int32
	colours   int32
	starts    device.Array[int32] // of each network among the atoms
	atoms     device.Array[networkAtom]

	tiles        device.Array[tile]
	tileAtoms    device.Array[tileAtom]
	constraints  device.Array[tileConstraint]
	colourStarts device.Array[int32] // for each tile and colour, its first constraint
	// These are the working space of the tiles that are too large for shared memory.
	spareAtoms       device.Array[workingAtom]
	spareConstraints device.Array[workingConstraint]
}

// networkAtom carries an atom from the kick to its tiles.
type networkAtom struct {
	position    double3
	velocity    float3
	change      float3 // by friction and noise
	inverseMass float32
	atom        int32
	lowestAtom  int32 // of its network
	unused      int32
}

type tile struct {
	firstAtom            int32
	atoms                int32
	firstSpareAtom       int32 // −1 if it fits shared memory
	firstSpareConstraint int32
}

type tileAtom struct {
	index int32 // among the networks' atoms
	isOwn int32 // else it is in the halo
}

type tileConstraint struct {
	first, second int32 // among the tile's atoms
	lengthSquared float32
}

//layout:align 16
type workingAtom struct {
	shift    float4 // what is being solved for, and the inverse mass
	velocity float3
	move     float3
	unused   [2]int32
}

type workingConstraint struct {
	first, second int32
	lengthSquared float32
	bond          float3 // before the step
	movesApart    float3
}

type site struct {
	atom       int32
	parents    [3]int32
	isBisector int32
	a, b, c    float32
}

type looseSite struct {
	atom, kind, parentCount int32
	first                   int32 // of its parents, and of its weights
}

type centreSetup struct {
	groupCount, runCount int32
	stopsRotation        int32
	members              device.Array[int32] // the atoms of one group after another
	runs                 device.Array[centreRun]
	groupStart           device.Array[int32]       // each group's first run, and then their end
	sums                 device.Array[centreSums]  // by run
	motions              device.Array[rigidMotion] // by group
}

// centreRun is a range of the members, all of one group.
type centreRun struct {
	first, end, group int32
}

type centreSums struct {
	massAMU                           float64
	moment, momentum, angularMomentum double3
	secondMoment                      [3]double3 // Σ m·r⊗r
}

// rigidMotion is mdmath.RigidMotion.
type rigidMotion struct {
	centreNM, velocity, spinPerPS double3
}

type bathSetup struct {
	seed            uint64
	groups          int32
	isLangevin      int32
	thermostatSteps int32 // between rows of thermostatRows
	barostatSteps   int32
	groupMassAMU    [maxGroups]float64
	thermostatRows  device.Array[thermostatRow]
	couplings       device.Array[coupling]
	volumeMoves     device.Array[volumeMove]

	cutoffNM               float64
	maxBoxChange           float64
	barPerEnergyDensity    float64
	energyVolume           float64 // what depends on no position, times the volume
	virialVolume           float64
	mobileConstraintGroups float64
}

// thermostatRow holds one group's mdmath.Rescaling, or its Langevin factors.
type thermostatRow struct {
	keep, cross, add           float64
	minFactor, maxFactor       float64
	gain, targetKinetic        float64
	degrees, intervalPS, count float64
	method                     int32
	friction                   float32 // 1 − decay
	noise                      float32
}

// coupling is mdmath.Coupling.
type coupling struct {
	method, normalAxis           int32
	sets                         [3]int32
	ratePerBar, targetBar, noise [3]float64
	tensionBarNM, keep           [3]float64
	intervalPS                   float64
}

// volumeMove is mdmath.VolumeMove.
type volumeMove struct {
	kind, normalAxis                       int32
	shares                                 [3]float64
	size, kt, pressure, tension, allowance float64
}

// moveTuning is md.VolumeMoves.
type moveTuning struct {
	maxLogChange    float64
	tried, accepted int32
}

// control is the state that kernels keep between steps.
type control struct {
	box      box
	clusters int32

	coupledStep  int64 // so that a step taken again after a full list is not coupled twice
	couplingWork float64
	comVelocity  float3
	groupScales  [maxGroups]float32

	boxScale     double3
	tunings      [3]moveTuning
	boxBefore    box
	energyBefore float64
	moveRefused  int32

	strainRatesPerPS    [3]float64
	limitedVelocities   int64
	wholeStepKinetic    float64
	thermostatVariables [maxGroups * maxChainLength]float64
}

// box holds the cell's edges a, b and c as rows, with what follows from them.
type box struct {
	edges      [3]double3
	toFixed    [3]double3 // dot products give box fractions in units of 2⁻³²
	toNM       [3]float3  // the edges, over 2³²
	reciprocal [3]float3
	widthsNM   float3
	volumeNM3  float64
}

// batch is reset whenever the host queues steps.
type batch struct {
	firstStep           int64
	firstThermostatStep int64 // of the first rows
	firstBarostatStep   int64
	halt                uint64 // the least of step, reason and atom, packed in that order; all ones for none
	samples             int32
	longestList         int32
	hasWideForces       int32
	isExact             int32 // see md_forces.cuh
}

// sum is an integer total, so the order of its additions cannot matter.
type sum struct {
	fine, coarse int64
}

type sample struct {
	step              int64
	sums              [sumMotion]float64
	details           [detailCount]float64
	couplingWork      float64
	edges             [3]double3
	strainRatesPerPS  [3]float64
	limitedVelocities int64
	wholeStepKinetic  float64
	groupScales       [maxGroups]float32
	isBare            int32
}

// The values of md.Component that the card reads.
const (
	componentCoulomb   = 2
	componentLJ        = 3
	componentBonded    = 4
	componentRestraint = 5
	componentCount     = 6
)

// Places in the sums of a free-energy job. The first two are dH/dλ of the pairs.
const (
	lambdaSumCoulomb = iota
	lambdaSumLJ
	lambdaSumMesh    // its energy in state B less that in A
	lambdaSumForeign // the pairs' part, for each state
)

// The charges with which the perturbed atoms pass through the mesh. See md_alchemy_mesh.cu.
const (
	passNone = iota
	passBlended
	passRemainder
	passChange
	passCount
)

type lambdas struct {
	values [componentCount]float32
}

// softCore is md.SoftCore, with the Coulomb term of a pair inside the cutoff.
type softCore struct {
	isGapsys, isSquared         int32
	ljStrength, coulombStrength float32
	sigma6, leastSigma6         float32
	krf, coulombShift           float32
	reachSquared                float32 // of the soft distance
	cutoffNM                    float32
	perCoulombConstant          float32
}

type perturbedAtom struct {
	atom    int32
	charges [2]float32
	ljTypes [2]int32
}

type perturbedPair struct {
	lj         [2]float2  // 6·C6 and 12·C12
	charges    [2]float32 // k·qq
	atoms      [2]int32
	isInternal int32
	unused     int32
}

// perturbedConstant is alchemy.Constant.
type perturbedConstant struct {
	energy, energyVolume, virialVolume [2]float64
	sum, component                     int32
}

type watchedAtom struct {
	position             double3
	force, before, after float3
	unused               int32
}

// alchemySetup is md.Alchemy.
type alchemySetup struct {
	now, start                   lambdas
	startOfGrowth, growthPerStep float64
	constants                    [2]perturbedConstant
	core                         softCore
	hasMesh                      int32

	stateCount, atomCount, pairCount, termCount, watchedCount int32

	states   device.Array[lambdas]
	atoms    device.Array[perturbedAtom]
	placeOf  device.Array[int32] // of each atom among the perturbed, or −1
	pairs    device.Array[perturbedPair]
	termEnds [2]device.Array[bondedTerm]
	watched  device.Array[int32]
	sums     device.Array[sum]
	// These have a row for each sample.
	totals  device.Array[float64]
	records device.Array[watchedAtom]
}
