// Generalized Born, by the three passes and the formulas of sim/md/mdmath/born.go. In each, a warp takes one
// atom past all the others that may be within reach.
#include "md_forces.cuh"
#include "md_nearby.cuh"
#include "md_rare_pairs.cuh"

namespace born {

struct Descreening {
  float integral;
  float slope;
};

DEVICE Descreening descreening(const BornSphere& own, const BornSphere& other, float r, float inverse) {
  const float s = other.scaled_nm;
  const float reach = job.born.max_radius_nm;
  if (r > reach + s) return {0, 0};
  float integral = 0;
  float slope = 0;
  if (r > 4 * s && r + s <= reach) {
    const float t = s * s * inverse * inverse;
    const float lead = t * s * inverse * inverse;
    integral = lead * (1.0f / 3 + t * (2.0f / 5 + t * (3.0f / 7 + t * (4.0f / 9 + t * (5.0f / 11)))));
    slope = -lead * inverse * (4.0f / 3 + t * (12.0f / 5 + t * (24.0f / 7 + t * (40.0f / 9 + t * (60.0f / 11)))));
  } else if (r + s > own.core_nm) {
    const float outer = fminf(r + s, reach);
    const float near = reciprocal(fmaxf(own.core_nm, fabsf(r - s)));
    const float far = reciprocal(outer);
    const float squares = near * near - far * far;
    const float logarithm = logf(near * outer);
    integral = (near - far) / 2 + ((s * s - r * r) * squares / 8 - logarithm / 4) * inverse;
    slope = (logarithm / 4 - (s * s + r * r) * squares / 8) * inverse * inverse;
    if (s - r > own.core_nm) integral += reciprocal(own.core_nm) - near;
  }
  if (job.born.neck_scale != 0 && r < own.radius_nm + other.radius_nm + job.born.neck_reach_nm) {
    const float2 neck = job.born.necks[own.neck_row * job.born.neck_rows + other.neck_row];
    const float d = 10 * (r - neck.x);
    const float d2 = d * d;
    const float shape = reciprocal(1 + d2 + 0.3f * d2 * d2 * d2);
    integral += job.born.neck_scale * neck.y * shape;
    slope -= job.born.neck_scale * neck.y * shape * shape * 10 * d * (2 + 1.8f * d2 * d2);
  }
  return {integral, slope};
}

DEVICE void set_radius(int atom, const BornSphere& sphere, float integral) {
  float inverse = 1 / sphere.core_nm - integral;
  float rate = 1;
  if (job.born.is_rescaled) {
    const float3 c = job.born.rescalings[atom];
    const float psi = integral * sphere.core_nm;
    const float bounded = tanhf(psi * (c.x + psi * (psi * c.z - c.y)));
    inverse = 1 / sphere.core_nm - bounded / sphere.radius_nm;
    rate = (1 - bounded * bounded) * (c.x + psi * (3 * psi * c.z - 2 * c.y)) * sphere.core_nm / sphere.radius_nm;
  }
  const bool is_bounded = inverse > job.born.least_inverse;
  job.born.radii_nm[atom] = is_bounded ? 1 / inverse : job.born.buried_radius_nm;
  job.born.by_integral[atom] = is_bounded ? rate / (inverse * inverse) : 0;
}

// Calls visit(other, its particle, the vector from it) for this lane's share of the atoms, the atom itself too.
template <typename Visit>
DEVICE void for_each_other(int atom, float reach_nm, Visit visit) {
  const Frame frame;
  const uint3 own = xyz(job.slots.particles[atom]);
  for_each_near(job.point_groups[kPointsAtoms], reach_nm, own, [&](int other) {
    if (other >= job.atoms.count) return;
    const uint4 particle = job.slots.particles[other];
    visit(other, particle, frame.separation(own, xyz(particle)));
  });
}

template <bool kEnergies, bool kFaded = false>
DEVICE void sum_pairs(Trace trace) {
  record_launch(trace);
  for (int atom = warp_index(); atom < job.atoms.count; atom += warp_count()) {
    const float radius = job.born.radii_nm[atom];
    const float charge = job.pairs.coulomb_constant * charge_of(job.slots.particles[atom]);
    float total = 0;
    float by_radius = 0;
    float3 force = {};
    for_each_other(atom, sqrtf(job.pairs.cutoff_squared), [&](int other, uint4 particle, float3 d) {
      const float r2 = dot(d, d);
      const float other_radius = job.born.radii_nm[other];
      const float product = radius * other_radius;
      if (r2 >= job.pairs.cutoff_squared) return;
      const float exponent = r2 * reciprocal(4 * product);
      const float overlap = expf(-exponent);
      const float f2 = r2 + product * overlap;
      const float inverse = rsqrtf(f2);
      float charges = charge * charge_of(particle);
      const float solvent = job.born.per_solvent_dielectric * expf(-job.born.kappa_per_nm * f2 * inverse);
      const float energy = (solvent - job.born.per_solute_dielectric) * inverse;
      if (kFaded) {
        const Fade fade(r2);
        force += charges * energy * fade.fall_over_r * d;
        charges *= fade.factor;
      }
      const float slope_over_f = -charges * (energy + job.born.kappa_per_nm * solvent) * inverse * inverse;
      total += charges * energy / 2;
      by_radius += slope_over_f * overlap * (1 + exponent) / 2 * other_radius;
      force -= slope_over_f * (1 - overlap / 4) * d;
    });
    force = warp_sum3(force);
    by_radius = warp_sum(by_radius);
    if (lane_index() == 0) {
      add_force(atom, force);
      job.born.by_integral[atom] *= by_radius;
    }
    if (kEnergies) add_to_sum(kSumBorn, total);
  }
}

}  // namespace born

KERNEL(kPairThreads) born_radii(Trace trace) {
  record_launch(trace);
  for (int atom = warp_index(); atom < job.atoms.count; atom += warp_count()) {
    const BornSphere own = job.born.spheres[atom];
    float integral = 0;
    born::for_each_other(atom, job.born.screening_reach_nm, [&](int other, uint4, float3 d) {
      const float r2 = fmaxf(dot(d, d), kClosestSquared);
      const float inverse = rsqrtf(r2);
      if (other != atom) integral += born::descreening(own, job.born.spheres[other], r2 * inverse, inverse).integral;
    });
    integral = warp_sum(integral);
    if (lane_index() == 0) born::set_radius(atom, own, integral);
  }
}

KERNEL(kPairThreads) born_pairs(Trace trace) { born::sum_pairs<false>(trace); }
KERNEL(kPairThreads) born_pairs_energy(Trace trace) { born::sum_pairs<true>(trace); }
KERNEL(kPairThreads) born_pairs_faded(Trace trace) { born::sum_pairs<false, true>(trace); }
KERNEL(kPairThreads) born_pairs_faded_energy(Trace trace) { born::sum_pairs<true, true>(trace); }

KERNEL(kPairThreads) born_chain(Trace trace) {
  record_launch(trace);
  for (int atom = warp_index(); atom < job.atoms.count; atom += warp_count()) {
    const BornSphere own = job.born.spheres[atom];
    const float own_weight = job.born.by_integral[atom];
    float3 force = {};
    // The atom itself adds nothing, its vector being zero.
    born::for_each_other(atom, job.born.screening_reach_nm, [&](int other, uint4, float3 d) {
      const BornSphere sphere = job.born.spheres[other];
      const float r2 = fmaxf(dot(d, d), kClosestSquared);
      const float inverse = rsqrtf(r2);
      const float r = r2 * inverse;
      const float slope = own_weight * born::descreening(own, sphere, r, inverse).slope +
                          job.born.by_integral[other] * born::descreening(sphere, own, r, inverse).slope;
      force -= slope * inverse * d;
    });
    force = warp_sum3(force);
    if (lane_index() == 0) add_force(atom, force);
  }
}
