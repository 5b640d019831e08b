// The part of CUDA C++ that the kernels use, for a CPU. Blocks run one after another, and a block's
// threads are fibers that take turns, each running until it must wait for the others.
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define __global__ __attribute__((visibility("default")))
#define __constant__ __attribute__((visibility("default")))
#define __device__
#define __forceinline__ inline
#define __noinline__
#define __shared__ static
#define __launch_bounds__(...)

#define VECTOR_TYPES(name, T)                        \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  struct name##3 { T x, y, z; };                     \
  struct alignas(16) name##4 { T x, y, z, w; };
VECTOR_TYPES(float, float)
VECTOR_TYPES(double, double)
VECTOR_TYPES(int, int32_t)
VECTOR_TYPES(uint, uint32_t)

inline uint3 threadIdx;
inline uint3 blockIdx;
inline uint3 blockDim;
inline uint3 gridDim;

void __syncthreads();
void __syncwarp();
// Returns the values that all lanes of the warp have given.
const uint64_t* exchange_in_warp(uint64_t value);

template <typename To, typename From>
To bits_as(From from) {
  To to{};
  memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

template <typename T>
T __shfl_sync(unsigned, T value, int lane) {
  return bits_as<T>(exchange_in_warp(bits_as<uint64_t>(value))[lane % 32]);
}

template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int distance) {
  return __shfl_sync(mask, value, threadIdx.x ^ distance);
}

template <typename T>
T __shfl_up_sync(unsigned mask, T value, int distance) {
  const int lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, lane >= distance ? lane - distance : lane);
}

inline unsigned __ballot_sync(unsigned, bool vote) {
  const uint64_t* votes = exchange_in_warp(vote);
  unsigned ballot = 0;
  for (int lane = 0; lane < 32; lane++) ballot |= votes[lane] << lane;
  return ballot;
}

inline bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }

inline int __syncthreads_or(int vote) {
  static int any;
  any = 0;
  __syncthreads();
  any |= vote;
  __syncthreads();
  const int result = any;
  __syncthreads();
  return result;
}

inline void sincospif(float x, float* sine, float* cosine) { sincosf(float(M_PI) * x, sine, cosine); }
inline void __trap() { __builtin_trap(); }
inline void __threadfence() {}
inline void __threadfence_system() {}

template <typename T>
T min(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
T max(T a, T b) {
  return a < b ? b : a;
}
template <typename T>
T __ldg(const T* from) {
  return *from;
}

// One fiber runs at a time, so every access is atomic.
template <typename T, typename V>
T atomicExch(T* to, V value) {
  const T old = *to;
  *to = value;
  return old;
}
template <typename T, typename V>
T atomicAdd(T* to, V value) {
  return atomicExch(to, *to + value);
}
template <typename T, typename V>
T atomicOr(T* to, V value) {
  return atomicExch(to, *to | value);
}
template <typename T, typename V>
T atomicMin(T* to, V value) {
  return atomicExch(to, min<T>(*to, value));
}
template <typename T, typename V>
T atomicMax(T* to, V value) {
  return atomicExch(to, max<T>(*to, value));
}
inline unsigned atomicInc(unsigned* to, unsigned last) { return atomicExch(to, *to >= last ? 0 : *to + 1); }
template <typename T>
T atomicCAS(T* to, T expected, T value) {
  return atomicExch(to, *to == expected ? value : *to);
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline float __uint_as_float(unsigned bits) { return bits_as<float>(bits); }
inline float __int_as_float(int bits) { return bits_as<float>(bits); }
inline unsigned __float_as_uint(float x) { return bits_as<unsigned>(x); }
inline int __float_as_int(float x) { return bits_as<int>(x); }
inline int __float2int_rn(float x) { return lrintf(x); }
inline long long __float2ll_rn(float x) { return llrintf(x); }
inline long long __double2ll_rn(double x) { return llrint(x); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
#define __logf logf
#define __sinf sinf
#define __cosf cosf

// What kernels/platform.cuh does in PTX.
inline int64_t clock_ns() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ll + now.tv_nsec;
}

template <typename T>
T opaque(T value) {
  return value;
}
inline void exchange_if(bool is_asked, float scale, float d, float& gainer, float& loser) {
  if (!is_asked) return;
  gainer += scale * d;
  loser -= scale * d;
}
inline void store_streaming(float2* to, float2 value) { *to = value; }
template <typename T>
T* dynamic_shared() {
  static T memory[(227 << 10) / sizeof(T)];
  return memory;
}
inline void start_copy(float2* shared, const float2* global) { *shared = *global; }
inline void finish_copies() {}
inline uint32_t load_once(const uint32_t* from) { return *from; }
inline void prefetch(const void*) {}
inline void add_after_stores(uint32_t* counter, uint32_t value) { *counter += value; }
inline uint32_t load_before_reads(uint32_t* counter) { return *counter; }
inline float reciprocal(float x) { return 1 / x; }

inline void atomic_add4(float* to, float4 value) {
  to[0] += value.x;
  to[1] += value.y;
  to[2] += value.z;
  to[3] += value.w;
}
