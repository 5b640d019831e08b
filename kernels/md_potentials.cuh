// The terms between two atoms. Each gives its energy and −(dU/dr)/r; the compiler drops an unused energy.
#pragma once
#include "md_state.cuh"

struct PairTerm {
  float energy;
  float force_over_r;
};

// Where energies are wanted, closer atoms count as mdmath.MinDistanceNM apart, which keeps r⁻¹⁴ finite.
constexpr float kClosestSquared = 0.003f * 0.003f;

// A kernel made for one modifier takes the Coulomb cutoff for granted. This one reads both from the shape.
constexpr int kAnyModifier = -1;

// c holds 6·C6 and 12·C12. With an inverse distance of zero, only a shift or a switch is left.
template <int kModifier>
DEVICE PairTerm lennard_jones(const LjShape& shape, float2 c, float r2, float inverse) {
  const int modifier = kModifier == kAnyModifier ? shape.modifier : kModifier;
  const PowerShape& six = shape.dispersion;
  const PowerShape& twelve = shape.repulsion;
  const float inverse2 = inverse * inverse;
  const float inverse3 = inverse2 * inverse;
  const float inverse6 = inverse3 * inverse3;
  const float c6 = c.x * (1.0f / 6);
  const float c12 = c.y * (1.0f / 12);
  // r⁻¹² is never formed: it overflows for the atoms that a soft core lets through each other, whose C12 here is 0.
  float energy = (c12 * inverse6 - c6) * inverse6 - (c12 * twelve.shift - c6 * six.shift);
  float force_r = (c.y * inverse6 - c.x) * inverse6;

  if (modifier == kLjForceSwitch) {
    const float r = r2 * inverse;
    const float t = fmaxf(r - shape.switch_nm, 0);
    const float a = c.y * twelve.a - c.x * six.a;
    const float b = c.y * twelve.b - c.x * six.b;
    energy -= t * t * t * (a * (1.0f / 3) + 0.25f * b * t);
    force_r += t * t * r * (a + b * t);
  } else if (modifier == kLjPotentialSwitch) {
    const float r = r2 * inverse;
    const float t = __saturatef((r - shape.switch_nm) * shape.switch_scale);
    const float t2 = t * t;
    const float factor = 1 + t2 * t * (-10 + t * (15 - 6 * t));
    const float bump = t - t2;
    force_r = force_r * factor + energy * r * (bump * bump) * (30 * shape.switch_scale);
    energy *= factor;
  } else if (modifier == kLjCharmmSwitch) {
    const float past_switch = fmaxf(r2 - shape.switch_squared, 0);
    const float to_cutoff = shape.cutoff_squared - shape.switch_squared - past_switch;
    const float factor = to_cutoff * to_cutoff * (to_cutoff + 3 * past_switch) * shape.switch_scale;
    force_r = force_r * factor + energy * 12 * r2 * to_cutoff * past_switch * shape.switch_scale;
    energy *= factor;
  } else if (modifier == kLjCharmmForceSwitch && r2 > shape.switch_squared) {
    const float repulsion = twelve.a * (inverse6 - twelve.b);
    const float dispersion = six.a * (inverse3 - six.b);
    energy = c12 * repulsion * (inverse6 - twelve.b) - c6 * dispersion * (inverse3 - six.b);
    force_r = c.y * repulsion * inverse6 - c.x * dispersion * inverse3;
  }
  if (kModifier == kAnyModifier && r2 >= shape.cutoff_squared) return {0, 0};
  return {energy, force_r * inverse2};
}

// The force alone under a force switch, where c is from the switch's table.
DEVICE PairTerm force_switched(float4 c, float r2, float inverse) {
  const float t = __saturatef(r2 * inverse - job.pairs.lj.switch_nm);
  const float inverse2 = inverse * inverse;
  const float inverse3 = inverse2 * inverse;
  const float inverse6 = inverse3 * inverse3;
  const float plain = (c.y * inverse6 - c.x) * inverse6;
  return {0, (plain * inverse + t * t * (c.z + c.w * t)) * inverse};
}

// The Coulomb terms are per unit of k·qq. For an excluded pair, whose direct term is absent, direct is zero;
// otherwise it is 1/r. Plain Coulomb is a reaction field with no constants.
DEVICE PairTerm reaction_field(float r2, float direct) {
  const float energy = direct + job.pairs.krf * r2 - job.pairs.crf;
  const float force_over_r = direct * direct * direct - 2 * job.pairs.krf;
  return {energy, force_over_r};
}

// Takes the mesh's share off a force over r. That is a rational function of r², fitted by the host, which needs no
// exponential.
DEVICE float less_mesh_share(float force_over_r, float r2) {
  const EwaldFit& fit = job.pairs.mesh_share;
  float numerator = 1;
  float denominator = fit.denominator[kEwaldDegree];
#pragma unroll
  for (int power = kEwaldDegree - 2; power >= 0; power--) numerator = numerator * r2 + fit.numerator[power];
#pragma unroll
  for (int power = kEwaldDegree - 1; power >= 0; power--) denominator = denominator * r2 + fit.denominator[power];
  return force_over_r - fit.constant - numerator * reciprocal(denominator);
}

// The slow part of the force over r (mdmath.SlowCoulomb).
DEVICE float slow_coulomb(float r2) { return less_mesh_share(2 * job.pairs.krf, r2); }

DEVICE PairTerm ewald(float r2, float inverse, float direct) {
  const float shift = direct > 0 ? job.pairs.coulomb_shift : 0;
  const float energy = direct - shift - erff(job.pairs.beta_per_nm * r2 * inverse) * inverse;
  return {energy, less_mesh_share(direct * direct * direct, r2)};
}
