// Every term that names its atoms. The host packs neighbouring terms into batches; a block loads a batch's
// atoms once, takes the terms a thread each, sums in shared memory, and makes one global addition an atom.
#pragma once
#include "md_forces.cuh"
#include "md_forms.cuh"
#include "md_rare_pairs.cuh"

namespace bonded {

// Positions wrap every 64 nm, so their differences are exact wherever the molecule has moved to.
constexpr float kFixedPerNM = 1 << 26;

// A CMAP term pushes twice this many, in two turns.
constexpr int kMaxPushes = 4;

struct Batch {
  uint3 positions[kBondedBatch];
  int3 forces[kBondedBatch];
};

struct Torsion {
  float cosine;  // times some positive number
  float sine;  // times the same
  float3 gradients[4];  // of the angle
};

// Only the kernel of the rare forms takes images.
template <bool kRare>
struct Term {
  Batch& batch;
  const int* batch_atoms;
  const BondedTerm term;
  const float max_narrow_force;
  const bool is_imaged;
  float energy = 0;
  float coulomb14 = 0;
  float3 virial = {};
  float3 shear = {};
  int pushes = 0;
  int pushed_atoms[kMaxPushes];
  float3 forces[kMaxPushes];

  DEVICE float3 between(int from, int to) const {
    if (kRare && is_imaged) {
      float3 way = {};
#pragma unroll 1
      for (int i = min(from, to); i < max(from, to); i++) way += shortest_image(fractions(i + 1), fractions(i));
      return from < to ? way : -way;
    }
    return 1 / kFixedPerNM * difference(batch.positions[term.atoms[to]], batch.positions[term.atoms[from]]);
  }

  // A form leaves its forces here, so that one copy of the code adds those of all forms.
  DEVICE void push(int which, float3 force, int first = 0) {
    const float3 arm = between(0, first + which);
    virial += arm * force;
    shear += shear_of(arm, force);
    pushed_atoms[which] = term.atoms[first + which];
    forces[which] = force;
    pushes = max(pushes, which + 1);
  }

  DEVICE void add_forces() const {
#pragma unroll
    for (int i = 0; i < kMaxPushes; i++) {
      if (i >= pushes) break;
      const int atom = pushed_atoms[i];
      if (!is_narrow(forces[i], max_narrow_force)) {
        add_wide_force(job.atoms.slot_of[batch_atoms[atom]], forces[i]);
        continue;
      }
      const int3 quanta = force_quanta(forces[i]);
      atomicAdd(&batch.forces[atom].x, quanta.x);
      atomicAdd(&batch.forces[atom].y, quanta.y);
      atomicAdd(&batch.forces[atom].z, quanta.z);
    }
  }

  DEVICE uint3 fractions(int which) const {
    return xyz(job.slots.particles[job.atoms.slot_of[batch_atoms[term.atoms[which]]]]);
  }

  DEVICE float3 nearest_image() const {
    return Frame().separation_within(job.baths.cutoff_nm, fractions(1), fractions(0));
  }

  // Pushes the second atom along d, and the first against it.
  DEVICE void repel(float3 d, float force_over_r) {
    push(1, force_over_r * d);
    push(0, -force_over_r * d);
    virial = force_over_r * d * d;
    shear = force_over_r * shear_of(d);
  }

  template <Potential potential>
  DEVICE void of_distance() {
    const float3 d = between(0, 1);
    const float r2 = fmaxf(dot(d, d), kTiny);
    const Value value = potential(sqrtf(r2), term.parameters);
    energy = value.energy;
    repel(d, -value.slope * rsqrtf(r2));
  }

  // The parameters are 6·C6, 12·C12 and k·qq.
  DEVICE void pair14() {
    const float* p = term.parameters;
    const float3 d = between(0, 1);
    const float r2 = fmaxf(dot(d, d), kClosestSquared);
    const float inverse = rsqrtf(r2);
    const PairTerm lj = lennard_jones<kAnyModifier>(job.pairs.lj14, {p[0], p[1]}, r2, inverse);
    energy = lj.energy;
    coulomb14 = p[2] * inverse;
    repel(d, lj.force_over_r + coulomb14 * inverse * inverse);
  }

  DEVICE void faded_pair14() {
    const float* p = term.parameters;
    const float3 d = between(0, 1);
    const float r2 = fmaxf(dot(d, d), kClosestSquared);
    if (r2 >= job.pairs.cutoff_squared) return;
    const float inverse = rsqrtf(r2);
    const PairTerm lj = lennard_jones<kAnyModifier>(job.pairs.lj14, {p[0], p[1]}, r2, inverse);
    const PairTerm coulomb = Fade(r2).of({p[2] * inverse, p[2] * inverse * inverse * inverse});
    energy = lj.energy;
    coulomb14 = coulomb.energy;
    repel(d, lj.force_over_r + coulomb.force_over_r);
  }

  // The pair kernel takes the mesh's share off an excluded pair only inside the cutoff.
  DEVICE void far_exclusion() {
    const float charges = term.parameters[0];
    const float3 d = nearest_image();
    const float r2 = dot(d, d);
    if (r2 < job.pairs.cutoff_squared) return;
    const float inverse = rsqrtf(r2);
    const float x = job.pairs.beta_per_nm * r2 * inverse;
    energy = -charges * erff(x) * inverse;
    repel(d, (energy + charges * 2 * rsqrtf(kPi) * job.pairs.beta_per_nm * expf(-x * x)) * inverse * inverse);
  }

  // Of the angle between two vectors: the forces on their heads.
  struct Bending {
    float3 on_first;
    float3 on_second;
  };

  template <Potential potential>
  DEVICE Bending bend(float3 u, float3 w) {
    const float3 normal = cross(u, w);
    const float area2 = fmaxf(dot(normal, normal), kTiny);
    const float per_area = rsqrtf(area2);
    const Value value = potential(atan2f(area2 * per_area, dot(u, w)), term.parameters);
    energy = value.energy;
    const float3 on_first = value.slope * per_area * reciprocal(fmaxf(dot(u, u), kTiny)) * cross(normal, u);
    const float3 on_second = value.slope * per_area * reciprocal(fmaxf(dot(w, w), kTiny)) * cross(w, normal);
    return {on_first, on_second};
  }

  template <Potential potential>
  DEVICE void of_angle() {
    const auto [on_first, on_last] = bend<potential>(between(1, 0), between(1, 2));
    push(0, on_first);
    push(1, -(on_first + on_last));
    push(2, on_last);
  }

  // Blondel and Karplus (1996).
  template <bool kFused = false>
  DEVICE Torsion torsion_from(int first) const {
    const float3 b1 = between(first, first + 1);
    const float3 axis = between(first + 1, first + 2);
    const float3 b3 = between(first + 2, first + 3);
    const float3 n1 = cross(b1, axis);
    const float3 n2 = cross(axis, b3);
    const float axis2 = fmaxf(dot(axis, axis), kTiny);
    const float per_axis = rsqrtf(axis2);
    const float length = axis2 * per_axis;
    const float3 g0 = -length * reciprocal(fmaxf(dot(n1, n1), kTiny)) * n1;
    const float3 g3 = length * reciprocal(fmaxf(dot(n2, n2), kTiny)) * n2;
    const float per_axis2 = per_axis * per_axis;
    const float3 lever = dot(b3, axis) * g3 - dot(b1, axis) * g0;
    const float3 shared = per_axis2 * lever;
    const float3 g1 = kFused ? multiply_add(per_axis2, lever, -g0) : shared - g0;
    const float3 g2 = kFused ? -multiply_add(per_axis2, lever, g3) : -(shared + g3);
    return {dot(n1, n2), length * dot(b1, n2), {g0, g1, g2, g3}};
  }

  DEVICE void twist(int first, const Torsion& torsion, float slope) {
#pragma unroll
    for (int i = 0; i < 4; i++) push(i, -slope * torsion.gradients[i], first);
  }

  template <Potential potential>
  DEVICE void of_dihedral() {
    const Torsion t = torsion_from(0);
    const Value value = potential(atan2f(t.sine, t.cosine), term.parameters);
    energy = value.energy;
    twist(0, t, value.slope);
  }

  // The parameters are a and b of a·cos nφ + b·sin nφ for each harmonic.
  DEVICE void periodic_torsion() {
    const Torsion t = torsion_from(0);
    const float scale = rsqrtf(fmaxf(t.cosine * t.cosine + t.sine * t.sine, kTiny));
    const float cosine = scale * t.cosine;
    const float sine = scale * t.sine;
    float slope = 0;
    // The harmonics rise, and each is reached by turning through φ again.
    float2 wave = {1, 0};
    int n = 0;
#pragma unroll
    for (int h = 0; h < kHarmonicsPerTerm; h++) {
      for (; n < (term.extra >> 4 * h & 15); n++) {
        wave = {wave.x * cosine - wave.y * sine, wave.x * sine + wave.y * cosine};
      }
      const float a = term.parameters[2 * h];
      const float b = term.parameters[2 * h + 1];
      energy += a * wave.x + b * wave.y;
      slope += n * (b * wave.x - a * wave.y);
    }
    twist(0, t, slope);
  }

  // The parameters are the first patch of its grid, and the grid's size.
  DEVICE void cmap() {
    // Left to the compiler, their rounding would follow the code around them, and so would a run's bits.
    const Torsion phi = torsion_from<true>(0);
    const Torsion psi = torsion_from<true>(1);
    const int size = term.parameters[1];
    const float cells_per_rad = size * (0.5f / kPi);
    float t = (atan2f(phi.sine, phi.cosine) + kPi) * cells_per_rad;
    float u = (atan2f(psi.sine, psi.cosine) + kPi) * cells_per_rad;
    const int i = min(max(int(t), 0), size - 1);
    const int j = min(max(int(u), 0), size - 1);
    t -= i;
    u -= j;
    float by_phi = 0;
    float by_psi = 0;
    for (int power = 3; power >= 0; power--) {
      const int patch = int(term.parameters[0]) + i * size + j;
      const float4 c = job.bonded.patches[4 * patch + power];
      by_phi = by_phi * t + energy;
      energy = energy * t + ((c.w * u + c.z) * u + c.y) * u + c.x;
      by_psi = by_psi * t + (3 * c.w * u + 2 * c.z) * u + c.y;
    }
    twist(0, phi, by_phi * cells_per_rad);
    add_forces();
    twist(1, psi, by_psi * cells_per_rad);
  }

  DEVICE void restraint() {
    const Restraint& r = job.bonded.restraints[int(term.parameters[0])];
    const double3* edges = job.control->box.edges;
    const double3 anchor = r.anchor_per_nm * double3{edges[0].x, edges[1].y, edges[2].z};
    const double3 from_anchor = job.atoms.positions[batch_atoms[term.atoms[0]]] - anchor;
    const float3 stretch = narrow(from_anchor - r.offset_nm);
    const float3 force = -(r.stiffness * stretch);
    energy = -0.5f * dot(force, stretch);
    push(0, force);
    virial = narrow(from_anchor) * force;
    shear = shear_of(narrow(from_anchor), force);
  }

  DEVICE void flat_restraint() {
    const Restraint& r = job.bonded.restraints[int(term.parameters[0])];
    const double3* edges = job.control->box.edges;
    const double3 reference = r.offset_nm + r.anchor_per_nm * double3{edges[0].x, edges[1].y, edges[2].z};
    float3 offset = narrow(job.atoms.positions[batch_atoms[term.atoms[0]]] - reference);
    if (job.is_periodic) offset = shortest_image(fractions(0), fractions_of(reference));
    const float stiffness = fmaxf(r.stiffness.x, fmaxf(r.stiffness.y, r.stiffness.z));
    const float3 held = 1 / fmaxf(stiffness, kTiny) * r.stiffness * offset;
    const float excess = length_of(held) - fabsf(r.radius_nm);
    if (excess * r.radius_nm <= 0) return;
    const Value value = spring(excess, stiffness);
    const float3 force = along(held, -value.slope);
    const float3 arm = offset + narrow(r.offset_nm);
    energy = value.energy;
    push(0, force);
    virial = arm * force;
    shear = shear_of(arm, force);
  }

  template <ArmPotential potential>
  DEVICE void of_arms() {
    const ArmValue value = potential(between(1, 0), between(1, 2), term.parameters);
    energy = value.energy;
    push(0, -value.by_first);
    push(1, value.by_first + value.by_last);
    push(2, -value.by_last);
  }

  // Takes the angle between two lines, or between one and the z axis.
  template <Potential potential>
  DEVICE void of_lines(bool is_tilt) {
    const float3 second_line = is_tilt ? float3{0, 0, 1} : between(2, 3);
    const auto [on_first, on_second] = bend<potential>(between(0, 1), second_line);
    push(0, -on_first);
    push(1, on_first);
    if (is_tilt) return;
    push(2, -on_second);
    push(3, on_second);
  }

  DEVICE void evaluate_rare() {
    switch (term.kind) {
      case kKindMorseBond: return of_distance<morse>();
      case kKindCubicBond: return of_distance<cubic>();
      case kKindFeneBond: return of_distance<fene>();
      case kKindRestrictedAngle: return of_angle<restricted>();
      case kKindQuarticAngle: return of_angle<polynomial>();
      case kKindLinearAngle: return of_arms<linear_angle>();
      case kKindBondBond: return of_arms<bond_bond>();
      case kKindBondAngle: return of_arms<bond_angle>();
      case kKindRestrictedTorsion: return of_dihedral<restricted>();
      case kKindDistanceWell: return of_distance<well>();
      case kKindAngleWell: return of_angle<well>();
      case kKindDihedralWell: return of_dihedral<twist_well>();
      case kKindLineAngle:
      case kKindTilt: return of_lines<cosine_well>(term.kind == kKindTilt);
      case kKindFadedPair14: return faded_pair14();
      case kKindFlatRestraint: return flat_restraint();
      default: __trap();  // a row of md.Forms with no case here
    }
  }

  DEVICE void evaluate() {
    switch (term.kind) {
      case kKindNone: break;
      case kKindHarmonicBond:
      case kKindUreyBradley: return of_distance<harmonic>();
      case kKindGromosBond: return of_distance<quartic>();
      case kKindHarmonicAngle: return of_angle<harmonic>();
      case kKindGromosAngle: return of_angle<harmonic_cosine>();
      case kKindPeriodicTorsion: return periodic_torsion();
      case kKindHarmonicImproper: return of_dihedral<harmonic_twist>();
      case kKindCmap: return cmap();
      case kKindPair14: return pair14();
      case kKindFarExclusion: return far_exclusion();
      case kKindRestraint: return restraint();
      default: return kRare ? evaluate_rare() : __trap();
    }
  }

  // The whole warp comes through here.
  DEVICE void report() const {
    const int sum = term.extra >> kSumShift;
    for (int index = kSumBond; index <= kSumRestraint; index++) {
      const float own_energy = index == sum ? energy : 0;
      add_to_sum(index, index == kSumCoulomb14 ? coulomb14 : own_energy);
    }
    add_to_sums(kSumVirial, virial);
    add_shear(shear);
  }
};

// A block of kThreads evaluates one batch.
template <int kThreads, bool kEnergies, bool kRare = false>
DEVICE void run_batch(int index) {
  constexpr int kTurns = kBondedBatch / kThreads;
  __shared__ Batch batch;
  const int* atoms = job.bonded.atoms + index * kBondedBatch;
  const BondedTerm* terms = job.bonded.terms + index * kBondedBatch + threadIdx.x;
  BondedTerm next = terms[0];
  const bool is_imaged = kRare && job.is_periodic && index >= job.bonded.first_imaged_batch;
  int slots[kTurns];
#pragma unroll
  for (int turn = 0; turn < kTurns; turn++) {
    const int own = turn * kThreads + threadIdx.x;
    const int atom = atoms[own];
    slots[turn] = atom < 0 ? -1 : job.atoms.slot_of[atom];
    if (atom < 0) continue;
    const double3 x = double(kFixedPerNM) * job.atoms.positions[atom];
    batch.positions[own] = {uint32_t(__double2ll_rn(x.x)), uint32_t(__double2ll_rn(x.y)),
                            uint32_t(__double2ll_rn(x.z))};
    batch.forces[own] = {};
  }
  __syncthreads();
#pragma unroll 1
  for (int turn = 0; turn < kTurns; turn++) {
    Term<kRare> term = {batch, atoms, next, narrow_bound<kEnergies>(), is_imaged};
    if (turn + 1 < kTurns) next = terms[(turn + 1) * kThreads];
    term.evaluate();
    term.add_forces();
    if (kEnergies) term.report();
  }
  __syncthreads();
#pragma unroll
  for (int turn = 0; turn < kTurns; turn++) {
    if (slots[turn] >= 0) add_force_quanta(slots[turn], batch.forces[turn * kThreads + threadIdx.x]);
  }
}

}  // namespace bonded
