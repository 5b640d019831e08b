// What lies between the transforms of a large mesh's planes, ours or cuFFT's. If x has a length that fft.cuh cannot
// take, cuFFT transforms the whole mesh.
#include "md_convolve.cuh"

namespace convolve {

// For the next step. The charges have room for two points a wave.
DEVICE void clear_charges(int wave) { store_streaming(reinterpret_cast<float2*>(job.mesh.charges) + wave, {}); }

// A large mesh is bound by its traffic, so here each kind of access has code of its own.
template <typename Rule, bool kEnergies>
DEVICE void solve_group(const Piece& piece, float2* shared) {
  const FftPass* passes = job.mesh.tables->passes;
  const int middle = job.mesh.stage_starts[kStageCount] / 2;
  const View work = {shared + job.mesh.line_root_count, 1, job.mesh.group_lines};
  const auto pass_at = [&](int index, bool is_back) {
    FftPass pass = passes[index];
    pass.is_back = is_back;  // as it was, but now known when compiling
    pass.is_along_line = false;
    return pass;
  };
  const bool is_merged = Rule::kIsPlain && !kEnergies && passes[middle - 1].joins_influence;

  radix_pass(pass_at(0, false), piece.lines, shared, piece.source, work);
  __syncthreads();
  for (int index = 1; index < middle - is_merged; index++) {
    radix_pass(pass_at(index, false), piece.lines, shared, work, work);
    __syncthreads();
  }
  LineSolver<Rule> solver(passes[middle], piece);
  if (is_merged) {
    solver.solve_between_butterflies(passes[middle - 1].radix, work);
  } else {
    solver.template solve<kEnergies>(work);
  }
  __syncthreads();
  for (int index = middle + 1 + is_merged; index < 2 * middle; index++) {
    radix_pass(pass_at(index, true), piece.lines, shared, work, work);
    __syncthreads();
  }
  // The real potential is its own conjugate, but cuFFT needs the lines as they should be.
  const float sign = job.mesh.sweep_count > 0 ? 1 : -1;
  radix_pass<kFftMaxRadix, true>(pass_at(2 * middle, true), piece.lines, shared, work, piece.sink, sign);
  __syncthreads();
}

// Between the transforms of the planes.
template <typename Rule, bool kEnergies>
DEVICE void solve_lines(Trace trace) {
  record_launch(trace);
  __shared__ float2 shared[kFftSharedPoints];
  load_roots(shared, job.mesh.line_root_count);
  __syncthreads();
  for (int group = blockIdx.x; group < job.mesh.line_groups; group += gridDim.x) {
    solve_group<Rule, kEnergies>(group_of_lines(group), shared);
  }
  if (job.mesh.sweep_count > 0) return;  // our sweeps clear what they read
  const int waves = job.mesh.points[0] * line_count();
  for (int wave = thread_index(); wave < waves; wave += thread_count()) clear_charges(wave);
}

// Between cuFFT's transforms of the whole mesh.
template <typename Rule, bool kEnergies>
DEVICE void solve(Trace trace) {
  record_launch(trace);
  const int rows = job.mesh.points[1];
  const int depth = job.mesh.points[2] / 2 + 1;
  const int waves = job.mesh.points[0] * rows * depth;
  FourierMode* const* modes = job.mesh.modes;
  for (int i = thread_index(); i < whole_warps(waves); i += thread_count()) {
    Rule influence;
    if (i < waves) {
      const int row = i / depth;
      const int x = row / rows;
      const int y = row - x * rows;
      const int z = i - row * depth;
      job.mesh.spectrum[i] = influence.apply(job.mesh.spectrum[i], modes[0][x], modes[1][y], modes[2][z]);
      clear_charges(i);
    }
    if (kEnergies) influence.report();
  }
}

}  // namespace convolve

#define LINES_KERNEL KERNEL_WITH_RESIDENTS(kSweepThreads, 4)

LINES_KERNEL mesh_solve_lines(Trace trace) { convolve::solve_lines<Influence, false>(trace); }
LINES_KERNEL mesh_solve_lines_energy(Trace trace) { convolve::solve_lines<Influence, true>(trace); }
LINES_KERNEL mesh_solve_lines_nyquist(Trace trace) { convolve::solve_lines<NyquistInfluence, false>(trace); }
LINES_KERNEL mesh_solve_lines_nyquist_energy(Trace trace) { convolve::solve_lines<NyquistInfluence, true>(trace); }
KERNEL(kSweepThreads) mesh_solve_lines_lj(Trace trace) { convolve::solve_lines<LJInfluence, true>(trace); }

KERNEL(kSolveThreads) mesh_solve(Trace trace) { convolve::solve<Influence, false>(trace); }
KERNEL(kSolveThreads) mesh_solve_energy(Trace trace) { convolve::solve<Influence, true>(trace); }
KERNEL(kSolveThreads) mesh_solve_nyquist(Trace trace) { convolve::solve<NyquistInfluence, false>(trace); }
KERNEL(kSolveThreads) mesh_solve_nyquist_energy(Trace trace) { convolve::solve<NyquistInfluence, true>(trace); }
KERNEL(kSolveThreads) mesh_solve_lj(Trace trace) { convolve::solve<LJInfluence, true>(trace); }
