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
DEVICE void run_passes(const Piece& piece, const FftTables& tables, float2* shared) {
  const int first = job.mesh.stage_starts[piece.stage];
  const int last = job.mesh.stage_starts[piece.stage + 1] - 1;
#pragma unroll 1
  for (int index = first; index <= last; index++) {
    const FftPass pass = tables.passes[index];
    const View work = {shared + job.mesh.root_count, pass.line_stride, pass.stride};
    if (Rule::kIsPlain && !kEnergies && pass.joins_influence) {
      LineSolver<Rule>(pass, piece).solve_between_butterflies(pass.radix, work);
      index += 2;
    } else if (pass.radix == kFftInfluence) {
      LineSolver<Rule>(pass, piece).template solve<kEnergies>(work);
    } else if (pass.radix == kFftReal) {
      real_pass(pass, tables.real_twiddles, work);
    } else {
      const View from = index == first ? piece.source : work;
      const View to = index == last ? piece.sink : work;
      radix_pass(pass, piece.lines, shared, from, to);
    }
    __syncthreads();
  }
}

// The last threads take them, since the first have the roots to load.
DEVICE void load_tables(FftTables& tables) {
#pragma unroll 1
  for (int i = blockDim.x - 1 - threadIdx.x; i < sizeof(FftTables) / sizeof(uint4); i += blockDim.x) {
    reinterpret_cast<uint4*>(&tables)[i] = reinterpret_cast<const uint4*>(job.mesh.tables)[i];
  }
}

// For the next step.
DEVICE void clear_plane(View rows) {
#pragma unroll 1
  for (int i = threadIdx.x; i < job.mesh.points[1] * rows.line_stride; i += blockDim.x) rows.data[i] = {};
}

template <typename Rule, bool kEnergies>
DEVICE void run(Trace trace) {
  record_launch(trace);
  __shared__ FftTables tables;
  __shared__ float2 shared[kFftFusedPoints];
  const int planes = job.mesh.points[0];
  const int first_back = planes + job.mesh.line_groups;
  const WorkQueue queue(job.mesh.queue_counts, first_back + planes);
  uint32_t drawn = queue.draw();
  load_tables(tables);
  load_roots(shared, job.mesh.root_count);
#pragma unroll 1
  for (int item = queue.share(drawn); item < first_back + planes; item = queue.share(drawn)) {
    const Piece piece = piece_of(item, planes, first_back);
    const bool is_back = piece.stage == kStagePlanesBack;
    if (piece.stage != kStagePlanesOut) queue.await(is_back ? first_back : planes);
    // Nothing awaits the last stage, so its draw need not wait either.
    if (is_back) drawn = queue.draw();
    run_passes<Rule, kEnergies>(piece, tables, shared);
    if (!is_back) drawn = queue.finish();
    if (piece.stage == kStagePlanesOut) clear_plane(piece.source);
  }
}

}  // namespace convolve

// With fewer registers the passes would spill, and share a multiprocessor with more of the pairs.
#define CONVOLVE_KERNEL KERNEL_WITH_RESIDENTS(kFftThreads, kConvolveResidents)

CONVOLVE_KERNEL mesh_convolve(Trace trace) { convolve::run<Influence, false>(trace); }
CONVOLVE_KERNEL mesh_convolve_energy(Trace trace) { convolve::run<Influence, true>(trace); }
CONVOLVE_KERNEL mesh_convolve_nyquist(Trace trace) { convolve::run<NyquistInfluence, false>(trace); }
CONVOLVE_KERNEL mesh_convolve_nyquist_energy(Trace trace) { convolve::run<NyquistInfluence, true>(trace); }
CONVOLVE_KERNEL mesh_convolve_lj(Trace trace) { convolve::run<LJInfluence, true>(trace); }
