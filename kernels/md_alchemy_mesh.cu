// The perturbed charges on the mesh.
//
// The mesh's energy E is quadratic in the charges. So with q the blended charges and Δ their change from A to B,
//   (1 − λ)·E(A) + λ·E(B) = E(q) + E(√(λ(1 − λ))·Δ), and
//   E(B) − E(A) = Σ Δ·φ(q) + (½ − λ)·Σ Δ·φ(Δ).
// Only the first pass through the mesh has the whole system. The others spread and gather the perturbed atoms alone.
#include "md_alchemy.cuh"
#include "md_splines.cuh"

namespace alchemy {

DEVICE float charge_in(int pass, const PerturbedAtom& atom) {
  const float lambda = lambda_of(kComponentCoulomb);
  const float change = atom.charges[1] - atom.charges[0];
  if (pass == kPassBlended) return atom.charges[0] + lambda * change;
  if (pass == kPassRemainder) return sqrtf(fmaxf(lambda * (1 - lambda), 0)) * change;
  return pass == kPassChange ? change : 0;
}

// A warp takes one atom, and each lane some of its points. It reads the potential of one pass, and spreads the next.
template <int kOrder>
DEVICE void pass_atom(const PerturbedAtom& atom, int gathered, int spread, int work) {
  const int slot = job.atoms.slot_of[atom.atom];
  const mesh::Place place(job.slots.particles[slot]);
  const mesh::Spline<kOrder> x(place.within.x);
  const mesh::Spline<kOrder> y(place.within.y);
  const mesh::Spline<kOrder> z(place.within.z);
  const float quanta = job.mesh.quanta_per_e * charge_in(spread, atom);
  float potential = 0;
  float3 slope = {};
  for (int own = lane_index(); own < kOrder * kOrder * kOrder; own += kWarp) {
    const int i = own / (kOrder * kOrder);
    const int j = own / kOrder % kOrder;
    const int k = own % kOrder;
    const int mesh_x = mesh::wrapped(0, place.point.x + i);
    const int mesh_y = mesh::wrapped(1, place.point.y + j);
    const int depth = mesh::wrapped(2, place.point.z + k);
    const float3 w = {mesh::pick(x.weights, i), mesh::pick(y.weights, j), mesh::pick(z.weights, k)};
    const float3 dw = {mesh::pick(x.slopes, i), mesh::pick(y.slopes, j), mesh::pick(z.slopes, k)};
    float* charge = job.mesh.charges + mesh::row_at(mesh_x, mesh_y) + depth;
    if (quanta != 0) atomicAdd(charge, rintf(quanta * w.x * w.y * w.z));
    const float value = gathered == kPassNone ? 0 : job.mesh.potential[mesh::potential_row_at(mesh_x, mesh_y) + depth];
    potential += w.x * w.y * w.z * value;
    slope += value * float3{dw.x * w.y * w.z, w.x * dw.y * w.z, w.x * w.y * dw.z};
  }
  if (gathered == kPassNone) return;
  if (work & kStepLambdas && gathered != kPassRemainder) {
    const float share = gathered == kPassChange ? 0.5f - lambda_of(kComponentCoulomb) : 1;
    add_to_lambda_sum(kLambdaSumMesh, share * charge_in(kPassChange, atom) * potential);
  }
  slope = warp_sum3(slope);
  if (gathered == kPassChange || lane_index() != 0) return;
  const float3* reciprocal = job.control->box.reciprocal;
  const int* n = job.mesh.points;
  float3 gradient = slope.x * n[0] * reciprocal[0];
  gradient += slope.y * n[1] * reciprocal[1];
  gradient += slope.z * n[2] * reciprocal[2];
  add_force(slot, -charge_in(gathered, atom) * gradient);
}

template <int kOrder>
DEVICE void pass_mesh(Trace trace, int passes, int work) {
  record_launch(trace);
  for (int place = warp_index(); place < job.alchemy->atom_count; place += warp_count()) {
    pass_atom<kOrder>(job.alchemy->atoms[place], passes / kPassCount, passes % kPassCount, work);
  }
}

}  // namespace alchemy

// passes is the one to gather times kPassCount, plus the one to spread.
KERNEL(kAtomThreads) alchemy_mesh4(Trace trace, int passes, int work) {
  alchemy::pass_mesh<4>(trace, passes, work);
}
KERNEL(kAtomThreads) alchemy_mesh5(Trace trace, int passes, int work) { alchemy::pass_mesh<5>(trace, passes, work); }
KERNEL(kAtomThreads) alchemy_mesh6(Trace trace, int passes, int work) { alchemy::pass_mesh<6>(trace, passes, work); }
