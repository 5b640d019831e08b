// The whole convolution of a small mesh, which launches would bound, in one kernel.
#include "md_convolve.cuh"
#include "work_queue.cuh"

namespace convolve {

DEVICE Piece plane_of(int stage, int x) {
  const int half = job.mesh.points[2] / 2;
  const View spectrum = {job.mesh.spectrum + x * line_count(), 1, half + 1};
  float* mesh = stage == kStagePlanesOut ? job.mesh.charges : job.mesh.potential;
  const View rows = {reinterpret_cast<float2*>(mesh) + x * job.mesh.points[1] * half, half, 1};
  return stage == kStagePlanesOut ? Piece{stage, rows, spectrum} : Piece{stage, spectrum, rows};
}

// The queue's items are the planes, the groups of lines, and the planes again.
DEVICE Piece piece_of(int item, int first_group, int first_back) {
  if (item < first_group) return plane_of(kStagePlanesOut, item);
  if (item < first_back) return group_of_lines(item - first_group);
  return plane_of(kStagePlanesBack, item - first_back);
}

// The host lists each stage's passes, so that one copy of the code serves them all.
template <typename Rule, bool kEnergies>
DEVICE void run_passes(const Piece& piece, const FftPass* passes, float2* shared) {
  const int first = job.mesh.stage_starts[piece.stage];
  const int last = job.mesh.stage_starts[piece.stage + 1] - 1;
#pragma unroll 1
  for (int index = first; index <= last; index++) {
    const FftPass pass = passes[index];
    const View work = {shared + job.mesh.root_count, pass.line_stride, pass.stride};
    if (pass.radix == kFftInfluence) {
      LineSolver<Rule>(pass, piece).template solve<kEnergies>(work);
    } else if (pass.radix == kFftReal) {
      // The charges have been read, and are cleared for the next step.
      const int charges = pass.is_back ? 0 : job.mesh.points[1] * piece.source.line_stride;
      for (int i = threadIdx.x; i < charges; i += blockDim.x) piece.source.data[i] = {};
      real_pass(pass, work);
    } else {
      const View from = index == first ? piece.source : work;
      const View to = index == last ? piece.sink : work;
      radix_pass(pass, piece.lines, shared + pass.first_root, from, to);
    }
    __syncthreads();
  }
}

template <typename Rule, bool kEnergies>
DEVICE void run(Trace trace) {
  record_launch(trace);
  __shared__ FftPass passes[kFftFusedPasses];
  __shared__ float2 shared[kFftFusedPoints];
  const int planes = job.mesh.points[0];
  const int first_back = planes + line_groups();
  const WorkQueue queue(job.mesh.queue_counts, first_back + planes);
  uint32_t drawn = queue.draw();
  // The last warp, which seldom has roots to load.
  const int own_pass = blockDim.x - 1 - threadIdx.x;
  if (own_pass < job.mesh.stage_starts[kStageCount]) passes[own_pass] = job.mesh.passes[own_pass];
  load_roots(shared);
#pragma unroll 1
  for (int item = queue.share(drawn); item < first_back + planes; item = queue.share(drawn)) {
    const Piece piece = piece_of(item, planes, first_back);
    const bool is_back = piece.stage == kStagePlanesBack;
    if (piece.stage != kStagePlanesOut) queue.await(is_back ? first_back : planes);
    // Nothing awaits the last stage, so its draw need not wait either.
    if (is_back) drawn = queue.draw();
    run_passes<Rule, kEnergies>(piece, passes, shared);
    if (!is_back) drawn = queue.finish();
  }
}

}  // namespace convolve

FFT_KERNEL mesh_convolve(Trace trace) { convolve::run<Influence, false>(trace); }
FFT_KERNEL mesh_convolve_energy(Trace trace) { convolve::run<Influence, true>(trace); }
FFT_KERNEL mesh_convolve_nyquist(Trace trace) { convolve::run<NyquistInfluence, false>(trace); }
FFT_KERNEL mesh_convolve_nyquist_energy(Trace trace) { convolve::run<NyquistInfluence, true>(trace); }
KERNEL_WITH_RESIDENTS(kFftThreads, 2) mesh_convolve_lj(Trace trace) { convolve::run<LJInfluence, true>(trace); }
