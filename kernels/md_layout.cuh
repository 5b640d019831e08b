// Generated from gpu/mdgpu/layout.go. Do not edit.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Go knows nothing of alignas, so its arrays would be shorter.
#define NO_TAIL_PADDING(T, last) static_assert(offsetof(T, last) + sizeof(T::last) == sizeof(T))

// The kind of bondedTerm of each row of md.Forms.
constexpr int kKindHarmonicBond = 1;
constexpr int kKindGromosBond = 2;
constexpr int kKindUreyBradley = 3;
constexpr int kKindHarmonicAngle = 4;
constexpr int kKindGromosAngle = 5;
constexpr int kKindPeriodicTorsion = 6;
constexpr int kKindHarmonicImproper = 7;
constexpr int kKindCmap = 8;
constexpr int kKindPair14 = 9;
constexpr int kKindMorseBond = 10;
constexpr int kKindCubicBond = 11;
constexpr int kKindFeneBond = 12;
constexpr int kKindRestrictedAngle = 13;
constexpr int kKindQuarticAngle = 14;
constexpr int kKindLinearAngle = 15;
constexpr int kKindBondBond = 16;
constexpr int kKindBondAngle = 17;
constexpr int kKindRestrictedTorsion = 18;
constexpr int kKindDistanceWell = 19;
constexpr int kKindAngleWell = 20;
constexpr int kKindDihedralWell = 21;
constexpr int kKindLineAngle = 22;
constexpr int kKindTilt = 23;

// Shapes of the launches and their items.
constexpr int kClusterAtoms = 8;  // neighbours in space that share one pair list
constexpr int kPairThreads = 128;  // a warp a cluster
constexpr int kFewLJAtoms = 4;  // most clusters of water have no more with a Lennard-Jones term
constexpr int kSharedListWarps = 2;  // for each of the last clusters
constexpr int kSortThreads = 128;  // a block a column
constexpr int kAtomThreads = 128;
constexpr int kFewColumns = 256;  // that one kernel can both count through and fill
constexpr int kFewLevels = 40;  // of cells in such a column
constexpr int kUpdateThreads = 128;
constexpr int kUnitLanes = 4;  // threads, and at most as many atoms, of a unit
constexpr int kNetworkThreads = 256;
constexpr int kTileCapacity = 384;  // atoms, and as many constraints, in shared memory
constexpr int kBondedBatch = 256;  // terms, and at most as many atoms, that one block takes
constexpr int kSpreadThreads = 128;  // a block for each 32 slots
constexpr int kGatherLanes = 4;  // threads an atom
constexpr int kGatherResidents = 9;  // blocks on a multiprocessor
constexpr int kSolveThreads = 256;
constexpr int kFftThreads = 384;  // a block a plane, or a group of lines, of a small mesh
constexpr int kConvolveResidents = 2;  // blocks of fftThreads on a multiprocessor
constexpr int kFftLines = 32;  // in a group, at most
constexpr int kFftSmallRadix = 8;
constexpr int kFftMaxRadix = 12;
constexpr int kFftPlaneRadix = 16;  // the largest for the planes of a large mesh
constexpr int kSweepThreads = 256;  // a block a tile, or a group of lines, of a large mesh
constexpr int kFftSharedPoints = 6144;  // the 48 KB of shared memory that every card has
constexpr int kFftFusedPasses = 24;
constexpr int kFftRealTwiddles = 64;
constexpr int kFftFusedPoints = 5918;  // what fftTables leaves of it
constexpr int kMotionRun = 256;  // atoms whose momentum one warp sums
constexpr int kMaxGroups = 16;
constexpr int kMaxChainLength = 20;
constexpr int kEwaldDegree = 4;
constexpr int kSlotBits = 24;  // of a list entry; the others mark exclusions
constexpr int kHarmonicsPerTerm = 3;
constexpr int kSumReplicas = 16;  // copies of the sums, so that warps seldom add to one address
constexpr int kHaltStepShift = 36;
constexpr int kHaltReasonShift = 32;

// Places in the sums. The energy terms come first, in the order of md.Term.
constexpr int kSumBond = 0;
constexpr int kSumAngle = 1;
constexpr int kSumUreyBradley = 2;
constexpr int kSumTorsion = 3;
constexpr int kSumImproper = 4;
constexpr int kSumCMAP = 5;
constexpr int kSumLJ14 = 6;
constexpr int kSumCoulomb14 = 7;
constexpr int kSumLJ = 8;
constexpr int kSumCoulomb = 9;
constexpr int kSumDispersion = 10;
constexpr int kSumRestraint = 11;
constexpr int kSumBorn = 12;
constexpr int kSumKinetic = 13;  // before plus after the step
constexpr int kSumMeshCoulomb = 14;  // which sumCoulomb has too
constexpr int kSumMeshLJ = 15;  // which sumLJ has too
constexpr int kSumVirial = 16;

constexpr int kSumConstraintGroupKinetic = 19;  // Σ M·V² along each axis
constexpr int kSumShear = 22;  // xy, xz and yz of the virial and of Σ M·V⊗V together
constexpr int kSumMotion = 25;  // each group's momentum and kinetic energy
constexpr int kSumDetails = 89;
constexpr int kSumCount = 112;

// The sums of md.Motion, from sumDetails on.
constexpr int kDetailNormal = 0;
constexpr int kDetailShear = 3;
constexpr int kDetailStretch = 6;
constexpr int kDetailGroupKinetic = 7;
constexpr int kDetailCount = 23;
constexpr int kStretchScale = 1000000;  // lifts a strain above the quantum of a sum

// What a step does beyond forces and motion.
constexpr int kStepList = 1;
constexpr int kStepVolumeMove = 2;
constexpr int kStepRemoveCOMMotion = 4;  // of the whole system, within the update
constexpr int kStepRescale = 8;
constexpr int kStepSample = 16;
constexpr int kStepBarostat = 32;
constexpr int kStepStopCentres = 64;  // one by one, before the update
constexpr int kStepWholeStep = 128;  // finds the velocities at the positions' own time, and rescales by those
constexpr int kStepRecordBox = 256;
constexpr int kStepSlowForce = 512;  // with multiple time steps, a step has this or the next
constexpr int kStepNoSlowForce = 1024;
constexpr int kStepLambdas = 2048;  // measures how the energy depends on λ
constexpr int kStepYoungList = 4096;  // in the first half of its life

// Why the engine stopped moving atoms. The first four are known before the step's update starts.
constexpr int kHaltListFull = 0;
constexpr int kHaltTooManyExclusions = 1;
constexpr int kHaltRunawayBox = 2;
constexpr int kHaltPulledTooFar = 3;
constexpr int kHaltForceOverflow = 4;
constexpr int kHaltRunawayAtom = 5;
constexpr int kHaltConstraintFailed = 6;

// The values of md.Thermostat that keep variables.
constexpr int kThermostatNone = 0;
constexpr int kThermostatNoseHoover = 4;
constexpr int kThermostatNoseHooverChain = 5;
constexpr int kThermostatMeanRescale = 6;

// The values of md.Barostat that have inertia.
constexpr int kBarostatParrinelloRahman = 4;
constexpr int kBarostatLangevinPiston = 5;

// The values of md.LJModifier.
constexpr int kLjTruncated = 0;
constexpr int kLjPotentialShift = 1;
constexpr int kLjForceSwitch = 2;
constexpr int kLjPotentialSwitch = 3;
constexpr int kLjCharmmSwitch = 4;
constexpr int kLjCharmmForceSwitch = 5;

// The values of md.CoulombFade.
constexpr int kNoFade = 0;
constexpr int kShiftFade = 1;
constexpr int kSwitchFade = 2;

// A warp lists up to surfaceNeighbours spheres that overlap its own. One in a protein has under 100.
constexpr int kSurfaceNeighbours = 160;

// The choices of md.Geometry.
constexpr int kGeometryDistance = 0;
constexpr int kGeometryProjection = 1;
constexpr int kGeometryProjectionOnArm = 2;
constexpr int kGeometryAngle = 3;
constexpr int kGeometryAxisAngle = 4;
constexpr int kGeometryDihedral = 5;
constexpr int kGeometryNoeDistance = 6;
constexpr int kGeometryDeviation = 7;

// A block of biasThreads takes one bias, or one run of as many atoms.
constexpr int kBiasThreads = 256;

// The rules of md.SiteKind.
constexpr int kSiteLinear = 0;
constexpr int kSiteBisector = 1;
constexpr int kSiteMean = 2;
constexpr int kSiteDirected = 3;
constexpr int kSiteFramed = 4;
constexpr int kSiteNormal = 5;
constexpr int kSiteFramedBetween = 6;
constexpr int kSiteBisected = 7;

// The kinds of bondedTerm that are no form, with what their parameters hold. A form's kind is its number plus 1.
constexpr int kKindNone = 0;
constexpr int kKindFadedPair14 = 252;  // as a 1-4 pair
constexpr int kKindFlatRestraint = 253;  // index into the restraints
constexpr int kKindFarExclusion = 254;  // k·qq
constexpr int kKindRestraint = 255;  // index into the restraints

// The bits of bondedTerm.extra above these say which sum takes its energy.
constexpr int kSumShift = 12;

// The stages of a convolution.
constexpr int kStagePlanesOut = 0;
constexpr int kStageLines = 1;
constexpr int kStagePlanesBack = 2;
constexpr int kStageCount = 3;

// The passes that have no radix.
constexpr int kFftInfluence = 0;
constexpr int kFftReal = 1;

// The sets of points that kernels/md_nearby.cuh can pass over.
constexpr int kPointsAtoms = 0;
constexpr int kPointsSpheres = 1;
constexpr int kPointsShields = 2;
constexpr int kPointSets = 3;

// The values of md.Component that the card reads.
constexpr int kComponentCoulomb = 2;
constexpr int kComponentLJ = 3;
constexpr int kComponentBonded = 4;
constexpr int kComponentRestraint = 5;
constexpr int kComponentCount = 6;

// Places in the sums of a free-energy job. The first two are dH/dλ of the pairs.
constexpr int kLambdaSumCoulomb = 0;
constexpr int kLambdaSumLJ = 1;
constexpr int kLambdaSumMesh = 2;  // its energy in state B less that in A
constexpr int kLambdaSumForeign = 3;  // the pairs' part, for each state

// The charges with which the perturbed atoms pass through the mesh. See md_alchemy_mesh.cu.
constexpr int kPassNone = 0;
constexpr int kPassBlended = 1;
constexpr int kPassRemainder = 2;
constexpr int kPassChange = 3;
constexpr int kPassCount = 4;

// box holds the cell's edges a, b and c as rows, with what follows from them.
struct Box {
  double3 edges[3];
  double3 to_fixed[3];  // dot products give box fractions in units of 2⁻³²
  float3 to_nm[3];  // the edges, over 2³²
  float3 reciprocal[3];
  float3 widths_nm;
  double volume_nm3;
};

// moveTuning is md.VolumeMoves.
struct MoveTuning {
  double max_log_change;
  int32_t tried;
  int32_t accepted;
};

// control is the state that kernels keep between steps.
struct Control {
  Box box;
  int32_t clusters;
  int64_t coupled_step;  // so that a step taken again after a full list is not coupled twice
  double coupling_work;
  float3 com_velocity;
  float group_scales[kMaxGroups];
  double3 box_scale;
  MoveTuning tunings[3];
  Box box_before;
  double energy_before;
  int32_t move_refused;
  double strain_rates_per_ps[3];
  int64_t limited_velocities;
  double whole_step_kinetic;
  double thermostat_variables[kMaxGroups * kMaxChainLength];
};

// batch is reset whenever the host queues steps.
struct Batch {
  int64_t first_step;
  int64_t first_thermostat_step;  // of the first rows
  int64_t first_barostat_step;
  uint64_t halt;  // the least of step, reason and atom, packed in that order; all ones for none
  int32_t samples;
  int32_t longest_list;
  int32_t has_wide_forces;
  int32_t is_exact;  // see md_forces.cuh
};

// sum is an integer total, so the order of its additions cannot matter.
struct Sum {
  int64_t fine;
  int64_t coarse;
};

struct Sample {
  int64_t step;
  double sums[kSumMotion];
  double details[kDetailCount];
  double coupling_work;
  double3 edges[3];
  double strain_rates_per_ps[3];
  int64_t limited_velocities;
  double whole_step_kinetic;
  float group_scales[kMaxGroups];
  int32_t is_bare;
};

struct alignas(8) AtomTraits {
  float charge;
  uint16_t lj_type;
  uint8_t temperature_group;
  uint8_t has_lj;
};
NO_TAIL_PADDING(AtomTraits, has_lj);

// atomSetup holds the arrays that keep the job's order of atoms.
struct AtomSetup {
  int32_t plain_turn_limit;  // the most Lennard-Jones atoms of a cluster that takes plain turns
  int32_t count;
  double3* positions;
  float4* velocities;  // w is 1/mass, or zero for an atom that integration leaves alone
  AtomTraits* traits;
  int32_t* slot_of;
  int32_t* exclusion_start;
  int32_t* exclusions;  // each atom's partners, in rising order
  double3* scratch;  // forces for the host, positions to restore, or whole-step velocities
};

// slotSetup holds the arrays that are sorted in space. Each column is padded to whole clusters.
struct SlotSetup {
  int32_t count;  // with those to spare at the end, which have no charge and no list
  uint4* particles;  // box fractions in units of 2⁻³², and the charge's bits
  uint16_t* lj_types;
  int32_t* atom_of;  // −1 for padding
  uint64_t* forces_xy;  // see md_forces.cuh
  int32_t* forces_z;
  int64_t* wide_forces;
};

struct alignas(16) Cluster {
  uint3 centre;
  uint8_t atoms;
  uint8_t lj_atoms;  // these come first
  uint8_t is_wide;  // so large for its box that each pair needs its own nearest image
  float3 half_nm;
  float radius_nm;
};
NO_TAIL_PADDING(Cluster, radius_nm);

struct ListLength {
  int32_t plain;  // the first entries, which are neither excluded nor the cluster's own
  int32_t young;  // those that are needed in the first half of the list's life
  int32_t all;
};

struct ListSetup {
  int32_t cells[3];  // columns along a and b, and cells up each column
  float cutoff_nm;  // of the list: that of the pairs plus a buffer
  float young_cutoff_nm;  // with the buffer for half its life
  int32_t capacity;  // entries of one cluster's list
  int32_t tries_images;  // whether the cutoff may pass half the least width
  int32_t whole_clusters;  // the first, which have a warp each
  int32_t parts;  // of all the lists, each for one warp
  int32_t column_pitch;  // between the columns' counts
  int32_t* cell_counts;
  int32_t* column_counts;
  int32_t* cell_starts;  // for each column, its cells' first slots and then its end
  int2* places;  // each atom's cell, and its order of arrival there
  uint64_t* keys;
  Cluster* clusters;
  ListLength* lengths;
  uint32_t* entries;
};

// ewaldFit is what the Ewald term takes off 1/r³: constant + numerator(r²)/denominator(r²).
struct EwaldFit {
  float constant;
  float numerator[kEwaldDegree - 1];  // without its leading 1
  float denominator[kEwaldDegree + 1];
};

// powerShape has a and b divided by the power where the force needs it, to suit 6·C6 and 12·C12.
struct PowerShape {
  float shift;
  float a;
  float b;
};

// ljShape is mdmath.LJShape.
struct LjShape {
  int32_t modifier;
  float cutoff_squared;
  float switch_nm;
  float switch_squared;
  float switch_scale;
  PowerShape dispersion;
  PowerShape repulsion;
};

struct PairSetup {
  float coulomb_constant;
  float cutoff_squared;
  EwaldFit mesh_share;
  float beta_per_nm;
  float coulomb_shift;
  float krf;
  float crf;
  int32_t lj_types;
  float2* lj_table;  // 6·C6 and 12·C12
  float4* switch_table;  // under a force switch: those, and the a and b of its force t²·(a + b·t)
  LjShape lj;
  LjShape lj14;
};

struct alignas(8) FourierMode {
  float frequency;
  float modulus;
};
NO_TAIL_PADDING(FourierMode, modulus);

struct FftDivisor {
  int32_t value;
  uint32_t inverse;  // ⌊(2³² − 1)/value⌋
};

// fftPass is one pass over some lines in shared memory. Each line has runs of radix·gap elements.
struct alignas(16) FftPass {
  uint8_t radix;
  uint8_t is_back;
  uint8_t is_along_line;
  uint8_t joins_influence;  // it is the last on the way out, and may be taken with the next two
  int32_t items;  // for the threads to share
  // across counts what neighbouring lanes take: the lines, unless a line's elements lie together in global memory.
  FftDivisor across;
  FftDivisor gap;
  int32_t first_root;  // each place j in a gap has exp(−2πi·j·k/(radix·gap)), for k from 1
  int16_t line_stride;
  int16_t stride;
};
NO_TAIL_PADDING(FftPass, stride);

// realTwiddle holds the places of frequencies k and h − k in a row, and −i·exp(−πik/h).
struct alignas(16) RealTwiddle {
  int32_t own;
  int32_t opposite;
  float real;
  float imaginary;
};
NO_TAIL_PADDING(RealTwiddle, imaginary);

// fftTables are what a block copies to shared memory at one go.
struct FftTables {
  FftPass passes[kFftFusedPasses];
  RealTwiddle real_twiddles[kFftRealTwiddles];
};

// fftSweep is one launch over the planes of a large mesh, each way.
struct FftSweep {
  FftPass* passes;  // of the way out
  int32_t pass_count;
  int32_t tiles;
  int32_t tile_rows;
  int32_t pitch;  // of a tile's rows in shared memory
  FftDivisor tile_columns;
  FftDivisor tiles_across;
};

struct MeshSetup {
  int32_t points[3];
  uint3 origin;
  float quanta_per_e;  // charges on the mesh are whole numbers of quanta
  float damping_nm2;  // π²/β²
  FourierMode* modes[3];  // in the order in which the spectrum lies
  float* charges;
  float2* spectrum;
  float* potential;
  int32_t potential_depth;  // from one of its rows to the next
  // Our own transforms, where there are any.
  FftTables* tables;
  int32_t stage_starts[kStageCount + 1];  // among the passes
  float2* roots;  // of all the passes
  int32_t root_count;
  int32_t line_root_count;  // the first of them are those along x
  int32_t group_lines;  // along x, that one block takes
  int32_t line_groups;
  uint32_t* queue_counts;
  // The planes of a large mesh.
  FftSweep sweeps[2];
  int32_t sweep_count;
  RealTwiddle* real_twiddles;
};

// bornSphere is mdmath.BornSphere.
struct alignas(16) BornSphere {
  float radius_nm;
  float core_nm;
  float scaled_nm;
  int32_t neck_row;
};
NO_TAIL_PADDING(BornSphere, neck_row);

struct BornSetup {
  float screening_reach_nm;  // beyond which no sphere screens another
  int32_t is_rescaled;
  float neck_scale;
  float neck_reach_nm;
  float max_radius_nm;
  // mdmath.RadiusBound
  float least_inverse;
  float buried_radius_nm;
  float per_solute_dielectric;
  float per_solvent_dielectric;
  float kappa_per_nm;
  int32_t neck_rows;
  // The peak's distance and height, by the screened atom's row and then the other's.
  float2* necks;
  BornSphere* spheres;
  float3* rescalings;  // α, β and γ
  float* radii_nm;
  // Each radius's derivative by the atom's sum after the first pass, and the energy's after the second.
  float* by_integral;
};

struct alignas(16) BondedTerm {
  uint8_t atoms[5];  // within the batch
  uint8_t kind;
  uint16_t extra;  // a torsion has 4 bits for the n of each harmonic
  float parameters[2 * kHarmonicsPerTerm];
};
NO_TAIL_PADDING(BondedTerm, parameters);

struct Restraint {
  // The reference is offsetNM plus anchorPerNM times the box's length, along each axis.
  double3 offset_nm;
  double3 anchor_per_nm;
  float3 stiffness;
  float radius_nm;
};

struct BondedSetup {
  int32_t batches;
  BondedTerm* terms;
  int32_t* atoms;  // each batch's atoms, padded with −1
  float4* patches;  // four rows for each cell of a CMAP
  Restraint* restraints;
  // After the batches of the common forms come those of the rare ones, and last those of the imaged interactions.
  int32_t first_imaged_batch;
  int32_t all_batches;
};

// unit is a constraint group of a few atoms. Its constraints join the first atom to each of the others, but
// the last constraint of a triangle joins the second and third.
struct alignas(16) Unit {
  int32_t atoms[kUnitLanes];  // −1 for none
  float lengths_squared[3];  // zero for no constraint
  int32_t is_triangle;
};
NO_TAIL_PADDING(Unit, is_triangle);

struct Site {
  int32_t atom;
  int32_t parents[3];
  int32_t is_bisector;
  float a;
  float b;
  float c;
};

struct LooseSite {
  int32_t atom;
  int32_t kind;
  int32_t parent_count;
  int32_t first;  // of its parents, and of its weights
};

struct HeldPair {
  int32_t atoms[2];
  double length_nm;
};

struct MotionSetup {
  float time_step_ps;
  float max_force;
  float max_move_nm;
  int32_t unit_count;
  Unit* units;
  int32_t site_count;
  float velocity_limit;  // infinite for none
  Site* sites;  // of water
  LooseSite* loose_sites;  // each after its parents
  int32_t* site_parents;
  float* site_weights;
  // constraints are listed only for a job whose samples have their stretch.
  HeldPair* constraints;
  int64_t constraint_count;
};

// networkAtom carries an atom from the kick to its tiles.
struct NetworkAtom {
  double3 position;
  float3 velocity;
  float3 change;  // by friction and noise
  float inverse_mass;
  int32_t atom;
  int32_t lowest_atom;  // of its network
  int32_t unused;
};

struct Tile {
  int32_t first_atom;
  int32_t atoms;
  int32_t first_spare_atom;  // −1 if it fits shared memory
  int32_t first_spare_constraint;
};

struct TileAtom {
  int32_t index;  // among the networks' atoms
  int32_t is_own;  // else it is in the halo
};

struct TileConstraint {
  // among the tile's atoms
  int32_t first;
  int32_t second;
  float length_squared;
};

struct alignas(16) WorkingAtom {
  float4 shift;  // what is being solved for, and the inverse mass
  float3 velocity;
  float3 move;
  int32_t unused[2];
};
NO_TAIL_PADDING(WorkingAtom, unused);

struct WorkingConstraint {
  int32_t first;
  int32_t second;
  float length_squared;
  float3 bond;  // before the step
  float3 moves_apart;
};

// networkSetup holds the constraint groups that are no unit, and the tiles that they are solved in.
struct NetworkSetup {
  int32_t count;
  int32_t atom_count;
  int32_t tile_count;
  int32_t colours;
  int32_t* starts;  // of each network among the atoms
  NetworkAtom* atoms;
  Tile* tiles;
  TileAtom* tile_atoms;
  TileConstraint* constraints;
  int32_t* colour_starts;  // for each tile and colour, its first constraint
  // These are the working space of the tiles that are too large for shared memory.
  WorkingAtom* spare_atoms;
  WorkingConstraint* spare_constraints;
};

// thermostatRow holds one group's mdmath.Rescaling, or its Langevin factors.
struct ThermostatRow {
  double keep;
  double cross;
  double add;
  double min_factor;
  double max_factor;
  double gain;
  double target_kinetic;
  double degrees;
  double interval_ps;
  double count;
  int32_t method;
  float friction;  // 1 − decay
  float noise;
};

// coupling is mdmath.Coupling.
struct Coupling {
  int32_t method;
  int32_t normal_axis;
  int32_t sets[3];
  double rate_per_bar[3];
  double target_bar[3];
  double noise[3];
  double tension_bar_nm[3];
  double keep[3];
  double interval_ps;
};

// volumeMove is mdmath.VolumeMove.
struct VolumeMove {
  int32_t kind;
  int32_t normal_axis;
  double shares[3];
  double size;
  double kt;
  double pressure;
  double tension;
  double allowance;
};

struct BathSetup {
  uint64_t seed;
  int32_t groups;
  int32_t is_langevin;
  int32_t thermostat_steps;  // between rows of thermostatRows
  int32_t barostat_steps;
  double group_mass_amu[kMaxGroups];
  ThermostatRow* thermostat_rows;
  Coupling* couplings;
  VolumeMove* volume_moves;
  double cutoff_nm;
  double max_box_change;
  double bar_per_energy_density;
  double energy_volume;  // what depends on no position, times the volume
  double virial_volume;
  double mobile_constraint_groups;
};

// centreRun is a range of the members, all of one group.
struct CentreRun {
  int32_t first;
  int32_t end;
  int32_t group;
};

struct CentreSums {
  double mass_amu;
  double3 moment;
  double3 momentum;
  double3 angular_momentum;
  double3 second_moment[3];  // Σ m·r⊗r
};

// rigidMotion is mdmath.RigidMotion.
struct RigidMotion {
  double3 centre_nm;
  double3 velocity;
  double3 spin_per_ps;
};

struct CentreSetup {
  int32_t group_count;
  int32_t run_count;
  int32_t stops_rotation;
  int32_t* members;  // the atoms of one group after another
  CentreRun* runs;
  int32_t* group_start;  // each group's first run, and then their end
  CentreSums* sums;  // by run
  RigidMotion* motions;  // by group
};

// nyquistSetup is mdmath.NyquistWaves.
struct NyquistSetup {
  float frequencies[3];
  int32_t half_axis;
  float lopsided[3];
};

// memberSetup lists the atoms of each constraint group, sites too. Only multiple time steps need it.
struct MemberSetup {
  int32_t groups;
  int32_t* starts;
  int32_t* atoms;
  int32_t* is_anchored;
};

struct BiasCentre {
  // a fixed point is the first, plus the second times the box's lengths
  double3 point_nm;
  double3 anchor_per_nm;
  // of its atoms
  int32_t first;
  int32_t count;
  int32_t gatherings;
  int32_t origin;
  // none for a small one
  int32_t first_run;
  int32_t runs;
};

// biasSchedule is md.Schedule.
struct BiasSchedule {
  int64_t first_step;
  int64_t end_step;
  int64_t from_step;
  int64_t to_step;
  int64_t stair_steps;
  float target[6];
  float stiffness_power;
};

// bias is md.Bias.
struct Bias {
  BiasCentre centres[6];
  BiasSchedule schedule;
  double rate_per_step;
  int32_t geometry;
  int32_t arms;
  int32_t is_imaged;
  int32_t images_at_well;
  int32_t first_reference;  // or −1 for none
  float3 mask;
  float3 axis;
  float arm_per_box;  // zero for no bound
  float3 bounded_mask;
  float well[6];
  float slope;
};

struct BiasWeight {
  int64_t step;
  double weight;
};

struct BiasRun {
  int32_t bias;
  int32_t centre;
};

struct BiasSetup {
  int32_t count;
  int32_t named_count;
  int32_t run_count;
  int32_t weight_count;
  Bias* biases;
  int32_t* atoms;
  double* shares_up_to;  // the sum of the shares in an atom's centre, with its own
  float* values;  // those of the named biases, for each sample
  float3* references;  // about their centres
  BiasWeight* weights;
  BiasRun* runs;
  float3* run_sums;  // for each pass, of each run
  float3* centre_forces;  // by a centre's first run
};

// electricField is md.ElectricField, in steps since the run's start.
struct ElectricField {
  double strength;
  double turns_per_step;
  double peak_step;
  double per_width_steps;
};

// rarePairSetup holds the terms that md.Job.HasRarePairs stands for.
struct RarePairSetup {
  float2* table;  // C4, and the C6 of Lennard-Jones PME
  int32_t fade;
  // as in mdmath.Fade
  float switch_nm;
  float fade_scale;
  int32_t has_mesh;  // for the Coulomb term
};

struct MeshPass {
  float strength;  // the influence function's scale times the volume, for those weights
  int32_t measures;
};

// ljMeshSetup is mdmath.LJMesh.
struct LjMeshSetup {
  float beta_squared;
  float shift;
  float damping_nm2;
  float* weights;  // by pass and then by type, scaled to the size of charges
  MeshPass* passes;
  MeshPass* current;
};

// surfaceSphere is md.SurfaceAtom.
struct SurfaceSphere {
  int32_t atom;
  float radius_nm;
  float p1;
  float p2;
  float p3;
  float p4;
};

// shield is md.ShieldingAtom.
struct alignas(16) Shield {
  int32_t atom;
  float radius_nm;
  float width_nm;
  float strength_nm;
};
NO_TAIL_PADDING(Shield, strength_nm);

struct SurfaceSetup {
  float largest_radius_nm;
  int32_t skips_lone_atoms;
  float tension;
  SurfaceSphere* spheres;
  Shield* shields;
};

struct GroupBounds {
  uint3 anchor;  // the fractions of the group's first point
  // of a box around the group, from there
  float3 middle_nm;
  float3 half_nm;
};

struct PointGroups {
  int32_t points;
  int32_t* atoms;  // of each point
  GroupBounds* bounds;  // for each 32 points, or none if all are to be met
};

// slabSetup holds mdmath.Walls, and the slab correction.
struct SlabSetup {
  double cell_stretch;
  double net_charge_e;
  int32_t has_walls;
  float power;
  float linear_nm;
  float2* terms;  // attraction and repulsion, by type and then by wall
  double* dipoles;  // for each run of atoms
};

struct Lambdas {
  float values[kComponentCount];
};

// perturbedConstant is alchemy.Constant.
struct PerturbedConstant {
  double energy[2];
  double energy_volume[2];
  double virial_volume[2];
  int32_t sum;
  int32_t component;
};

// softCore is md.SoftCore, with the Coulomb term of a pair inside the cutoff.
struct SoftCore {
  int32_t is_gapsys;
  int32_t is_squared;
  float lj_strength;
  float coulomb_strength;
  float sigma6;
  float least_sigma6;
  float krf;
  float coulomb_shift;
  float reach_squared;  // of the soft distance
  float cutoff_nm;
  float per_coulomb_constant;
};

struct PerturbedAtom {
  int32_t atom;
  float charges[2];
  int32_t lj_types[2];
};

struct PerturbedPair {
  float2 lj[2];  // 6·C6 and 12·C12
  float charges[2];  // k·qq
  int32_t atoms[2];
  int32_t is_internal;
  int32_t unused;
};

struct WatchedAtom {
  double3 position;
  float3 force;
  float3 before;
  float3 after;
  int32_t unused;
};

// alchemySetup is md.Alchemy.
struct AlchemySetup {
  Lambdas now;
  Lambdas start;
  double start_of_growth;
  double growth_per_step;
  PerturbedConstant constants[2];
  SoftCore core;
  int32_t has_mesh;
  int32_t state_count;
  int32_t atom_count;
  int32_t pair_count;
  int32_t term_count;
  int32_t watched_count;
  Lambdas* states;
  PerturbedAtom* atoms;
  int32_t* place_of;  // of each atom among the perturbed, or −1
  PerturbedPair* pairs;
  BondedTerm* term_ends[2];
  int32_t* watched;
  Sum* sums;
  // These have a row for each sample.
  double* totals;
  WatchedAtom* records;
};

// setup is fixed for a job and lies in constant memory.
struct Setup {
  Control* control;
  Batch* batch;
  Sum* sums;
  Sample* samples;
  AtomSetup atoms;
  SlotSetup slots;
  ListSetup list;
  PairSetup pairs;
  MeshSetup mesh;
  BornSetup born;
  BondedSetup bonded;
  MotionSetup motion;
  NetworkSetup networks;
  BathSetup baths;
  CentreSetup centres;
  NyquistSetup nyquist;
  int32_t is_periodic;
  int32_t samples_shear;
  int32_t several_images;
  int32_t variables_per_group;
  MemberSetup members;
  BiasSetup biases;
  ElectricField* fields;  // along each axis
  RarePairSetup rare_pairs;
  LjMeshSetup lj_mesh;
  SurfaceSetup surface;
  PointGroups point_groups[kPointSets];  // with no box
  SlabSetup slab;
  AlchemySetup* alchemy;  // apart, since the seats fill constant memory
};
