// The influence function of smooth PME, k/(πV)·exp(−π²m²/β²)/m²·moduli, worked out afresh since the box may change.
#pragma once
#include "md_forces.cuh"

struct Influence {
  static constexpr bool kIsPlain = true;

  const float3 a, b, c;  // the reciprocal edges
  const float strength;
  float energy = 0;
  float3 virial = {};
  float3 shear = {};

  DEVICE Influence()
      : a(job.control->box.reciprocal[0]),
        b(job.control->box.reciprocal[1]),
        c(job.control->box.reciprocal[2]),
        strength(job.pairs.coulomb_constant * reciprocal(kPi * volume_nm3() * job.mesh.quanta_per_e)) {}

  static DEVICE float volume_nm3() { return job.control->box.volume_nm3; }

  // Turns one wave of the charges into that of the potential, and adds up its energy and virial.
  DEVICE float2 apply(float2 wave, FourierMode x, FourierMode y, FourierMode z) {
    const float3 m = x.frequency * a + y.frequency * b + z.frequency * c;
    const float m2 = dot(m, m);
    const float per_m2 = m2 > 0 ? reciprocal(m2) : 0;
    const float factor = strength * expf(-job.mesh.damping_nm2 * m2) * per_m2 * x.modulus * y.modulus * z.modulus;
    // The spectrum holds one of each pair of opposite waves, but both at its lowest and highest frequency in z.
    const float weight = z.frequency > 0 ? 1 : 0.5f;
    const float share = weight * factor * (wave.x * wave.x + wave.y * wave.y) * reciprocal(job.mesh.quanta_per_e);
    energy += share;
    virial += share * (float3{1, 1, 1} - 2 * (per_m2 + job.mesh.damping_nm2) * m * m);
    shear -= 2 * share * (per_m2 + job.mesh.damping_nm2) * shear_of(m);
    return {factor * wave.x, factor * wave.y};
  }

  DEVICE void report() const {
    add_to_sum(kSumCoulomb, energy);
    add_to_sum(kSumMeshCoulomb, energy);
    add_to_sums(kSumVirial, virial);
    add_shear(shear);
  }
};

// For a mesh on which the sign of the highest frequencies matters (mdmath.NyquistWaves).
struct NyquistInfluence : Influence {
  static constexpr bool kIsPlain = false;

  DEVICE float2 apply(float2 wave, FourierMode x, FourierMode y, FourierMode z) {
    const float frequencies[3] = {x.frequency, y.frequency, z.frequency};
    const float3 edges[3] = {a, b, c};
    float3 known = {};
    float3 open = {};
    float side = 0;
    bool is_open = false;
    float lean_ahead = 1;
    float lean_behind = 1;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
      if (-2 * frequencies[axis] == job.mesh.points[axis]) {
        open += job.nyquist.frequencies[axis] * edges[axis];
        is_open = true;
      } else {
        known += frequencies[axis] * edges[axis];
        if (job.nyquist.lopsided[axis] != 0 && 2 * fabsf(frequencies[axis]) + 1 == job.mesh.points[axis]) {
          (frequencies[axis] > 0 ? lean_ahead : lean_behind) *= job.nyquist.lopsided[axis];
          is_open = true;
        }
        if (axis == job.nyquist.half_axis) side = fminf(fmaxf(frequencies[axis], -1), 1);
      }
    }
    if (!is_open) return Influence::apply(wave, x, y, z);

    const float scale = strength * x.modulus * y.modulus * z.modulus;
    const float weight = z.frequency > 0 ? 1 : 0.5f;
    const float power = weight * (wave.x * wave.x + wave.y * wave.y) * reciprocal(job.mesh.quanta_per_e);
    const float ahead = add_wave(known + open, 0.5f * (1 + side) * lean_ahead * scale, power);
    const float behind = add_wave(known - open, 0.5f * (1 - side) * lean_behind * scale, power);
    return {(ahead + behind) * wave.x, (ahead + behind) * wave.y};
  }

  // Returns the wave's part of the influence.
  DEVICE float add_wave(float3 m, float scale, float power) {
    const float m2 = dot(m, m);
    const float per_m2 = reciprocal(m2);
    const float factor = scale * expf(-job.mesh.damping_nm2 * m2) * per_m2;
    energy += factor * power;
    virial += factor * power * (float3{1, 1, 1} - 2 * (per_m2 + job.mesh.damping_nm2) * m * m);
    shear -= 2 * factor * power * (per_m2 + job.mesh.damping_nm2) * shear_of(m);
    return factor;
  }
};

// For the current pass of Lennard-Jones PME (mdmath.LJInfluence).
struct LJInfluence : Influence {
  static constexpr bool kIsPlain = false;

  const MeshPass pass = *job.lj_mesh.current;

  DEVICE float2 apply(float2 wave, FourierMode x, FourierMode y, FourierMode z) {
    const float3 m = x.frequency * a + y.frequency * b + z.frequency * c;
    const float b2 = job.lj_mesh.damping_nm2 * dot(m, m);
    const float gaussian = expf(-b2);
    const float rest = gaussian - sqrtf(kPi * b2) * erfcf(sqrtf(b2));
    const float moduli = x.modulus * y.modulus * z.modulus;
    const float scale = pass.strength * reciprocal(volume_nm3() * job.mesh.quanta_per_e) * moduli;
    const float factor = scale * (gaussian - 2 * b2 * rest);
    const float weight = z.frequency > 0 ? 1 : 0.5f;
    const float power = weight * (wave.x * wave.x + wave.y * wave.y) * reciprocal(job.mesh.quanta_per_e);
    const float rate = 6 * power * scale * rest * job.lj_mesh.damping_nm2;
    energy += power * factor;
    virial += power * factor * float3{1, 1, 1} - rate * m * m;
    shear -= rate * shear_of(m);
    return {factor * wave.x, factor * wave.y};
  }

  DEVICE void report() const {
    if (!pass.measures) return;
    add_to_sum(kSumLJ, energy);
    add_to_sum(kSumMeshLJ, energy);
    add_to_sums(kSumVirial, virial);
    add_shear(shear);
  }
};
