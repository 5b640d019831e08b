// The few things that need PTX. The test emulator, which compiles these sources for a CPU, has its own.
#pragma once
#include <stdint.h>

// What every multiprocessor of a generation holds at least. Turing's hold the fewest.
#if __CUDA_ARCH__ == 750
constexpr int kResidentThreads = 1024;
#else
constexpr int kResidentThreads = 1536;
#endif

#define KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads)
// Bounds the registers so that that many blocks fit on a multiprocessor, or as many as its threads allow.
#define KERNEL_WITH_RESIDENTS(threads, blocks)  \
  extern "C" __global__ void __launch_bounds__( \
      threads, (blocks) * (threads) > kResidentThreads ? kResidentThreads / (threads) : (blocks))
// Before Hopper the compiler keeps less in the warp's uniform registers, and only four blocks leave it enough others.
#if __CUDA_ARCH__ < 900
#define HOPPER_RESIDENTS(blocks) ((blocks) < 4 ? (blocks) : 4)
#else
#define HOPPER_RESIDENTS(blocks) (blocks)
#endif
#define DEVICE __device__ __forceinline__

#ifdef __CUDACC__

DEVICE int64_t clock_ns() {
  int64_t ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns;
}

// For a value that nothing will read soon, so that it pushes no other out of the cache.
DEVICE void store_streaming(float2* to, float2 value) { __stcs(to, value); }

// The shared memory that the launch asked for.
template <typename T>
DEVICE T* dynamic_shared() {
  extern __shared__ uint4 memory[];
  return reinterpret_cast<T*>(memory);
}

// Copies from global to shared memory without holding a register. The thread's copies are done after finish_copies.
DEVICE void start_copy(float2* shared, const float2* global) {
#if __CUDA_ARCH__ >= 800
  const uint32_t to = __cvta_generic_to_shared(shared);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(to), "l"(global) : "memory");
#else
  *shared = *global;
#endif
}

DEVICE void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// For a value that is read once in a step.
DEVICE uint32_t load_once(const uint32_t* from) { return __ldcs(from); }

// Starts to bring a line from device memory into the L2 cache.
DEVICE void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

// One instruction, good to one unit in the last place.
DEVICE float reciprocal(float x) {
  float y;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

// Hides how a pointer was found, so that the compiler keeps it instead of working it out again at each use.
template <typename T>
DEVICE T* opaque(T* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

DEVICE uint32_t opaque(uint32_t value) {
  asm("" : "+r"(value));
  return value;
}

// Adds scale·d to one sum and takes it from another, if asked. Left to itself, the compiler would spend an instruction
// on choosing between the scale and zero.
DEVICE void exchange_if(bool is_asked, float scale, float d, float& gainer, float& loser) {
  asm("{ .reg .pred p; .reg .f32 minus; setp.ne.s32 p, %2, 0; neg.ftz.f32 minus, %3;"
      "  @p fma.rn.ftz.f32 %0, %3, %4, %0; @p fma.rn.ftz.f32 %1, minus, %4, %1; }"
      : "+f"(gainer), "+f"(loser)
      : "r"(int(is_asked)), "f"(scale), "f"(d));
}

// A counter that passes data between blocks: whoever sees the addition also sees the stores before it.
DEVICE void add_after_stores(uint32_t* counter, uint32_t value) {
#if __CUDA_ARCH__ >= 700
  asm volatile("red.release.gpu.add.u32 [%0], %1;" ::"l"(counter), "r"(value) : "memory");
#else
  __threadfence();
  atomicAdd(counter, value);
#endif
}

DEVICE uint32_t load_before_reads(uint32_t* counter) {
  uint32_t value;
#if __CUDA_ARCH__ >= 700
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
#else
  value = atomicAdd(counter, 0);
  __threadfence();
#endif
  return value;
}

// Adds to four floats at a 16-byte boundary.
DEVICE void atomic_add4(float* to, float4 value) {
#if __CUDA_ARCH__ >= 900
  atomicAdd(reinterpret_cast<float4*>(to), value);
#else
  if (value.x != 0) atomicAdd(to + 0, value.x);
  if (value.y != 0) atomicAdd(to + 1, value.y);
  if (value.z != 0) atomicAdd(to + 2, value.z);
  if (value.w != 0) atomicAdd(to + 3, value.w);
#endif
}

#endif

// CUDA's 64-bit atomics take unsigned long long, which is not uint64_t on Linux.
DEVICE void atomic_add64(void* to, int64_t value) {
  atomicAdd(static_cast<unsigned long long*>(to), static_cast<unsigned long long>(value));
}

DEVICE int64_t atomic_exchange64(void* to, int64_t value) {
  return atomicExch(static_cast<unsigned long long*>(to), static_cast<unsigned long long>(value));
}

DEVICE void atomic_min64(uint64_t* to, uint64_t value) {
  atomicMin(reinterpret_cast<unsigned long long*>(to), static_cast<unsigned long long>(value));
}
