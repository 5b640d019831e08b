// The transforms of a large mesh's planes. A block copies a tile to shared memory, takes its passes there, and copies
// it back. Where the card has room a tile is a whole plane; else one sweep takes the rows and a second the columns.
// Each point meets the same instructions either way, so the bits do not depend on the room.
//
// The way back works in place, which leaves the potential in the spectrum's longer rows.
#include "md_convolve.cuh"

namespace convolve {

// A mesh whose planes follow each other, in rows of complex points or of pairs of real ones.
struct Rows {
  float2* points;
  int length;
};

// The passes also work on what a tile at the mesh's edge leaves unfilled, to no effect.
struct Tile {
  const FftSweep& sweep;
  float2* const work;
  int first_row;
  int first_column;

  DEVICE Tile(const FftSweep& sweep, int index, float2* work) : sweep(sweep), work(work) {
    const int2 at = divide(index, sweep.tiles_across);
    first_row = at.x * sweep.tile_rows;
    first_column = at.y * sweep.tile_columns.value;
  }

  // Calls visit with a point's places in the mesh and in shared memory. A thread goes down its column.
  template <typename Visit>
  DEVICE void for_each_point(Rows mesh, Visit visit) const {
    const int2 own = divide(threadIdx.x, sweep.tile_columns);
    const int rows_apart = max(divide(blockDim.x, sweep.tile_columns).x, 1);
    if (own.x >= rows_apart) return;
    const int rows = min(sweep.tile_rows, job.mesh.points[0] * job.mesh.points[1] - first_row);
    const int columns = min(sweep.tile_columns.value, mesh.length - first_column);
#pragma unroll 1
    for (int column = own.y; column < columns; column += blockDim.x) {
      float2* global = mesh.points + ((first_row + own.x) * mesh.length + first_column + column);
      float2* shared = work + (own.x * sweep.pitch + column);
#pragma unroll 4
      for (int row = own.x; row < rows; row += rows_apart) {
        visit(global, shared);
        global += rows_apart * mesh.length;
        shared += rows_apart * sweep.pitch;
      }
    }
  }

  DEVICE void load(Rows mesh) const {
    for_each_point(mesh, [](float2* global, float2* shared) { start_copy(shared, global); });
    finish_copies();
    __syncthreads();
  }

  DEVICE void clear(Rows mesh) const {
    for_each_point(mesh, [](float2* global, float2*) { store_streaming(global, {}); });
  }

  // Each thread next loads the very points that it has stored, so no barrier is needed between.
  DEVICE void store(Rows mesh) const {
    for_each_point(mesh, [](float2* global, float2* shared) { *global = *shared; });
  }

  template <bool kIsBack>
  DEVICE void transform(const float2* roots) const {
#pragma unroll 1
    for (int done = 0; done < sweep.pass_count; done++) {
      FftPass pass = sweep.passes[kIsBack ? sweep.pass_count - 1 - done : done];
      pass.is_back = kIsBack;
      pass.is_along_line = false;  // as it was, but now known when compiling
      const View lines = {work, pass.line_stride, pass.stride};
      if (pass.radix == kFftReal) {
        real_pass(pass, job.mesh.real_twiddles, lines);
      } else {
        radix_pass<kFftPlaneRadix>(pass, INT32_MAX, roots, lines, lines);
      }
      __syncthreads();
    }
  }
};

template <bool kIsBack>
DEVICE void sweep_planes(Trace trace, int index) {
  record_launch(trace);
  const FftSweep& sweep = job.mesh.sweeps[index];
  const int half = job.mesh.points[2] / 2;
  const Rows charges = {reinterpret_cast<float2*>(job.mesh.charges), half};
  const Rows spectrum = {job.mesh.spectrum, half + 1};
  const bool reads_charges = !kIsBack && index == 0;
  float2* roots = dynamic_shared<float2>();
  load_roots(roots, job.mesh.root_count);
#pragma unroll 1
  for (int item = blockIdx.x; item < sweep.tiles; item += gridDim.x) {
    // Spreading and gathering go up the mesh and this sweep down, so each starts on what the cache still holds.
    const Tile tile(sweep, index == 0 ? sweep.tiles - 1 - item : item, roots + job.mesh.root_count);
    tile.load(reads_charges ? charges : spectrum);
    if (reads_charges) tile.clear(charges);  // for the next step
    tile.transform<kIsBack>(roots);
    tile.store(spectrum);
  }
}

}  // namespace convolve

#define PLANES_KERNEL KERNEL_WITH_RESIDENTS(kSweepThreads, 4)

PLANES_KERNEL mesh_planes_out(Trace trace, int sweep) { convolve::sweep_planes<false>(trace, sweep); }
PLANES_KERNEL mesh_planes_back(Trace trace, int sweep) { convolve::sweep_planes<true>(trace, sweep); }
