// Lets one launch run stages that depend on each other, on a grid of any size.
//
// Blocks draw numbered items from one counter, and an item waits until those of the earlier stages are done.
// Those were all drawn by blocks that are running, so the wait ends even if only one block fits on the card.
#pragma once
#include "platform.cuh"

class WorkQueue {
  // Several seconds, where a healthy card needs microseconds.
  static constexpr int kMaxPolls = 1 << 24;

  uint32_t* const counts;  // of the draws and of the finished items; both are zero between launches
  const uint32_t items;

 public:
  DEVICE WorkQueue(uint32_t* counts, int items) : counts(counts), items(items) {}

  // Only the first thread draws. Every block makes one draw past the end, after its last wait, and the last of those
  // is the last use of the counters.
  DEVICE uint32_t draw() const { return threadIdx.x == 0 ? atomicInc(&counts[0], items + gridDim.x - 1) : 0; }

  // Gives all threads the drawn item. A barrier must come between two calls.
  DEVICE int share(uint32_t drawn) const {
    __shared__ uint32_t item;
    if (threadIdx.x == 0) {
      if (drawn == items + gridDim.x - 1) counts[1] = 0;
      item = drawn;
    }
    __syncthreads();
    return item;
  }

  // Counts an item that has ended with a barrier as done, and draws another.
  DEVICE uint32_t finish() const {
    const uint32_t drawn = draw();
    if (threadIdx.x == 0) add_after_stores(&counts[1], 1);
    return drawn;
  }

  DEVICE void await(int finished) const {
    for (int polls = 0; threadIdx.x == 0 && load_before_reads(&counts[1]) < finished; polls++) {
      if (polls == kMaxPolls) __trap();
    }
    __syncthreads();
  }
};
