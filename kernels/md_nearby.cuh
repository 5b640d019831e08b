// Passes over the points that are out of reach in a large system with no box. Consecutive atoms of a molecule lie close
// together, so each 32 share their bounds. A lane meets the rest in the same order as ever, which keeps the bits.
#pragma once
#include "md_state.cuh"

DEVICE bool is_within(float reach_nm, uint3 fractions, const GroupBounds& bounds) {
  constexpr float kRoundingNM = 1e-3f;
  const float3 gap = magnitudes(Frame().separation(fractions, bounds.anchor) - bounds.middle_nm) - bounds.half_nm;
  const float3 apart = {fmaxf(gap.x, 0), fmaxf(gap.y, 0), fmaxf(gap.z, 0)};
  return sqrtf(dot(apart, apart)) <= reach_nm + kRoundingNM;
}

// Calls visit(point) in all lanes, for each group that may be within reach. The last group may run past the points.
template <typename Visit>
DEVICE void for_each_near(const PointGroups& groups, float reach_nm, uint3 fractions, Visit visit) {
  const int count = whole_warps(groups.points) / kWarp;
  for (int first = 0; first < count; first += kWarp) {
    const int group = first + lane_index();
    const bool is_near = group < count && (!groups.bounds || is_within(reach_nm, fractions, groups.bounds[group]));
    for (unsigned near = __ballot_sync(kAllLanes, is_near); near != 0; near &= near - 1) {
      visit((first + __ffs(near) - 1) * kWarp + lane_index());
    }
  }
}
