// What every molecular dynamics kernel starts from: the job's setup, the box, and the halt.
//
// Positions are kept in double precision and in the job's order. Forces are computed from particles: the
// same positions as 32-bit fractions of the box, sorted in space. Fractions have one precision everywhere in
// any box, subtract to the nearest image for free, and give a valid address whatever becomes of the system.
#pragma once
#include "md_layout.cuh"
#include "recorder.cuh"
#include "vector.cuh"

extern "C" {
__constant__ Setup jobs[kSeats];
}
// Each member of an ensemble has a row of blocks. A lone job has the first.
#define job (jobs[blockIdx.y])

constexpr double kFixedPerBox = 4294967296.0;

// The box as the inner loops need it. Edge a lies along x, and b in the xy plane.
struct Frame {
  float ax, bx, by, cx, cy, cz;

  DEVICE Frame() {
    const float3* edges = job.control->box.to_nm;
    ax = edges[0].x;
    bx = edges[1].x;
    by = edges[1].y;
    cx = edges[2].x;
    cy = edges[2].y;
    cz = edges[2].z;
  }

  // The nearest image of a − b, in nm, if that is under half the least width.
  DEVICE float3 separation(uint3 a, uint3 b) const {
    const float3 f = difference(a, b);
    return {f.x * ax + f.y * bx + f.z * cx, f.y * by + f.z * cy, __fmul_rn(f.z, cz)};
  }

  // Each bit of the image takes one wrapped fraction a box further, to the other side.
  DEVICE float3 image_of(float3 wrapped, int image) const {
    const auto across = [](float fraction) { return fraction - copysignf(kFixedPerBox, fraction); };
    const float along_a = image & 1 ? across(wrapped.x) : wrapped.x;
    const float along_b = image & 2 ? across(wrapped.y) : wrapped.y;
    const float along_c = image & 4 ? across(wrapped.z) : wrapped.z;
    return {along_a * ax + along_b * bx + along_c * cx, along_b * by + along_c * cy, along_c * cz};
  }

  // The nearest image of a − b if that is within range_nm, which in a skewed box may pass half the least width.
  // Along each edge it is then the wrapped fraction or the one a box further, on the other side.
  DEVICE float3 separation_within(float range_nm, uint3 a, uint3 b) const {
    float3 shortest = separation(a, b);
    const bool is_skewed = bx != 0 || cx != 0 || cy != 0;
    if (!is_skewed || 2 * range_nm < least(job.control->box.widths_nm)) return shortest;
    const float3 wrapped = difference(a, b);
#pragma unroll 1
    for (int image = 1; image < 8; image++) {
      const float3 d = image_of(wrapped, image);
      if (dot(d, d) < dot(shortest, shortest)) shortest = d;
    }
    return shortest;
  }
};

// As md.Box.ShortestImage, of a − b.
DEVICE float3 shortest_image(uint3 a, uint3 b) { return Frame().separation_within(1e9f, a, b); }

DEVICE uint3 fractions_of(double3 x) {
  const double3* to_fixed = job.control->box.to_fixed;
  const uint32_t along_a = __double2ll_rn(dot(x, to_fixed[0]));
  const uint32_t along_b = __double2ll_rn(x.y * to_fixed[1].y + x.z * to_fixed[1].z);
  const uint32_t along_c = __double2ll_rn(x.z * to_fixed[2].z);
  return {along_a, along_b, along_c};
}

DEVICE uint4 particle_at(double3 position, float charge) {
  const uint3 f = fractions_of(position);
  return {f.x, f.y, f.z, __float_as_uint(charge)};
}

DEVICE float charge_of(uint4 particle) { return __uint_as_float(particle.w); }

DEVICE void move_atom(int atom, double3 position) {
  job.slots.particles[job.atoms.slot_of[atom]] = particle_at(position, job.atoms.traits[atom].charge);
  job.atoms.positions[atom] = position;
}

DEVICE float mass_of(float inverse_mass) { return inverse_mass > 0 ? 1 / inverse_mass : 0; }

// A halt stops all motion from its step on, while the queued launches drain. The host then finds the state
// as it was, and the earliest step, reason and atom, whichever thread came first.
DEVICE uint64_t halt_key(Trace trace, int reason, uint32_t atom) {
  const uint64_t step_in_batch = step_of(trace) - job.batch->first_step;
  return step_in_batch << kHaltStepShift | uint64_t(reason) << kHaltReasonShift | atom;
}

DEVICE void halt(Trace trace, int reason, int atom = -1) {
  atomic_min64(&job.batch->halt, halt_key(trace, reason, atom));
}

// Whether this step may not start to move atoms. What its own update finds leaves this unchanged.
DEVICE bool halted_before_update(Trace trace) { return job.batch->halt < halt_key(trace, kHaltForceOverflow, 0); }

DEVICE bool halted(Trace trace) { return job.batch->halt <= halt_key(trace, kHaltConstraintFailed, ~0u); }
