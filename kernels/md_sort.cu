// Sorts the atoms into compact clusters of eight. The box is cut into columns along a and b, each about as
// wide as a cluster, and a column's atoms are taken eight at a time from the bottom. Atomics decide only where
// an atom waits in its cell; its slot follows from its height and its number.
#include "md_state.cuh"

DEVICE int column_count() { return job.list.cells[0] * job.list.cells[1]; }
DEVICE int* cell_starts_of(int column) { return job.list.cell_starts + column * (job.list.cells[2] + 1); }
DEVICE int& atoms_in(int column) { return job.list.column_counts[column * job.list.column_pitch]; }
DEVICE int whole_clusters(int atoms) { return (atoms + kClusterAtoms - 1) / kClusterAtoms * kClusterAtoms; }
DEVICE int cell_along(int axis, uint32_t fraction) { return __umulhi(fraction, job.list.cells[axis]); }

KERNEL(kAtomThreads) sort_count(Trace trace) {
  record_launch(trace);
  for (int atom = thread_index(); atom < whole_warps(job.atoms.count); atom += thread_count()) {
    int column = -1;
    if (atom < job.atoms.count) {
      const uint3 f = fractions_of(job.atoms.positions[atom]);
      column = cell_along(0, f.x) * job.list.cells[1] + cell_along(1, f.y);
      const int cell = column * (job.list.cells[2] + 1) + cell_along(2, f.z);
      const int arrival = atomicAdd(&job.list.cell_counts[cell], 1);
      job.list.places[atom] = {cell, arrival};
    }
    // The columns' few counters are contended, and a molecule's atoms mostly share one.
    const int run = run_length_from_here(column);
    if (run > 0 && column >= 0) atomicAdd(&atoms_in(column), run);
  }
}

// A whole warp gives each cell of a column its first slot, and returns the slot after the last cell's atoms.
DEVICE int start_cells(int column, int slot) {
  const int boundaries = job.list.cells[2] + 1;
  const int* counts = job.list.cell_counts + column * boundaries;
  for (int cell = lane_index(); cell < whole_warps(boundaries); cell += kWarp) {
    const int count = cell < boundaries ? counts[cell] : 0;
    const int through_cell = warp_running_sum(count);
    if (cell < boundaries) cell_starts_of(column)[cell] = slot + through_cell - count;
    slot += __shfl_sync(kAllLanes, through_cell, kWarp - 1);
  }
  return slot;
}

DEVICE uint64_t key_of(int atom) { return uint64_t(fractions_of(job.atoms.positions[atom]).z) << 32 | atom; }

// The kernels of every step then need not wait to learn how many slots are in use.
DEVICE void clear_slots_from(int used) {
  for (int slot = used + thread_index(); slot < job.slots.count; slot += thread_count()) {
    job.slots.particles[slot] = {};
    job.list.lengths[slot / kClusterAtoms] = {};
  }
}

// A warp a column.
KERNEL(kAtomThreads) sort_offsets(Trace trace) {
  record_launch(trace);
  for (int column = warp_index(); column < column_count(); column += warp_count()) {
    int slot = 0;
    for (int earlier = lane_index(); earlier < column; earlier += kWarp) {
      slot += whole_clusters(atoms_in(earlier));
    }
    const int end = start_cells(column, warp_sum(slot));
    if (column == column_count() - 1 && lane_index() == 0) job.control->clusters = whole_clusters(end) / kClusterAtoms;
  }
}

KERNEL(kAtomThreads) sort_scatter(Trace trace) {
  record_launch(trace);
  for (int atom = thread_index(); atom < job.atoms.count; atom += thread_count()) {
    const int2 place = job.list.places[atom];
    job.list.keys[job.list.cell_starts[place.x] + place.y] = key_of(atom);
  }
  clear_slots_from(job.control->clusters * kClusterAtoms);
}

// A whole warp finds the first slot of each column, and of the one past the last.
DEVICE void start_columns(int* starts) {
  constexpr int kEach = kFewColumns / kWarp;
  const int first = lane_index() * kEach;
  int slots[kEach];
  int total = 0;
#pragma unroll
  for (int i = 0; i < kEach; i++) {
    slots[i] = first + i < column_count() ? whole_clusters(atoms_in(first + i)) : 0;
    total += slots[i];
  }
  int slot = warp_running_sum(total) - total;
  if (lane_index() == 0) starts[0] = 0;
#pragma unroll
  for (int i = 0; i < kEach; i++) {
    slot += slots[i];
    starts[first + i + 1] = slot;
  }
}

// Both of those at once, where the cells are so few that adding them up again is quicker than a launch. The first warps
// take a column each, and the rest the atoms.
KERNEL(kAtomThreads) sort_offsets_and_scatter(Trace trace) {
  record_launch(trace);
  __shared__ int column_starts[kFewColumns + 1];
  if (threadIdx.x < kWarp) start_columns(column_starts);
  __syncthreads();
  const int columns = column_count();
  const int boundaries = job.list.cells[2] + 1;
  for (int item = thread_index(); item < columns * kWarp + job.atoms.count; item += thread_count()) {
    const int atom = item - columns * kWarp;
    if (atom < 0) {
      start_cells(item / kWarp, column_starts[item / kWarp]);
      continue;
    }
    const int2 place = job.list.places[atom];
    const uint64_t key = key_of(atom);
    const int column = place.x / boundaries;
    int slot = column_starts[column] + place.y;
#pragma unroll
    for (int level = 0; level < kFewLevels; level++) {
      const int cell = column * boundaries + level;
      slot += cell < place.x ? __ldg(job.list.cell_counts + cell) : 0;
    }
    job.list.keys[slot] = key;
  }
  if (thread_index() == 0) job.control->clusters = column_starts[columns] / kClusterAtoms;
  clear_slots_from(column_starts[columns]);
}

DEVICE uint32_t cluster_midpoint(uint32_t fraction, bool is_atom) {
  const uint32_t low = warp_min<kClusterAtoms>(is_atom ? fraction : ~0u);
  const uint32_t high = ~warp_min<kClusterAtoms>(is_atom ? ~fraction : ~0u);
  return low + (high - low) / 2;
}

// Eight lanes fill one cluster's slots and bound it. Atoms with a Lennard-Jones term go first, so that the
// pair kernel can skip that term for the hydrogens of water.
DEVICE void fill_cluster(int slot, int end, const Frame& frame) {
  const bool is_atom = slot < end;
  const int atom = is_atom ? job.slots.atom_of[slot] : -1;
  const AtomTraits traits = is_atom ? job.atoms.traits[atom] : AtomTraits{};
  const uint4 particle = is_atom ? particle_at(job.atoms.positions[atom], traits.charge) : uint4{};

  const int place = slot % kClusterAtoms;
  const int first = slot - place;
  const unsigned with_lj = __ballot_sync(kAllLanes, traits.has_lj) >> (lane_index() - place) & 0xff;
  const int lj_before = __popc(with_lj & ((1 << place) - 1));
  const int final_slot = first + (traits.has_lj ? lj_before : __popc(with_lj) + place - lj_before);

  const uint3 centre = {cluster_midpoint(particle.x, is_atom), cluster_midpoint(particle.y, is_atom),
                        cluster_midpoint(particle.z, is_atom)};
  const float3 offset = is_atom ? magnitudes(frame.separation(xyz(particle), centre)) : float3{};
  const float3 half = {warp_max<kClusterAtoms>(offset.x), warp_max<kClusterAtoms>(offset.y),
                       warp_max<kClusterAtoms>(offset.z)};
  const float radius = sqrtf(warp_max<kClusterAtoms>(dot(offset, offset)));
  // Along some edge, a partner may be over half the box from the centre.
  const float3 in_boxes = is_atom ? float(1 / kFixedPerBox) * magnitudes(difference(xyz(particle), centre)) : float3{};
  const float room_nm = least((float3{0.5f, 0.5f, 0.5f} - in_boxes) * job.control->box.widths_nm);
  const bool is_wide = warp_min<kClusterAtoms>(room_nm) <= job.list.cutoff_nm;
  if (first >= end) return;

  job.slots.particles[final_slot] = particle;
  job.slots.lj_types[final_slot] = traits.lj_type;
  job.slots.atom_of[final_slot] = atom;
  if (is_atom) job.atoms.slot_of[atom] = final_slot;
  if (place == 0) {
    const uint8_t atoms = min(end - first, int(kClusterAtoms));
    const uint8_t lj_atoms = __popc(with_lj);
    job.list.clusters[first / kClusterAtoms] = {centre, atoms, lj_atoms, is_wide, half, radius};
  }
}

// A block a column.
KERNEL(kSortThreads) sort_clusters(Trace trace) {
  record_launch(trace);
  const Frame frame;
  for (int column = blockIdx.x; column < column_count(); column += gridDim.x) {
    const int* starts = cell_starts_of(column);
    const int first = starts[0];
    const int end = starts[job.list.cells[2]];
    for (int waiting = first + threadIdx.x; waiting < end; waiting += kSortThreads) {
      const uint64_t key = job.list.keys[waiting];
      const int cell = cell_along(2, key >> 32);
      int slot = starts[cell];
      const int cell_end = starts[cell + 1];
      for (int other = slot; other < cell_end; other++) slot += job.list.keys[other] < key;
      job.slots.atom_of[slot] = uint32_t(key);
    }
    __syncthreads();
    for (int place = threadIdx.x; place < whole_warps(end - first); place += kSortThreads) {
      fill_cluster(first + place, end, frame);
    }
    if (threadIdx.x == 0) atoms_in(column) = 0;
    int* counts = job.list.cell_counts + column * (job.list.cells[2] + 1);
    for (int cell = threadIdx.x; cell < job.list.cells[2]; cell += kSortThreads) counts[cell] = 0;
  }
}

// With no box there is no sorting, and an atom's slot is its number.
KERNEL(kAtomThreads) load_particles(Trace trace) {
  record_launch(trace);
  for (int atom = thread_index(); atom < job.atoms.count; atom += thread_count()) {
    job.atoms.slot_of[atom] = atom;
    job.slots.lj_types[atom] = job.atoms.traits[atom].lj_type;
    move_atom(atom, job.atoms.positions[atom]);
  }
}
