// Where a charge lies on the mesh, and its weights there.
#pragma once
#include "md_state.cuh"

namespace mesh {

template <int kOrder>
struct Spline {
  float weights[kOrder] = {1};
  float slopes[kOrder];

  // Weight i belongs to the i-th point after the charge's own; t is the charge's place in its cell.
  DEVICE Spline(float t) {
    if constexpr (kOrder == 4) {
      cubic(t);
    } else {
      by_recursion(t);
    }
  }

  DEVICE void cubic(float t) {
    const float s = 1 - t;
    const float t2 = t * t;
    const float s2 = s * s;
    weights[0] = 1.0f / 6 * s * s2;
    weights[1] = (0.5f * t - 1) * t2 + 2.0f / 3;
    weights[2] = (0.5f * s - 1) * s2 + 2.0f / 3;
    weights[3] = 1.0f / 6 * t * t2;
    slopes[0] = -0.5f * s2;
    slopes[1] = (1.5f * t - 2) * t;
    slopes[2] = (2 - 1.5f * s) * s;
    slopes[3] = 0.5f * t2;
  }

  DEVICE void by_recursion(float t) {
#pragma unroll
    for (int n = 2; n <= kOrder; n++) {
#pragma unroll
      for (int i = n - 1; i >= 0; i--) {
        const float below = i > 0 ? weights[i - 1] : 0;
        const float own = i < n - 1 ? weights[i] : 0;
        slopes[i] = below - own;
        const float rising = i > 0 ? (t + (n - 1 - i)) * below : 0;
        const float falling = i < n - 1 ? (i + 1 - t) * own : 0;
        weights[i] = (rising + falling) * (1.0f / (n - 1));
      }
    }
  }
};

// An index that is not known when compiling would push the array out of the registers.
template <int kCount>
DEVICE float pick(const float (&values)[kCount], int index) {
  float picked = values[0];
#pragma unroll
  for (int i = 1; i < kCount; i++) picked = index == i ? values[i] : picked;
  return picked;
}

struct Place {
  int3 point;
  float3 within;

  DEVICE Place(uint4 particle) {
    const uint3 f = {particle.x - job.mesh.origin.x, particle.y - job.mesh.origin.y, particle.z - job.mesh.origin.z};
    const int* n = job.mesh.points;
    point = {int(__umulhi(f.x, n[0])), int(__umulhi(f.y, n[1])), int(__umulhi(f.z, n[2]))};
    within = float(1 / kFixedPerBox) * float3{float(f.x * n[0]), float(f.y * n[1]), float(f.z * n[2])};
  }
};

// For a point less than one mesh beyond the end.
DEVICE int wrapped(int axis, int point) { return min(uint32_t(point), uint32_t(point - job.mesh.points[axis])); }
DEVICE int row_at(int x, int y) { return (x * job.mesh.points[1] + y) * job.mesh.points[2]; }
DEVICE int potential_row_at(int x, int y) { return (x * job.mesh.points[1] + y) * job.mesh.potential_depth; }

}  // namespace mesh
