// The fused update. Four lanes take a unit (a water, an atom with its hydrogens, or a lone atom) through the
// thermostat, kick, move and constraints, clear its forces and write its next particles. Each lane has one atom,
// so that memory is read in runs, and each but the first has one constraint.
//
// It works in single precision on offsets and moves, which are small, and adds to the double positions once.
#include "md_unit.cuh"

namespace units {

DEVICE void measure_constraint_group(const ConstraintGroupSums& own, double3 origin, bool is_unit) {
  ConstraintGroupSums sums = {warp_sum<kUnitLanes>(own.mass),    warp_sum<kUnitLanes>(own.fixed_atoms),
                              warp_sum3<kUnitLanes>(own.moment), warp_sum3<kUnitLanes>(own.momentum),
                              warp_sum3<kUnitLanes>(own.force),  warp_sum3<kUnitLanes>(own.offset_force)};
  const bool counts = is_unit && place_in_unit() == 0;
  add_to_sums(kSumVirial, counts ? sums.virial(origin) : float3{});
  add_to_sums(kSumConstraintGroupKinetic, counts ? sums.kinetic() : float3{});
  if (!job.samples_shear) return;
  sums.offset_shear = warp_sum3<kUnitLanes>(own.offset_shear);
  add_shear(counts ? sums.shear(origin) : float3{});
}

// A large system's atoms come from device memory, so each unit asks for those of one that starts later.
// This is about half of the units that a large card holds at once.
constexpr int kUnitsAhead = 12288;

DEVICE void prefetch_atom(int atom) {
  if (atom < 0) return;
  prefetch(job.atoms.slot_of + atom);
  prefetch(job.atoms.traits + atom);
  prefetch(job.atoms.positions + atom);
  prefetch(job.atoms.velocities + atom);
}

// The whole warp comes through here. A lane with no atom follows its unit's first, and stores nothing.
template <bool kLangevin, bool kMeasured>
DEVICE void advance(Trace trace, int work, const Unit& unit, bool is_unit, int later_atom) {
  const float dt = job.motion.time_step_ps;
  const bool has_wide_forces = job.batch->has_wide_forces;
  const bool is_halted = halted_before_update(trace);
  const bool has_atom = unit.atoms[place_in_unit()] >= 0;
  const bool is_present = is_unit && has_atom;
  const int atom = unit.atoms[has_atom ? place_in_unit() : 0];
  const int slot = job.atoms.slot_of[atom];
  const AtomTraits traits = job.atoms.traits[atom];
  const double3 position = job.atoms.positions[atom];
  const float4 stored = job.atoms.velocities[atom];
  prefetch_atom(later_atom);
  const float3 force = is_present ? take_force(slot, has_wide_forces) : float3{};
  const float inverse_mass = stored.w;

  const double3 origin = {from_lane(position.x, 0), from_lane(position.y, 0), from_lane(position.z, 0)};
  const float3 offset = narrow(position - origin);
  const float3 start = coupled_velocity(xyz(stored), inverse_mass, traits.temperature_group, work);
  const bool is_triangle = unit.is_triangle;
  const float length_squared = place_in_unit() > 0 ? unit.lengths_squared[place_in_unit() - 1] : 0;
  const Constraints constraints(is_triangle, length_squared, inverse_mass, offset);

  // Asked this late, it holds up no load. The forces of a halted step are dropped anyway.
  if (uniform(is_halted)) return;
  const float3 kicked = limited(start + dt * inverse_mass * force);
  float3 velocity = kicked;
  if (kLangevin)
    velocity += constraints.project(langevin_change(trace, kicked, inverse_mass, traits.temperature_group, atom));
  const float3 move = 0.5f * dt * (kicked + velocity);
  float3 correction;
  const bool is_constrained = constraints.constrain(move, correction);
  velocity += reciprocal(dt) * correction;

  const bool is_atom_wild = is_present && !(guard_force(trace, atom, force) && guard_move(trace, atom, move));
  const bool is_wild = any_in_unit(is_atom_wild);
  if (is_present && !is_constrained) halt(trace, kHaltConstraintFailed, atom);
  if (is_present && is_constrained && !is_wild) {
    const double3 moved = position + widen(move + correction);
    job.slots.particles[slot] = particle_at(moved, traits.charge);
    job.atoms.positions[atom] = moved;
    job.atoms.velocities[atom] = {velocity.x, velocity.y, velocity.z, inverse_mass};
    count_if_limited(kicked);
  }
  if (kMeasured) {
    ConstraintGroupSums sums;
    if (is_present) sums.add(inverse_mass, offset, start, force);
    measure_constraint_group(sums, origin, is_unit);
    const float kinetic = is_present ? 0.5f * sums.mass * (dot(start, start) + dot(velocity, velocity)) : 0;
    add_to_sum(kSumKinetic, kinetic);
  }
}

template <bool kLangevin, bool kMeasured>
DEVICE void run(Trace trace, int work) {
  record_launch(trace);
  const int count = job.motion.unit_count;
  for (int first = uniform(thread_index()); first < count * kUnitLanes; first += thread_count()) {
    const int index = (first + lane_index()) / kUnitLanes;
    const Unit& unit = job.motion.units[min(index, count - 1)];
    const int later = index + kUnitsAhead;
    const int later_atom = later < count ? job.motion.units[later].atoms[place_in_unit()] : -1;
    advance<kLangevin, kMeasured>(trace, work, unit, index < count, later_atom);
  }
}

}  // namespace units

// A large system's update waits on memory, so these are the most blocks that spill no registers.
KERNEL_WITH_RESIDENTS(kUpdateThreads, HOPPER_RESIDENTS(6)) update(Trace trace, int work) {
  units::run<false, false>(trace, work);
}
KERNEL(kUpdateThreads) update_energy(Trace trace, int work) { units::run<false, true>(trace, work); }
KERNEL_WITH_RESIDENTS(kUpdateThreads, HOPPER_RESIDENTS(5)) update_langevin(Trace trace, int work) { units::run<true, false>(trace, work); }
KERNEL(kUpdateThreads) update_langevin_energy(Trace trace, int work) { units::run<true, true>(trace, work); }

template <bool kInertia>
DEVICE void scale_each_unit(Trace trace) {
  record_launch(trace);
  if (halted(trace)) return;
  for (int index = thread_index(); index < job.motion.unit_count; index += thread_count()) {
    const Unit unit = job.motion.units[index];
    const double3 origin = job.atoms.positions[unit.atoms[0]];
    ConstraintGroupSums sums;
    for (const int atom : unit.atoms) {
      if (atom < 0) continue;
      const float4 velocity = job.atoms.velocities[atom];
      sums.add(velocity.w, narrow(job.atoms.positions[atom] - origin), xyz(velocity), {});
    }
    const double3 shift = barostat_shift(sums.centre(origin));
    for (const int atom : unit.atoms) {
      if (atom < 0) continue;
      move_atom(atom, job.atoms.positions[atom] + shift);
      if (kInertia) slow_atom(atom, sums);
    }
  }
}

KERNEL(kAtomThreads) scale_units(Trace trace) { scale_each_unit<false>(trace); }
KERNEL(kAtomThreads) scale_units_inertia(Trace trace) { scale_each_unit<true>(trace); }
