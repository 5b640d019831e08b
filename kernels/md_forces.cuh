// Integer sums of forces and energies. They do not depend on the order of their additions, which is what
// makes a run repeatable. Floats are summed only in fixed orders, and converted once for each item of work.
#pragma once
#include "md_state.cuh"

// A force is 32 bits an axis, to ±524,288 kJ/mol/nm, and x and y share one 64-bit addition. The rare
// contribution that could overflow that, or that is not a number, goes to a second array of 64 bits an axis.
//
// Dozens of large contributions in one direction could still wrap a total. So a step takes a total beyond half
// the range for an overflow, and an exact evaluation keeps only small contributions in 32 bits.
constexpr float kQuantaPerForce = 4096;
constexpr float kMaxNarrowForce = 16384;
constexpr float kMaxExactNarrowForce = 128;
constexpr float kMaxWideForce = 1e13f;

// Only the kernels that give energies serve an evaluation, so the others need not ask.
template <bool kEnergies>
DEVICE float narrow_bound() {
  return kEnergies && job.batch->is_exact ? kMaxExactNarrowForce : kMaxNarrowForce;
}

DEVICE float size_of(float3 force) { return fabsf(force.x) + fabsf(force.y) + fabsf(force.z); }
DEVICE bool is_narrow(float3 force, float bound) { return size_of(force) < bound; }

DEVICE int3 force_quanta(float3 force) {
  const float3 quanta = kQuantaPerForce * force;
  return {__float2int_rn(quanta.x), __float2int_rn(quanta.y), __float2int_rn(quanta.z)};
}

DEVICE void add_force_quanta(int slot, int3 quanta) {
  atomic_add64(&job.slots.forces_xy[slot], int64_t(uint64_t(quanta.y) << 32) + quanta.x);
  atomicAdd(&job.slots.forces_z[slot], quanta.z);
}

// Clamps the force but keeps its direction, so that a minimiser can still part clashing atoms.
DEVICE void add_wide_force(int slot, float3 force) {
  const float size = size_of(force);
  if (size > kMaxWideForce) force = kMaxWideForce * reciprocal(size) * force;
  if (!(size < 1e37f)) force = {kMaxWideForce, 0, 0};
  int64_t* wide = &job.slots.wide_forces[3 * slot];
  atomic_add64(wide + 0, __float2ll_rn(kQuantaPerForce * force.x));
  atomic_add64(wide + 1, __float2ll_rn(kQuantaPerForce * force.y));
  atomic_add64(wide + 2, __float2ll_rn(kQuantaPerForce * force.z));
  job.batch->has_wide_forces = 1;
}

DEVICE void add_force(int slot, float3 force, float bound = kMaxNarrowForce) {
  if (is_narrow(force, bound)) {
    add_force_quanta(slot, force_quanta(force));
  } else {
    add_wide_force(slot, force);
  }
}

DEVICE int3 unpack_quanta(int64_t xy, int32_t z) {
  const int32_t x = int32_t(xy);
  return {x, int32_t((xy - x) >> 32), z};
}

DEVICE int3 read_narrow_quanta(int slot) { return unpack_quanta(job.slots.forces_xy[slot], job.slots.forces_z[slot]); }

// Adding 2³⁰ sets the top bit of just those totals that lie outside ±2³⁰.
DEVICE bool is_past_half_range(int3 quanta) {
  constexpr uint32_t kHalfRange = 1u << 30;
  return ((quanta.x + kHalfRange) | (quanta.y + kHalfRange) | (quanta.z + kHalfRange)) >> 31;
}

DEVICE float3 total_force(int slot, int3 narrow, bool has_wide_forces) {
  float3 quanta = {float(narrow.x), float(narrow.y), float(narrow.z)};
  if (is_past_half_range(narrow)) quanta.x = kQuantaPerForce * kMaxWideForce;
  if (has_wide_forces) {
    const int64_t* wide = &job.slots.wide_forces[3 * slot];
    quanta += {float(wide[0]), float(wide[1]), float(wide[2])};
  }
  return 1 / kQuantaPerForce * quanta;
}

DEVICE float3 read_force(int slot, bool has_wide_forces) {
  return total_force(slot, read_narrow_quanta(slot), has_wide_forces);
}

DEVICE void clear_wide_force(int slot) {
  for (int axis = 0; axis < 3; axis++) job.slots.wide_forces[3 * slot + axis] = 0;
}

DEVICE void clear_force(int slot, bool has_wide_forces) {
  job.slots.forces_xy[slot] = 0;
  job.slots.forces_z[slot] = 0;
  if (has_wide_forces) clear_wide_force(slot);
}

// An exchange reads and clears in one visit to the cache.
DEVICE float3 take_force(int slot, bool has_wide_forces) {
  const int64_t xy = atomic_exchange64(&job.slots.forces_xy[slot], 0);
  const int32_t z = atomicExch(&job.slots.forces_z[slot], 0);
  const float3 force = total_force(slot, unpack_quanta(xy, z), has_wide_forces);
  if (has_wide_forces) clear_wide_force(slot);
  return force;
}

// A sum's fine word reaches 1e11 kJ/mol. The coarse one takes the energies of clashes, in whole kJ/mol.
constexpr float kQuantaPerEnergy = 1 << 26;
constexpr float kMaxFineEnergy = 1e7f;
constexpr float kMaxCoarseEnergy = 1e15f;

DEVICE void add_energy(Sum& sum, float value) {
  if (fabsf(value) < kMaxFineEnergy) {
    atomic_add64(&sum.fine, __float2ll_rn(kQuantaPerEnergy * value));
  } else {
    const float clamped = fmaxf(fminf(value, kMaxCoarseEnergy), -kMaxCoarseEnergy);
    atomic_add64(&sum.coarse, __float2ll_rn(clamped));
  }
}

// Adds the total of a whole warp's values to a sum.
DEVICE void add_to_sum(int index, float value) {
  value = warp_sum(value);
  if (lane_index() != 0 || value == 0) return;
  add_energy(job.sums[blockIdx.x % kSumReplicas * kSumCount + index], value);
}

DEVICE void add_to_sums(int first, float3 values) {
  add_to_sum(first + 0, values.x);
  add_to_sum(first + 1, values.y);
  add_to_sum(first + 2, values.z);
}

// The xy, xz and yz of a⊗b, made symmetric.
DEVICE float3 shear_of(float3 a, float3 b) {
  return 0.5f * float3{a.x * b.y + a.y * b.x, a.x * b.z + a.z * b.x, a.y * b.z + a.z * b.y};
}

DEVICE float3 shear_of(float3 v) { return {v.x * v.y, v.x * v.z, v.y * v.z}; }

DEVICE void add_shear(float3 shear) {
  if (job.samples_shear) add_to_sums(kSumShear, shear);
}

// A block of one warp moves a range of the sums into totals.
DEVICE void take_sums(int first, int count, double* totals) {
  for (int index = threadIdx.x; index < count; index += kWarp) {
    Sum total = {};
    for (int replica = 0; replica < kSumReplicas; replica++) {
      const Sum sum = job.sums[replica * kSumCount + first + index];
      total.fine += sum.fine;
      total.coarse += sum.coarse;
    }
    for (int replica = 0; replica < kSumReplicas; replica++) job.sums[replica * kSumCount + first + index] = {};
    totals[index] = total.coarse + total.fine / double(kQuantaPerEnergy);
  }
  __syncthreads();
}
