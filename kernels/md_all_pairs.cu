// The pair terms of a system with no box, or a tiny one. There is no list: a warp takes one atom past all the others
// that may be within reach. Each pair is met from both sides, so there is no reaction to sum.
#include "md_forces.cuh"
#include "md_nearby.cuh"
#include "md_rare_pairs.cuh"

namespace all_pairs {

// Walks an atom's sorted exclusions as the warp passes the other atoms, 32 at a time.
struct Exclusions {
  int next;
  int end;

  DEVICE Exclusions(int atom) : next(job.atoms.exclusion_start[atom]), end(job.atoms.exclusion_start[atom + 1]) {}

  DEVICE bool holds(int other) {
    bool is_held = false;
    for (const int last = other | (kWarp - 1); next < end && job.atoms.exclusions[next] <= last; next++) {
      is_held |= job.atoms.exclusions[next] == other;
    }
    return is_held;
  }
};

template <bool kEnergies, bool kRare = false>
DEVICE void run(Trace trace) {
  record_launch(trace);
  const Frame frame;
  for (int atom = warp_index(); atom < job.atoms.count; atom += warp_count()) {
    const uint4 own = job.slots.particles[atom];
    const float2* lj_row = job.pairs.lj_table + job.slots.lj_types[atom] * job.pairs.lj_types;
    Exclusions exclusions(atom);
    float3 force = {};
    float coulomb_energy = 0;
    float lj_energy = 0;
    for_each_near(job.point_groups[kPointsAtoms], sqrtf(job.pairs.cutoff_squared), xyz(own), [&](int other) {
      if (other >= job.atoms.count) return;
      const uint4 partner = job.slots.particles[other];
      const float3 d = frame.separation(xyz(own), xyz(partner));
      const bool is_excluded = exclusions.holds(other);
      const float r2 = kEnergies && !is_excluded ? fmaxf(dot(d, d), kClosestSquared) : dot(d, d);
      if (other == atom || r2 >= job.pairs.cutoff_squared) return;
      const float direct = is_excluded ? 0 : rsqrtf(r2);
      const float charges = job.pairs.coulomb_constant * charge_of(own) * charge_of(partner);
      const PairTerm coulomb = kRare ? rare_coulomb(r2, direct, direct) : reaction_field(r2, direct);
      const float2* entry = lj_row + job.slots.lj_types[other];
      const PairTerm lj = kRare ? rare_lennard_jones(entry - job.pairs.lj_table, r2, direct)
                                : lennard_jones<kAnyModifier>(job.pairs.lj, *entry, r2, direct);
      force += (charges * coulomb.force_over_r + lj.force_over_r) * d;
      coulomb_energy += 0.5f * charges * coulomb.energy;
      lj_energy += is_excluded ? 0 : 0.5f * lj.energy;
    });
    force = warp_sum3(force);
    if (lane_index() == 0) add_force(atom, force);
    if (kEnergies) {
      add_to_sum(kSumCoulomb, coulomb_energy);
      add_to_sum(kSumLJ, lj_energy);
    }
  }
}

// In a box under two cutoffs wide, a pair may have several images inside the cutoff. Along each edge those are the
// wrapped fraction and the one a box further, on the other side.
template <bool kEnergies, bool kOnlySlow, bool kRare = false>
DEVICE void run_images(Trace trace, float extra_weight) {
  record_launch(trace);
  const Frame frame;
  const bool has_mesh = job.pairs.beta_per_nm > 0;
  for (int atom = warp_index(); atom < job.atoms.count; atom += warp_count()) {
    const int slot = job.atoms.slot_of[atom];
    const uint4 own = job.slots.particles[slot];
    const float2* lj_row = job.pairs.lj_table + job.atoms.traits[atom].lj_type * job.pairs.lj_types;
    Exclusions exclusions(atom);
    float3 force = {};
    float3 virial = {};
    float3 shear = {};
    float coulomb_energy = 0;
    float lj_energy = 0;
    for (int other = lane_index(); other < job.atoms.count; other += kWarp) {
      const uint4 partner = job.slots.particles[job.atoms.slot_of[other]];
      const bool is_excluded = exclusions.holds(other);
      const float charges = job.pairs.coulomb_constant * charge_of(own) * charge_of(partner);
      for (int image = 0; image < 8 && other != atom; image++) {
        const float3 d = frame.image_of(difference(xyz(own), xyz(partner)), image);
        const float r2 = fmaxf(dot(d, d), is_excluded ? 1e-12f : kClosestSquared);
        if (r2 >= job.pairs.cutoff_squared) continue;
        const float inverse = rsqrtf(r2);
        const float direct = is_excluded ? 0 : inverse;
        const PairTerm coulomb = kRare      ? rare_coulomb(r2, inverse, direct)
                                 : has_mesh ? ewald(r2, inverse, direct)
                                            : reaction_field(r2, direct);
        const float2* entry = lj_row + job.atoms.traits[other].lj_type;
        const PairTerm lj = kRare ? rare_lennard_jones(entry - job.pairs.lj_table, r2, direct)
                                  : lennard_jones<kAnyModifier>(job.pairs.lj, *entry, r2, direct);
        float force_over_r = kOnlySlow ? 0 : charges * coulomb.force_over_r + lj.force_over_r;
        if (extra_weight != 0) force_over_r += extra_weight * charges * slow_coulomb(r2);
        force += force_over_r * d;
        virial += 0.5f * force_over_r * d * d;
        shear += 0.5f * force_over_r * shear_of(d);
        coulomb_energy += 0.5f * charges * coulomb.energy;
        lj_energy += is_excluded && !kRare ? 0 : 0.5f * lj.energy;
      }
    }
    force = warp_sum3(force);
    if (lane_index() == 0) add_force(slot, force);
    if (kEnergies) {
      add_to_sum(kSumCoulomb, coulomb_energy);
      add_to_sum(kSumLJ, lj_energy);
      add_to_sums(kSumVirial, virial);
      add_shear(shear);
    }
  }
}

}  // namespace all_pairs

KERNEL(kPairThreads) pairs_open(Trace trace) { all_pairs::run<false>(trace); }
KERNEL(kPairThreads) pairs_open_energy(Trace trace) { all_pairs::run<true>(trace); }

KERNEL(kPairThreads) pairs_images(Trace trace, int extra) { all_pairs::run_images<false, false>(trace, extra); }
KERNEL(kPairThreads) pairs_images_energy(Trace trace, int extra) { all_pairs::run_images<true, false>(trace, extra); }
KERNEL(kPairThreads) pairs_images_slow(Trace trace, int extra) { all_pairs::run_images<false, true>(trace, extra); }

KERNEL(kPairThreads) pairs_open_rare(Trace trace) { all_pairs::run<false, true>(trace); }
KERNEL(kPairThreads) pairs_open_rare_energy(Trace trace) { all_pairs::run<true, true>(trace); }
KERNEL(kPairThreads) pairs_images_rare(Trace trace, int extra) { all_pairs::run_images<false, false, true>(trace, extra); }
KERNEL(kPairThreads) pairs_images_rare_energy(Trace trace, int extra) { all_pairs::run_images<true, false, true>(trace, extra); }
