// The short-range pair terms in a box. A warp takes one cluster, and each lane one atom of its list at a time.
// The lane meets all eight home atoms, so it needs no shuffle to sum its atom's force, and the home atoms'
// forces stay in registers until the list ends.
//
// A cluster's own atoms are in its list, so their pairs come up twice: they take no reaction and half the energy.
#include "md_bonded.cuh"
#include "md_forces.cuh"
#include "md_rare_pairs.cuh"

namespace pairs {

// Padding is put this far away, on opposite sides for the home cluster and for the list.
constexpr float kFarNM = 1000;

// With multiple time steps, kSplit counts the slow part of the Ewald term some extra times, and kSlow is only those.
// kRare is any kind, with the terms of md_rare_pairs.cuh.
enum class Coulomb { kEwald, kReactionField, kSplit, kSlow, kRare };
enum class Output { kForces, kVirial, kEnergies, kShear };  // each with those before it

constexpr uint32_t kSlotMask = (1 << kSlotBits) - 1;

// A warp's turns of a cluster's list, by their first entries.
struct Part {
  int cluster;
  int first;
  int stride;
};

// The last clusters are shared by several warps, so that the card is not left waiting for a few long lists.
DEVICE Part part_of(int item) {
  const int past_whole = item - job.list.whole_clusters;
  if (past_whole < 0) return {item, 0, kWarp};
  const int cluster = job.list.whole_clusters + past_whole / kSharedListWarps;
  return {cluster, past_whole % kSharedListWarps * kWarp, kSharedListWarps * kWarp};
}

struct Partner {
  uint32_t slot;
  uint32_t exclusions;  // a bit for each home atom
  uint4 particle;
  uint32_t lj_type;
};

DEVICE Partner load_partner(uint32_t slot, uint32_t exclusions) {
  return {slot, exclusions, __ldg(job.slots.particles + slot), __ldg(job.slots.lj_types + slot)};
}

// Halves the home atoms whose forces a lane holds, and gives the other half to the lane at that distance.
template <int kKept>
DEVICE void reduce_forces(float3* forces, int distance) {
  const bool keeps_upper = lane_index() & distance;
#pragma unroll
  for (int i = 0; i < kKept; i++) {
    const float3 kept = keeps_upper ? forces[i + kKept] : forces[i];
    const float3 given = keeps_upper ? forces[i] : forces[i + kKept];
    const float x = __shfl_xor_sync(kAllLanes, given.x, distance);
    const float y = __shfl_xor_sync(kAllLanes, given.y, distance);
    const float z = __shfl_xor_sync(kAllLanes, given.z, distance);
    forces[i] = kept + float3{x, y, z};
  }
}

template <Coulomb kCoulomb, int kModifier, Output kOutput>
struct Home {
  static constexpr bool kEnergies = kOutput >= Output::kEnergies;
  static constexpr bool kShear = kOutput == Output::kShear;
  static constexpr bool kVirial = kOutput != Output::kForces;
  static constexpr bool kRare = kCoulomb == Coulomb::kRare;

  const Frame frame;
  const Part part;
  const int index = part.cluster;
  const Cluster cluster;
  const ListLength length;
  const uint32_t* entries = opaque(job.list.entries + int64_t(index) * job.list.capacity + part.first + lane_index());
  uint32_t next_entry = load_once(entries);
  Partner partner;  // of the turn in hand
  const float extra_weight;
  float4 atoms[kClusterAtoms];  // the offset from the centre (in a wide cluster, the fractions' bits) and k·q
  uint32_t lj_types[kClusterAtoms];
  float3 forces[kClusterAtoms] = {};
  float coulomb_energy = 0;
  float lj_energy = 0;
  float3 virial = {};
  float3 shear = {};

  DEVICE Home(Part part, float extra_weight)
      : part(part), cluster(job.list.clusters[index]), length(job.list.lengths[index]), extra_weight(extra_weight) {
    const int place = lane_index() % kClusterAtoms;
    const Partner own = load_partner(index * kClusterAtoms + place, 0);
    float3 x = place < cluster.atoms ? frame.separation(xyz(own.particle), cluster.centre) : float3{-kFarNM, 0, 0};
    if (cluster.is_wide) {
      x = {__uint_as_float(own.particle.x), __uint_as_float(own.particle.y), __uint_as_float(own.particle.z)};
    }
    const float charge = job.pairs.coulomb_constant * charge_of(own.particle);
#pragma unroll
    for (int i = 0; i < kClusterAtoms; i++) {
      atoms[i] = {__shfl_sync(kAllLanes, x.x, i), __shfl_sync(kAllLanes, x.y, i), __shfl_sync(kAllLanes, x.z, i),
                  __shfl_sync(kAllLanes, charge, i)};
      lj_types[i] = __shfl_sync(kAllLanes, own.lj_type, i);
    }
  }

  // The table is symmetric, so a home atom's type may pick the column.
  template <typename Entry>
  DEVICE Entry look_up(const Entry* table, int i, uint32_t partner_type) const {
    const uint32_t row_bytes = job.pairs.lj_types * sizeof(Entry);
    const char* row = reinterpret_cast<const char*>(table) + uint64_t(partner_type) * row_bytes;
    return __ldg(opaque(reinterpret_cast<const Entry*>(row)) + lj_types[i]);
  }

  DEVICE PairTerm lj_term(int i, uint32_t partner_type, float r2, float direct) const {
    if (kRare) return rare_lennard_jones(lj_types[i] * job.pairs.lj_types + partner_type, r2, direct);
    if (kModifier == kLjForceSwitch && !kEnergies) {
      return force_switched(look_up(job.pairs.switch_table, i, partner_type), r2, direct);
    }
    return lennard_jones<kModifier>(job.pairs.lj, look_up(job.pairs.lj_table, i, partner_type), r2, direct);
  }

  // A plain turn has a partner in every lane, and none that is excluded or the cluster's own.
  template <int kLJAtoms, bool kPlain, bool kWide>
  DEVICE void interact(bool is_listed) {
    float3 y = frame.separation(xyz(partner.particle), cluster.centre);
    if (!is_listed) y.x = kFarNM;
    const bool is_own = !kPlain && partner.slot / kClusterAtoms == index;
    const float weight = is_own ? 0.5f : 1;
    float3 reaction = {};
    float3 pair_virial = {};
#pragma unroll
    for (int i = 0; i < kClusterAtoms; i++) {
      float3 d = xyz(atoms[i]) - y;
      if (kWide) {
        const uint3 fractions = {__float_as_uint(atoms[i].x), __float_as_uint(atoms[i].y), __float_as_uint(atoms[i].z)};
        // Only the general kernels have the registers to try other images, so the host gives them such boxes.
        d = kModifier == kAnyModifier ? frame.separation_within(job.baths.cutoff_nm, fractions, xyz(partner.particle))
                                      : frame.separation(fractions, xyz(partner.particle));
        if (!is_listed || i >= cluster.atoms) d.x = kFarNM;
      }
      const bool is_excluded = !kPlain && (partner.exclusions >> i & 1);
      float r2 = dot(d, d);
      if (kEnergies) r2 = fmaxf(r2, is_excluded ? 1e-12f : kClosestSquared);
      const float inverse = rsqrtf(r2);
      const float direct = is_excluded ? 0 : inverse;
      const float charges = atoms[i].w * charge_of(partner.particle);

      const PairTerm coulomb = kRare                                 ? rare_coulomb(r2, inverse, direct)
                               : kCoulomb == Coulomb::kReactionField ? reaction_field(r2, direct)
                                                                     : ewald(r2, inverse, direct);
      float force_over_r = charges * coulomb.force_over_r;
      PairTerm lj = {};
      if (i < kLJAtoms) {
        lj = lj_term(i, partner.lj_type, r2, direct);
        force_over_r += lj.force_over_r;
      }
      if (kCoulomb == Coulomb::kSplit) force_over_r += extra_weight * charges * slow_coulomb(r2);
      if (kCoulomb == Coulomb::kSlow) force_over_r = extra_weight * charges * slow_coulomb(r2);
      const bool is_inside = r2 < job.pairs.cutoff_squared;
      const float inside_force_over_r = is_inside ? force_over_r : 0;
      if (i == 0) {  // which starts the reaction, so that it need not be cleared
        forces[i] += inside_force_over_r * d;
        reaction = -inside_force_over_r * d;
      } else {
        exchange_if(is_inside, force_over_r, d.x, forces[i].x, reaction.x);
        exchange_if(is_inside, force_over_r, d.y, forces[i].y, reaction.y);
        exchange_if(is_inside, force_over_r, d.z, forces[i].z, reaction.z);
      }
      force_over_r = inside_force_over_r;
      pair_virial += force_over_r * d * d;
      if (kShear) shear += weight * force_over_r * shear_of(d);
      if (kEnergies && is_inside && partner.slot != index * kClusterAtoms + i) {
        coulomb_energy += weight * charges * coulomb.energy;
        lj_energy += is_excluded && !kRare ? 0 : weight * lj.energy;
      }
    }
    if (kVirial) virial += weight * pair_virial;
    if (is_listed && !is_own) add_force(partner.slot, reaction, narrow_bound<kEnergies>());
  }

  // The loads for a turn, and the entry for the one after, are asked for as the turn before ends. Within their own turn
  // the compiler would put each off until its use, to save registers. Past its length a list holds stale entries.
  DEVICE void load_turn() {
    partner = load_partner(opaque(next_entry & kSlotMask), next_entry >> kSlotBits);
    entries += part.stride;
    next_entry = load_once(entries);
  }

  // Returns the entry that follows them.
  template <int kLJAtoms>
  DEVICE int take_plain_turns(int first, int plain) {
#pragma unroll 1
    for (; first <= plain - kWarp; first += part.stride) {
      interact<kLJAtoms, true, false>(true);
      load_turn();
    }
    return first;
  }

  template <int kLJAtoms, bool kWide>
  DEVICE void take_other_turns(int left) {
#pragma unroll 1
    for (; left > 0; left -= part.stride) {
      interact<kLJAtoms, false, kWide>(lane_index() < left);
      load_turn();
    }
  }

  // More kinds of loop would spare more Lennard-Jones terms, but overfill the instruction cache: two more cost 14%.
  DEVICE void take_turns(int listed) {
    if (uniform(cluster.is_wide)) return take_other_turns<kClusterAtoms, true>(listed - part.first);
    const int lj_atoms = uniform(cluster.lj_atoms);
    const int plain = kEnergies || kRare || lj_atoms > job.atoms.plain_turn_limit ? 0 : uniform(length.plain);
    if (lj_atoms > kFewLJAtoms) {
      const int taken = take_plain_turns<kClusterAtoms>(part.first, plain);
      return take_other_turns<kClusterAtoms, false>(listed - taken);
    }
    const int taken = take_plain_turns<kFewLJAtoms>(part.first, plain);
    take_other_turns<kFewLJAtoms, false>(listed - taken);
  }

  DEVICE void run(int work) {
    const int listed = uniform(work & kStepYoungList ? length.young : length.all);
    if (listed <= part.first) return;
    // A large system's lists come from device memory. Each lane asks for one turn.
    if (lane_index() * kWarp < listed) prefetch(entries + lane_index() * (kWarp - 1) - part.first);
    load_turn();
    take_turns(listed);
    reduce_forces<4>(forces, 16);
    reduce_forces<2>(forces, 8);
    reduce_forces<1>(forces, 4);
    const float3 force = warp_sum3<4>(forces[0]);
    const int place = lane_index() / 4;
    if (lane_index() % 4 == 0 && place < cluster.atoms) add_force(index * kClusterAtoms + place, force);
    if (kEnergies) {
      add_to_sum(kSumCoulomb, coulomb_energy);
      add_to_sum(kSumLJ, lj_energy);
    }
    if (kVirial) add_to_sums(kSumVirial, virial);
    if (kShear) add_shear(shear);
  }
};

template <Coulomb kCoulomb, int kModifier, Output kOutput>
DEVICE void run(Trace trace, int work, float extra_weight = 0) {
  record_launch(trace);
  for (int item = uniform(warp_index()); item < job.list.parts; item += warp_count()) {
    Home<kCoulomb, kModifier, kOutput>(part_of(item), extra_weight).run(work);
  }
}

}  // namespace pairs

// The common force fields have a kernel each. A potential shift changes no force, so it needs none of its own.
#define PAIR_KERNEL(name, coulomb, modifier, output, residents)                                  \
  KERNEL_WITH_RESIDENTS(kPairThreads, HOPPER_RESIDENTS(residents)) name(Trace trace, int work) { \
    pairs::run<pairs::Coulomb::coulomb, modifier, pairs::Output::output>(trace, work);           \
  }

// The last figure, the blocks that must fit on a multiprocessor, is the highest that spills next to no registers.
PAIR_KERNEL(pairs_ewald, kEwald, kLjTruncated, kForces, 7)
PAIR_KERNEL(pairs_ewald_force_switch, kEwald, kLjForceSwitch, kForces, 7)
PAIR_KERNEL(pairs_ewald_potential_switch, kEwald, kLjPotentialSwitch, kForces, 5)
PAIR_KERNEL(pairs_ewald_charmm_switch, kEwald, kLjCharmmSwitch, kForces, 5)
PAIR_KERNEL(pairs_ewald_charmm_force_switch, kEwald, kLjCharmmForceSwitch, kForces, 5)
PAIR_KERNEL(pairs_ewald_general, kEwald, kAnyModifier, kForces, 4)
PAIR_KERNEL(pairs_ewald_virial, kEwald, kLjTruncated, kVirial, 5)
PAIR_KERNEL(pairs_ewald_charmm_switch_virial, kEwald, kLjCharmmSwitch, kVirial, 4)
PAIR_KERNEL(pairs_ewald_charmm_force_switch_virial, kEwald, kLjCharmmForceSwitch, kVirial, 4)
PAIR_KERNEL(pairs_ewald_energy, kEwald, kLjTruncated, kEnergies, 4)
PAIR_KERNEL(pairs_ewald_force_switch_energy, kEwald, kLjForceSwitch, kEnergies, 4)
PAIR_KERNEL(pairs_ewald_general_energy, kEwald, kAnyModifier, kEnergies, 4)
PAIR_KERNEL(pairs_ewald_shear, kEwald, kAnyModifier, kShear, 3)
PAIR_KERNEL(pairs_field_general, kReactionField, kAnyModifier, kForces, 4)
PAIR_KERNEL(pairs_field_virial, kReactionField, kLjTruncated, kVirial, 5)
PAIR_KERNEL(pairs_field_general_energy, kReactionField, kAnyModifier, kEnergies, 4)
PAIR_KERNEL(pairs_field_shear, kReactionField, kAnyModifier, kShear, 3)
PAIR_KERNEL(pairs_rare, kRare, kAnyModifier, kForces, 3)
PAIR_KERNEL(pairs_rare_energy, kRare, kAnyModifier, kShear, 3)

#define SPLIT_KERNEL(name, coulomb, modifier, residents)                                                           \
  KERNEL_WITH_RESIDENTS(kPairThreads, HOPPER_RESIDENTS(residents)) name(Trace trace, int work, int extra_weight) { \
    pairs::run<pairs::Coulomb::coulomb, modifier, pairs::Output::kForces>(trace, work, extra_weight);              \
  }

SPLIT_KERNEL(pairs_split, kSplit, kLjTruncated, 5)
SPLIT_KERNEL(pairs_split_charmm_switch, kSplit, kLjCharmmSwitch, 5)
SPLIT_KERNEL(pairs_split_charmm_force_switch, kSplit, kLjCharmmForceSwitch, 5)
SPLIT_KERNEL(pairs_split_general, kSplit, kAnyModifier, 4)
SPLIT_KERNEL(pairs_slow, kSlow, kAnyModifier, 5)

// With no mesh, one launch finds all the forces, and an ordinary step needs no second stream.
// The last blocks take the bonded terms, in the room that the pairs leave.
KERNEL_WITH_RESIDENTS(kPairThreads, HOPPER_RESIDENTS(6)) pairs_field_and_bonded(Trace trace, int work) {
  pairs::run<pairs::Coulomb::kReactionField, kLjTruncated, pairs::Output::kForces>(trace, work);
  for (int index = gridDim.x - 1 - blockIdx.x; index < job.bonded.batches; index += gridDim.x) {
    bonded::run_batch<kPairThreads, false>(index);
  }
}
