// Builds each cluster's pair list: the single atoms within reach of any of its eight. About half of the pairs
// in such a list lie inside the cutoff, against a third in a list of whole clusters.
//
// One warp searches for one cluster, from columns to clusters to atoms, always in the same order. An entry is
// a slot and a mask of the cluster's atoms that exclude it. It needs no periodic shift, since fractions wrap.
// The few clusters that hold excluded atoms come last, so that most turns of the pair kernels need no mask.
// After them comes the shell: the atoms so far out that only the second half of the list's life needs them.
//
// The whole warp takes each turn of every loop. The compiler then knows that it stays together, and keeps the home
// atoms in the warp's uniform registers: a third off the time, on an H200.
#include "md_state.cuh"

namespace search {

// The clusters that hold atoms excluded by the home cluster's, in an open hash table.
constexpr int kTableSize = 128;
constexpr int kEmpty = -1;

// The clusters within reach wait in a queue, so that their atoms are loaded in one long run.
constexpr int kQueueSize = 128;
// Atoms of the shell that find no room here are listed with the others.
constexpr int kShellSize = 160;

struct Workspace {
  int keys[kTableSize];
  uint32_t masks[kTableSize][2];  // a byte for each atom of the cluster
  int plain[kQueueSize];  // the last slot with an atom, of each cluster
  int excluded[kTableSize];  // likewise, of those in the table
  uint8_t table_places[kTableSize];  // of those
  uint32_t shell[kShellSize];
};

// Of two clusters, the one that has the other in the half of the ring ahead of it lists the pair.
DEVICE bool owns(int home, int other, int clusters) {
  const int ahead = other - home + (other < home ? clusters : 0);
  return 2 * ahead < clusters || (2 * ahead == clusters && home < other);
}

DEVICE int first_probe(int cluster) { return cluster * 0x9e3779b1u >> 25; }

// Marks a slot as excluded by a home atom, if asked. Returns whether there was room.
DEVICE bool exclude(Workspace& work, bool is_asked, int home_place, int slot) {
  const int cluster = slot / kClusterAtoms;
  const int place = slot % kClusterAtoms;
  bool is_left = is_asked;
#pragma unroll 1
  for (int probe = 0; probe < kTableSize && __any_sync(kAllLanes, is_left); probe++) {
    const int at = (first_probe(cluster) + probe) % kTableSize;
    const int key = is_left ? atomicCAS(&work.keys[at], kEmpty, cluster) : kEmpty;
    if (is_left && (key == kEmpty || key == cluster)) {
      atomicOr(&work.masks[at][place / 4], 1u << (place % 4 * 8 + home_place));
      is_left = false;
    }
  }
  return !is_left;
}

// A cluster's place in the table, if asked and there.
DEVICE int find(const Workspace& work, bool is_asked, int cluster) {
  int found = kEmpty;
  bool is_left = is_asked;
#pragma unroll 1
  for (int probe = 0; probe < kTableSize && __any_sync(kAllLanes, is_left); probe++) {
    const int at = (first_probe(cluster) + probe) % kTableSize;
    const int key = work.keys[at];
    if (is_left && key == cluster) found = at;
    is_left &= key != cluster && key != kEmpty;
  }
  return found;
}

DEVICE void gather_exclusions(Trace trace, Workspace& work, int home, int clusters) {
#pragma unroll
  for (int first = 0; first < kTableSize; first += kWarp) {
    work.keys[first + lane_index()] = kEmpty;
    work.masks[first + lane_index()][1] = 0;
    work.masks[first + lane_index()][0] = 0;
  }
  __syncwarp();
  constexpr int kLanesAnAtom = kWarp / kClusterAtoms;
  const int place = lane_index() / kLanesAnAtom;
  const int slot = home * kClusterAtoms + place;
  const int atom = job.slots.atom_of[slot];
  const int start = atom < 0 ? 0 : job.atoms.exclusion_start[atom];
  const int end = atom < 0 ? 0 : job.atoms.exclusion_start[atom + 1];
  bool fits = exclude(work, atom >= 0, place, slot);
  for (int i = start + lane_index() % kLanesAnAtom; __any_sync(kAllLanes, i < end); i += kLanesAnAtom) {
    const int partner = i < end ? job.atoms.slot_of[job.atoms.exclusions[i]] : slot;
    fits &= exclude(work, i < end && owns(home, partner / kClusterAtoms, clusters), place, partner);
  }
  if (!fits) halt(trace, kHaltTooManyExclusions, atom);
  __syncwarp();
}

// A run of cells along one axis, which may wrap but holds none twice.
struct Span {
  int first;
  int count;
};

DEVICE Span span_within_reach(int axis, uint32_t centre, float offset, float width_nm) {
  constexpr float kRoundingMargin = 1e-5f;
  const int cells = job.list.cells[axis];
  const float middle = centre * float(1 / kFixedPerBox);
  const float cluster_half = warp_max<kClusterAtoms>(fabsf(offset)) * float(1 / kFixedPerBox);
  const float half = cluster_half + job.list.cutoff_nm / width_nm + kRoundingMargin;
  const int first = floorf((middle - half) * cells);
  const int count = int(floorf((middle + half) * cells)) - first + 1;
  return count >= cells ? Span{0, cells} : Span{first < 0 ? first + cells : first, count};
}

DEVICE int wrapped(int cell, int cells) { return cell >= cells ? cell - cells : cell; }

// The clusters of one column that a span of heights touches: count of them from start, wrapping at end.
struct ClusterRange {
  int start;
  int count;
  int end;
  int length;
};

DEVICE ClusterRange cluster_range_of(int column, Span heights, int home, int clusters) {
  const int cells = job.list.cells[2];
  const int* starts = job.list.cell_starts + column * (cells + 1);
  const int last_cell = heights.first + heights.count - 1;
  const int first = starts[0] / kClusterAtoms;
  const int end = (starts[cells] + kClusterAtoms - 1) / kClusterAtoms;
  const int start = starts[heights.first] / kClusterAtoms;
  const int stop = (starts[wrapped(last_cell, cells) + 1] + kClusterAtoms - 1) / kClusterAtoms;
  const int length = end - first;
  const bool has_owned = owns(home, first, clusters) || (first <= home && home < end);
  const int count = has_owned ? min(stop - start + (last_cell >= cells ? length : 0), length) : 0;
  return {start, count, end, length};
}

// Each lane holds a range and the running sum of their counts. Returns cluster number `item` of them all.
DEVICE int cluster_among(ClusterRange range, int running_count, int item) {
  int lane = 0;
#pragma unroll
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    if (__shfl_sync(kAllLanes, running_count, lane + distance - 1) <= item) lane += distance;
  }
  const int cluster = item + __shfl_sync(kAllLanes, range.start + range.count - running_count, lane);
  const int end = __shfl_sync(kAllLanes, range.end, lane);
  const int length = __shfl_sync(kAllLanes, range.length, lane);
  return cluster >= end ? cluster - length : cluster;
}

template <bool kTriesImages>
struct Searcher {
  Workspace& work;
  const Frame frame;
  const int index;
  const Cluster home;
  // −2·x and |x|² of each atom, so that |x − y|² − |y|² takes three multiply-adds.
  float4 atoms[kClusterAtoms];
  int length = 0;
  int shell_length = 0;
  int plain_clusters = 0;
  int excluded_clusters = 0;

  DEVICE Searcher(Workspace& work, int index) : work(work), index(index), home(job.list.clusters[index]) {
    const float3 x = frame.separation(own_fractions(), home.centre);
#pragma unroll
    for (int i = 0; i < kClusterAtoms; i++) {
      atoms[i] = {__shfl_sync(kAllLanes, -2 * x.x, i), __shfl_sync(kAllLanes, -2 * x.y, i),
                  __shfl_sync(kAllLanes, -2 * x.z, i), __shfl_sync(kAllLanes, dot(x, x), i)};
    }
  }

  // Those of one of the cluster's atoms; padding repeats the last.
  DEVICE uint3 own_fractions() const {
    return xyz(job.slots.particles[index * kClusterAtoms + min(lane_index() % kClusterAtoms, home.atoms - 1)]);
  }

  DEVICE bool may_reach(const Cluster& other) const {
    // In a small box, the image nearest the centre may not be the one within reach.
    if (2 * (home.radius_nm + other.radius_nm + job.list.cutoff_nm) >= least(job.control->box.widths_nm)) return true;
    const float3 gap = magnitudes(frame.separation(other.centre, home.centre)) - home.half_nm - other.half_nm;
    const float3 apart = {fmaxf(gap.x, 0), fmaxf(gap.y, 0), fmaxf(gap.z, 0)};
    return dot(apart, apart) < job.list.cutoff_nm * job.list.cutoff_nm;
  }

  template <bool kWide>
  DEVICE float nearest_squared(uint3 fractions) const {
    float nearest = INFINITY;
    if (kWide) {
#pragma unroll 1
      for (int i = 0; i < home.atoms; i++) {
        const uint3 own = xyz(job.slots.particles[index * kClusterAtoms + i]);
        const float3 d = kTriesImages ? frame.separation_within(job.list.cutoff_nm, fractions, own)
                                      : frame.separation(fractions, own);
        nearest = fminf(nearest, dot(d, d));
      }
      return nearest;
    }
    const float3 y = frame.separation(fractions, home.centre);
#pragma unroll
    for (int i = 0; i < kClusterAtoms; i++) {
      nearest = fminf(nearest, atoms[i].w + atoms[i].x * y.x + atoms[i].y * y.y + atoms[i].z * y.z);
    }
    return nearest + dot(y, y);
  }

  // Lists the atoms within reach from the clusters of a queue, four clusters at a time.
  template <bool kWide, bool kMasks>
  DEVICE void list_atoms(const int* queue, int count) {
    constexpr int kAtOnce = kWarp / kClusterAtoms;
    uint32_t* entries = opaque(job.list.entries + int64_t(index) * job.list.capacity);
    const int place = lane_index() % kClusterAtoms;
    const auto slot_beside = [&](int last) -> uint32_t { return (last & -kClusterAtoms) | place; };
    // The next turn's atoms are loaded during this one's tests.
    int item = lane_index() / kClusterAtoms;
    int next = queue[min(item, count - 1)];
    uint4 next_particle = __ldg(job.slots.particles + opaque(slot_beside(next)));
#pragma unroll(kWide || kMasks ? 1 : 2)
    for (int first = 0; first < count; first += kAtOnce, item += kAtOnce) {
      uint32_t entry = slot_beside(next);
      const bool is_atom = (item < count) & (entry <= next);
      const uint3 fractions = xyz(next_particle);
      next = queue[min(item + kAtOnce, count - 1)];
      next_particle = __ldg(job.slots.particles + opaque(slot_beside(next)));

      const float r2 = nearest_squared<kWide>(fractions);
      bool is_listed = is_atom & (r2 < job.list.cutoff_nm * job.list.cutoff_nm);
      if (!kMasks) {
        const bool has_room = shell_length <= kShellSize - kWarp;
        const bool is_in_shell = is_listed & has_room & (r2 >= job.list.young_cutoff_nm * job.list.young_cutoff_nm);
        const unsigned in_shell = __ballot_sync(kAllLanes, is_in_shell);
        if (is_in_shell) work.shell[shell_length + rank_in(in_shell)] = entry;
        shell_length += __popc(in_shell);
        is_listed &= !is_in_shell;
      }
      if (kMasks && is_listed) {
        entry |= reinterpret_cast<const uint8_t*>(work.masks[work.table_places[item]])[place] << kSlotBits;
      }
      const unsigned listed = __ballot_sync(kAllLanes, is_listed);
      const uint32_t position = length + rank_in(listed);
      if (is_listed && position < job.list.capacity) entries[position] = entry;
      length += __popc(listed);
    }
  }

  template <bool kMasks>
  DEVICE void empty_queue(const int* queue, int& count) {
    if (count == 0) return;
    __syncwarp();
    if (uniform(home.is_wide)) {
      list_atoms<true, kMasks>(queue, count);
    } else {
      list_atoms<false, kMasks>(queue, count);
    }
    __syncwarp();
    count = 0;
  }

  DEVICE void queue_ranges(ClusterRange range, int clusters) {
    const int running_count = warp_running_sum(range.count);
    const int candidates = __shfl_sync(kAllLanes, running_count, kWarp - 1);
    for (int first = 0; first < candidates; first += kWarp) {
      const int item = first + lane_index();
      const int candidate = cluster_among(range, running_count, min(item, candidates - 1));
      const Cluster other = job.list.clusters[candidate];
      const bool is_near = item < candidates && owns(index, candidate, clusters) && may_reach(other);
      const int at = find(work, is_near, candidate);
      const int last_slot = candidate * kClusterAtoms + other.atoms - 1;
      const unsigned plain = __ballot_sync(kAllLanes, is_near && at == kEmpty);
      const unsigned excluded = __ballot_sync(kAllLanes, at != kEmpty);
      if (at != kEmpty) {
        work.excluded[excluded_clusters + rank_in(excluded)] = last_slot;
        work.table_places[excluded_clusters + rank_in(excluded)] = at;
      } else if (is_near) {
        work.plain[plain_clusters + rank_in(plain)] = last_slot;
      }
      plain_clusters += __popc(plain);
      excluded_clusters += __popc(excluded);
      if (plain_clusters > kQueueSize - kWarp) empty_queue<false>(work.plain, plain_clusters);
    }
  }

  DEVICE ListLength list_columns(int clusters) {
    const float3 offset = difference(own_fractions(), home.centre);
    const float3 widths = job.control->box.widths_nm;
    const Span along_a = span_within_reach(0, home.centre.x, offset.x, widths.x);
    const Span along_b = span_within_reach(1, home.centre.y, offset.y, widths.y);
    const Span heights = span_within_reach(2, home.centre.z, offset.z, widths.z);
    const int columns = uniform(along_a.count * along_b.count);
    for (int first = 0; first < columns; first += kWarp) {
      const int item = first + lane_index();
      ClusterRange range = {};
      if (item < columns) {
        const int a = wrapped(along_a.first + item / along_b.count, job.list.cells[0]);
        const int b = wrapped(along_b.first + item % along_b.count, job.list.cells[1]);
        range = cluster_range_of(a * job.list.cells[1] + b, heights, index, clusters);
      }
      queue_ranges(range, clusters);
    }
    empty_queue<false>(work.plain, plain_clusters);
    const int plain_length = length;
    empty_queue<true>(work.excluded, excluded_clusters);
    uint32_t* entries = job.list.entries + int64_t(index) * job.list.capacity;
    for (int first = 0; first < shell_length; first += kWarp) {
      const int i = first + lane_index();
      if (i < shell_length && length + i < job.list.capacity) entries[length + i] = work.shell[i];
    }
    return {plain_length, length, length + shell_length};
  }
};

template <bool kTriesImages>
DEVICE void run(Trace trace) {
  record_launch(trace);
  __shared__ Workspace workspaces[kPairThreads / kWarp];
  Workspace& work = workspaces[uniform(threadIdx.x / kWarp)];
  const int clusters = job.control->clusters;
  for (int home = uniform(warp_index()); home < clusters; home += warp_count()) {
    gather_exclusions(trace, work, home, clusters);
    const ListLength length = Searcher<kTriesImages>(work, home).list_columns(clusters);
    if (lane_index() == 0) {
      const bool fits = length.all <= job.list.capacity;
      job.list.lengths[home] = fits ? length : ListLength{};
      if (!fits) {
        atomicMax(&job.batch->longest_list, length.all);
        halt(trace, kHaltListFull);
      }
    }
    __syncwarp();
  }
}

}  // namespace search

// The search waits on memory, and these are the most blocks that spill no registers.
KERNEL_WITH_RESIDENTS(kPairThreads, HOPPER_RESIDENTS(8)) pair_search(Trace trace) {
  search::run<false>(trace);
}
// For a skewed box under two list cutoffs wide.
KERNEL_WITH_RESIDENTS(kPairThreads, 4) pair_search_skewed(Trace trace) {
  search::run<true>(trace);
}
