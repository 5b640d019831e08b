// Bounds the groups of md_nearby.cuh. A warp takes one.
#include "md_nearby.cuh"

DEVICE GroupBounds bounds_of(const PointGroups& groups, int group) {
  const auto fractions_at = [&](int point) { return xyz(job.slots.particles[groups.atoms[point]]); };
  const uint3 anchor = fractions_at(group * kWarp);
  const float3 offset = Frame().separation(fractions_at(min(group * kWarp + lane_index(), groups.points - 1)), anchor);
  const float3 low = {warp_min(offset.x), warp_min(offset.y), warp_min(offset.z)};
  const float3 high = {warp_max(offset.x), warp_max(offset.y), warp_max(offset.z)};
  const float3 half = 0.5f * (high - low);
  // Fractions wrap, so a group that has flown apart has no bounds that hold from everywhere.
  const bool is_scattered = 8 * sqrtf(dot(half, half)) > least(job.control->box.widths_nm);
  return {anchor, low + half, is_scattered ? job.control->box.widths_nm : half};
}

KERNEL(kAtomThreads) bound_groups(Trace trace, int set) {
  record_launch(trace);
  const PointGroups& groups = job.point_groups[set];
  for (int group = warp_index(); group * kWarp < groups.points; group += warp_count()) {
    const GroupBounds bounds = bounds_of(groups, group);
    if (lane_index() == 0) groups.bounds[group] = bounds;
  }
}
