// From the charges on the mesh to the potential.
//
// There are three stages: planes out; lines along x out, solved and back; planes back. For a small job one kernel does
// all of it (md_convolve.cu). A larger one has a kernel for each stage (md_planes.cu and md_solve.cu).
#pragma once
#include "fft.cuh"
#include "md_influence.cuh"

namespace convolve {

using namespace fft;

DEVICE int line_count() { return job.mesh.points[1] * (job.mesh.points[2] / 2 + 1); }

// One block's piece of a stage: a plane, or a group of lines along x.
struct Piece {
  int stage;
  View source;
  View sink;
  int first_line = 0;  // of a group
  int lines = INT32_MAX;  // the last group may have fewer than its passes
};

DEVICE Piece group_of_lines(int group) {
  const int first = group * job.mesh.group_lines;
  const View spectrum = {job.mesh.spectrum + first, 1, line_count()};
  return {kStageLines, spectrum, spectrum, first, line_count() - first};
}

// The roots come first in shared memory, and the lines after them.
DEVICE void load_roots(float2* shared, int count) {
#pragma unroll 1
  for (int k = threadIdx.x; k < count; k += blockDim.x) shared[k] = job.mesh.roots[k];
}

// Turns the charges' waves into the conjugates of the potential's. A thread keeps to one line of its group.
template <typename Rule>
struct LineSolver {
  const int2 own;  // the first of this thread's turns along the line, and the line
  const int turns_apart;
  const bool has_line;
  FourierMode y, z;
  Rule influence;

  DEVICE LineSolver(const FftPass& pass, const Piece& piece)
      : own(divide(threadIdx.x, pass.across)),
        turns_apart(divide(blockDim.x, pass.across).x),
        has_line(own.y < piece.lines) {
    const uint32_t line = piece.first_line + (has_line ? own.y : 0);
    const uint32_t depth = job.mesh.points[2] / 2 + 1;
    y = job.mesh.modes[1][line / depth];
    z = job.mesh.modes[2][line % depth];
  }

  DEVICE float2 solved(int x, float2 wave) { return conjugate(influence.apply(wave, job.mesh.modes[0][x], y, z)); }

  template <bool kEnergies>
  DEVICE void solve(View waves) {
#pragma unroll 2
    for (int x = own.x; has_line && x < job.mesh.points[0]; x += turns_apart) {
      *waves.at(own.y, x) = solved(x, *waves.at(own.y, x));
    }
    if (kEnergies) influence.report();
  }

  // Takes the last pass out and the first back with it, which saves two visits to shared memory.
  DEVICE void solve_between_butterflies(int radix, View waves) {
    with_small_radix(radix, [&](auto known) { solve_between_butterflies<known.value>(waves); });
  }

  template <int kRadix>
  DEVICE void solve_between_butterflies(View waves) {
#pragma unroll 1
    for (int first = own.x * kRadix; has_line && first < job.mesh.points[0]; first += turns_apart * kRadix) {
      float2 x[kRadix];
#pragma unroll
      for (int k = 0; k < kRadix; k++) x[k] = *waves.at(own.y, first + k);
      butterfly(x);
#pragma unroll
      for (int k = 0; k < kRadix; k++) x[k] = solved(first + k, x[k]);
      butterfly(x);
#pragma unroll
      for (int k = 0; k < kRadix; k++) *waves.at(own.y, first + k) = x[k];
    }
  }
};

}  // namespace convolve
