// Smooth particle-mesh Ewald: spreading the charges onto the mesh, and gathering forces from its potential.
//
// Each share of a charge is rounded to a whole number of quanta, chosen so that totals stay under 2²⁴. Floats
// add such numbers exactly and so in any order, and the FFT reads the mesh with no conversion.
#include "md_forces.cuh"
#include "md_splines.cuh"

namespace mesh {

// Room for the points that 32 neighbouring slots touch, at the usual spacings.
template <int kOrder>
constexpr int kTilePoints = kOrder == 4   ? 3072
                            : kOrder == 5 ? 5120
                                          : 7168;

DEVICE uint4 particle_in(int slot) { return slot < job.slots.count ? job.slots.particles[slot] : uint4{}; }

// One axis of the piece of mesh that a warp's charges touch.
struct Extent {
  int origin;
  int size;
  int own;  // this lane's point within it
};

DEVICE Extent extent_of(int axis, int point, int anchor_lane, bool is_charged, int order, int alignment) {
  const int points = job.mesh.points[axis];
  const int anchor = __shfl_sync(kAllLanes, point, anchor_lane);
  if (!is_charged) point = anchor;
  if (2 * (point - anchor) > points) point -= points;
  if (2 * (anchor - point) > points) point += points;
  const int low = warp_min(point) & -alignment;
  const int size = (warp_max(point) + order - low + alignment - 1) & -alignment;
  return {low < 0 ? low + points : low, size, point - low};
}

DEVICE void flush_tile(int4* tile, Extent x, Extent y, Extent z) {
  const int quads = z.size / 4;
  const float per_quads = reciprocal(quads);
  const float per_rows = reciprocal(y.size);
  for (int i = threadIdx.x; i < x.size * y.size * quads; i += kSpreadThreads) {
    const int4 quanta = tile[i];
    if ((quanta.x | quanta.y | quanta.z | quanta.w) == 0) continue;
    const int row = (i + 0.5f) * per_quads;
    const int plane = (row + 0.5f) * per_rows;
    const int mesh_x = wrapped(0, x.origin + plane);
    const int mesh_y = wrapped(1, y.origin + row - plane * y.size);
    float* to = job.mesh.charges + row_at(mesh_x, mesh_y);
    const int depth = z.origin + 4 * (i - row * quads);
    if (job.mesh.points[2] % 4 == 0) {
      atomic_add4(to + wrapped(2, depth), {float(quanta.x), float(quanta.y), float(quanta.z), float(quanta.w)});
    } else {
      atomicAdd(to + wrapped(2, depth + 0), float(quanta.x));
      atomicAdd(to + wrapped(2, depth + 1), float(quanta.y));
      atomicAdd(to + wrapped(2, depth + 2), float(quanta.z));
      atomicAdd(to + wrapped(2, depth + 3), float(quanta.w));
    }
  }
}

// Calls add(i, j, k, quanta) for this warp's share of the planes i of a charge.
template <int kOrder, typename Add>
DEVICE void for_each_share(const Place& place, float charge, Add add) {
  const Spline<kOrder> x(place.within.x);
  const Spline<kOrder> y(place.within.y);
  const Spline<kOrder> z(place.within.z);
  for (int i = threadIdx.x / kWarp; i < kOrder; i += kSpreadThreads / kWarp) {
    const float plane_share = job.mesh.quanta_per_e * charge * pick(x.weights, i);
#pragma unroll
    for (int j = 0; j < kOrder; j++) {
#pragma unroll
      for (int k = 0; k < kOrder; k++) add(i, j, k, __float2int_rn(plane_share * y.weights[j] * z.weights[k]));
    }
  }
}

// Where it can, this adds a row's points as two aligned fours.
template <int kOrder>
DEVICE void spread_without_tile(const Place& place, float charge) {
  const bool by_fours = kOrder == 4 && job.mesh.points[2] % 4 == 0;
  const int skipped = place.point.z % 4;
  float shares[kOrder];
  for_each_share<kOrder>(place, charge, [&](int i, int j, int k, int quanta) {
    float* row = job.mesh.charges + row_at(wrapped(0, place.point.x + i), wrapped(1, place.point.y + j));
    shares[k] = quanta;
    if (!by_fours) atomicAdd(row + wrapped(2, place.point.z + k), shares[k]);
    if (!by_fours || k < kOrder - 1) return;
    const auto at = [&](int depth) {
      return depth < skipped || depth - skipped > 3 ? 0 : pick(shares, depth - skipped);
    };
    const int low = place.point.z - skipped;
    atomic_add4(row + low, {at(0), at(1), at(2), at(3)});
    if (skipped > 0) atomic_add4(row + wrapped(2, low + 4), {at(4), at(5), at(6), 0});
  });
}

// A block takes 32 slots, a lane one of them in every warp. Their charges overlap, so summing them in a
// shared tile first saves most of the global atomics. Slots too far apart for a tile go straight to the mesh.
template <int kOrder>
DEVICE void spread(Trace trace) {
  record_launch(trace);
  __shared__ int4 tile[kTilePoints<kOrder> / 4];
  for (int first = blockIdx.x * kWarp; first < job.slots.count; first += gridDim.x * kWarp) {
    const uint4 particle = particle_in(first + lane_index());
    const float charge = charge_of(particle);
    const unsigned charged = __ballot_sync(kAllLanes, charge != 0);
    if (charged == 0) continue;
    // The others take their images nearest to one in the middle.
    const int anchor_lane = __ffs(charged >> 16 ? charged >> 16 << 16 : charged) - 1;
    const Place place(particle);
    const Extent x = extent_of(0, place.point.x, anchor_lane, charge != 0, kOrder, 1);
    const Extent y = extent_of(1, place.point.y, anchor_lane, charge != 0, kOrder, 1);
    const Extent z = extent_of(2, place.point.z, anchor_lane, charge != 0, kOrder, 4);

    const int* n = job.mesh.points;
    if (int64_t(x.size) * y.size * z.size > kTilePoints<kOrder> || x.size > n[0] || y.size > n[1] || z.size > n[2]) {
      if (charge != 0) spread_without_tile<kOrder>(place, charge);
      continue;
    }
    for (int i = threadIdx.x; i < x.size * y.size * z.size / 4; i += kSpreadThreads) tile[i] = {};
    __syncthreads();
    if (charge != 0) {
      int* corner = reinterpret_cast<int*>(tile) + (x.own * y.size + y.own) * z.size + z.own;
      for_each_share<kOrder>(place, charge, [&](int i, int j, int k, int quanta) {
        atomicAdd(corner + (i * y.size + j) * z.size + k, quanta);
      });
    }
    __syncthreads();
    // Each thread next clears the very entries that it has flushed, so no barrier is needed between.
    flush_tile(tile, x, y, z);
  }
}

// An atom's lanes take neighbouring depths, which lie together in memory. Each slot is loaded a turn ahead.
template <int kOrder>
DEVICE void gather(Trace trace, float times = 1) {
  record_launch(trace);
  const float3* reciprocal = job.control->box.reciprocal;
  const int* n = job.mesh.points;
  const float3 per_point[3] = {float(n[0]) * reciprocal[0], float(n[1]) * reciprocal[1], float(n[2]) * reciprocal[2]};
  const int own = threadIdx.x % kGatherLanes;
  const int stride = thread_count() / kGatherLanes;
  uint4 next = particle_in(thread_index() / kGatherLanes);
  for (int first = uniform(thread_index()) / kGatherLanes; first < job.slots.count; first += stride) {
    const int slot = first + lane_index() / kGatherLanes;
    const uint4 particle = next;
    next = particle_in(slot + stride);
    const Place place(particle);
    const Spline<kOrder> x(place.within.x);
    const Spline<kOrder> y(place.within.y);
    const Spline<kOrder> z(place.within.z);
    uint32_t rows[kOrder];
#pragma unroll
    for (int j = 0; j < kOrder; j++) rows[j] = opaque(uint32_t(potential_row_at(0, wrapped(1, place.point.y + j))));
    float3 slope = {};
#pragma unroll
    for (int lowest = 0; lowest < kOrder; lowest += kGatherLanes) {
      const int k = lowest + own;
      if (k >= kOrder) break;
      const int depth = wrapped(2, place.point.z + k);
      float3 sums = {};
#pragma unroll
      for (int i = 0; i < kOrder; i++) {
        const int start = potential_row_at(wrapped(0, place.point.x + i), 0);
        const float* plane = opaque(job.mesh.potential + (start + depth));
        float plain = 0;
        float along_y = 0;
#pragma unroll
        for (int j = 0; j < kOrder; j++) {
          const float value = __ldg(plane + rows[j]);
          plain += y.weights[j] * value;
          along_y += y.slopes[j] * value;
        }
        sums += {x.slopes[i] * plain, x.weights[i] * along_y, x.weights[i] * plain};
      }
      const float weight = pick(z.weights, k);
      slope += sums * float3{weight, weight, pick(z.slopes, k)};
    }
    slope = warp_sum3<kGatherLanes>(slope);
    if (own == 0 && charge_of(particle) != 0) {
      const float3 gradient = slope.x * per_point[0] + slope.y * per_point[1] + slope.z * per_point[2];
      add_force(slot, -(times * charge_of(particle)) * gradient);
    }
  }
}

}  // namespace mesh

KERNEL_WITH_RESIDENTS(kSpreadThreads, 12) mesh_spread4(Trace trace) { mesh::spread<4>(trace); }
KERNEL(kSpreadThreads) mesh_spread5(Trace trace) { mesh::spread<5>(trace); }
KERNEL(kSpreadThreads) mesh_spread6(Trace trace) { mesh::spread<6>(trace); }
KERNEL_WITH_RESIDENTS(kAtomThreads, kGatherResidents) mesh_gather4(Trace trace) { mesh::gather<4>(trace); }
KERNEL(kAtomThreads) mesh_gather5(Trace trace) { mesh::gather<5>(trace); }
KERNEL(kAtomThreads) mesh_gather6(Trace trace) { mesh::gather<6>(trace); }

// With multiple time steps.
KERNEL(kAtomThreads) mesh_gather4_weighted(Trace trace, int times) {
  mesh::gather<4>(trace, times);
}
KERNEL(kAtomThreads) mesh_gather5_weighted(Trace trace, int times) { mesh::gather<5>(trace, times); }
KERNEL(kAtomThreads) mesh_gather6_weighted(Trace trace, int times) { mesh::gather<6>(trace, times); }
