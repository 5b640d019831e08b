// The surface-area term (md.SurfaceAtom). A warp takes one sphere and lists those that overlap it. Each lane then takes
// one of those past all the others, and so finds the whole of that one's share of the force.
#include "md_forces.cuh"
#include "md_nearby.cuh"
#include "md_potentials.cuh"

namespace surface {

DEVICE int sphere_count() { return job.point_groups[kPointsSpheres].points; }

struct Buried {
  float area;
  float slope_over_r;
};

// The part of a sphere that lies inside another.
DEVICE Buried buried(float own_nm, float other_nm, float r2) {
  r2 = fmaxf(r2, kClosestSquared);
  const float inverse = rsqrtf(r2);
  const float excess = (own_nm * own_nm - other_nm * other_nm) * inverse;
  return {kPi * own_nm * (2 * own_nm - r2 * inverse - excess), kPi * own_nm * (excess * inverse - 1) * inverse};
}

struct Neighbour {
  float3 offset;
  float radius_nm;
  float weight;  // P3 + P4·Aij
  int atom;  // −1 for a sphere that is no neighbour
};

struct Centre {
  const int index;
  const SurfaceSphere own;
  Neighbour* const list;
  int count = 0;

  DEVICE Neighbour look_at(int other) const {
    if (other == index || other >= sphere_count()) return {{}, 0, 0, -1};
    const SurfaceSphere& sphere = job.surface.spheres[other];
    const float3 d = Frame().separation(xyz(job.slots.particles[sphere.atom]), xyz(job.slots.particles[own.atom]));
    const float reach = own.radius_nm + sphere.radius_nm;
    if (dot(d, d) >= reach * reach) return {{}, 0, 0, -1};
    const float area = buried(own.radius_nm, sphere.radius_nm, dot(d, d)).area;
    return {d, sphere.radius_nm, own.p3 + own.p4 * area, sphere.atom};
  }

  DEVICE void find_neighbours() {
    __syncwarp();  // the last sphere's list has been read
    const float reach_nm = own.radius_nm + job.surface.largest_radius_nm;
    for_each_near(job.point_groups[kPointsSpheres], reach_nm, xyz(job.slots.particles[own.atom]), [&](int other) {
      const Neighbour found = look_at(other);
      const unsigned ballot = __ballot_sync(kAllLanes, found.atom >= 0);
      const int place = count + rank_in(ballot);
      if (found.atom >= 0 && place < kSurfaceNeighbours) list[place] = found;
      count += __popc(ballot);
    });
    __syncwarp();
  }

  // In a collapsed structure that overfills the list, every sphere is a candidate.
  DEVICE int candidates() const { return count <= kSurfaceNeighbours ? count : sphere_count(); }
  DEVICE Neighbour candidate(int i) const { return count <= kSurfaceNeighbours ? list[i] : look_at(i); }

  // Adds the forces, and returns this lane's share of the area.
  DEVICE float run() const {
    float area = 0;
    float3 own_slope = {};
    for (int j = lane_index(); j < candidates(); j += kWarp) {
      const Neighbour a = candidate(j);
      if (a.atom < 0) continue;
      float covered = 0;
      float3 slope = {};
      for (int k = 0; k < candidates(); k++) {
        const Neighbour b = candidate(k);
        const float3 d = a.offset - b.offset;
        const float reach = a.radius_nm + b.radius_nm;
        if (k == j || b.atom < 0 || dot(d, d) >= reach * reach) continue;
        const Buried of_a = buried(a.radius_nm, b.radius_nm, dot(d, d));
        const Buried of_b = buried(b.radius_nm, a.radius_nm, dot(d, d));
        covered += of_a.area;
        slope += (a.weight * of_a.slope_over_r + b.weight * of_b.slope_over_r) * d;
      }
      const Buried inside = buried(own.radius_nm, a.radius_nm, dot(a.offset, a.offset));
      const float3 radial = (own.p2 + own.p4 * covered) * inside.slope_over_r * a.offset;
      area += own.p2 * inside.area + a.weight * covered;
      own_slope -= radial;
      add_force(a.atom, -job.surface.tension * (slope + radial));
    }
    own_slope = warp_sum3(own_slope);
    if (lane_index() == 0 && (count > 0 || !job.surface.skips_lone_atoms)) {
      add_force(own.atom, -job.surface.tension * own_slope);
      area += own.p1 * 4 * kPi * own.radius_nm * own.radius_nm;
    }
    return area;
  }
};

}  // namespace surface

// With no box, an atom's slot is its number.
KERNEL(kPairThreads) surface_area(Trace trace, int measures) {
  record_launch(trace);
  __shared__ surface::Neighbour lists[kPairThreads / kWarp][kSurfaceNeighbours];
  for (int index = warp_index(); index < surface::sphere_count(); index += warp_count()) {
    surface::Centre centre = {index, job.surface.spheres[index], lists[threadIdx.x / kWarp]};
    centre.find_neighbours();
    const float area = centre.run();
    if (measures) add_to_sum(kSumBorn, job.surface.tension * area);
  }
}

// The pairwise estimate (md.ShieldingAtom). A warp takes one sphere past all the others.
KERNEL(kPairThreads) surface_shielding(Trace trace, int measures) {
  record_launch(trace);
  const Frame frame;
  const PointGroups& groups = job.point_groups[kPointsShields];
  for (int index = warp_index(); index < groups.points; index += warp_count()) {
    const Shield own = job.surface.shields[index];
    const uint3 centre = xyz(job.slots.particles[own.atom]);
    float area = 0;
    float3 slope = {};
    for_each_near(groups, own.radius_nm + job.surface.largest_radius_nm, centre, [&](int j) {
      if (j >= groups.points) return;
      const Shield other = job.surface.shields[j];
      const float3 d = frame.separation(centre, xyz(job.slots.particles[other.atom]));
      const float reach = own.radius_nm + other.radius_nm;
      if (j == index || dot(d, d) >= reach * reach) return;
      const float r = sqrtf(fmaxf(dot(d, d), kClosestSquared));
      const float width = own.width_nm + other.width_nm;
      const float inverse = width * reciprocal(width + reach - r);
      const float inverse2 = inverse * inverse;
      const float inverse4 = inverse2 * inverse2;
      const float inverse10 = inverse4 * inverse4 * inverse2;
      const float strength = own.strength_nm * other.strength_nm;
      area -= strength * (3 - 5 * inverse4 + 2 * inverse10) * (1.0f / 6);
      slope += strength * (20.0f / 3) * (inverse4 - inverse10) * inverse * reciprocal(width * r) * d;
    });
    slope = warp_sum3(slope);
    if (lane_index() == 0) add_force(own.atom, -job.surface.tension * slope);
    if (measures) add_to_sum(kSumBorn, job.surface.tension * area);
  }
}
