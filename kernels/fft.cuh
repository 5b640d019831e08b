// Complex FFTs of many lines at once, for lengths made of 2, 3, 5 and 7. The passes work in place in shared memory,
// but the first may read global memory and the last may write it.
//
// The way out decimates in frequency and leaves its result in digit-reversed order; the way back decimates in time and
// takes that order. A convolution does not care, so nothing is ever reordered. Both ways have the forward transform's
// sign and share their code, so whoever wants an inverse conjugates the spectrum.
#pragma once
#include "md_state.cuh"

namespace fft {

DEVICE float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
DEVICE float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
DEVICE float2 operator*(float s, float2 a) { return {s * a.x, s * a.y}; }
DEVICE float2 operator*(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
DEVICE float2 conjugate(float2 a) { return {a.x, -a.y}; }
DEVICE float2 times_minus_i(float2 a) { return {a.y, -a.x}; }

// exp(−2πi·k/n) by its series, while compiling.
template <int kCount>
struct Roots {
  float real[kCount] = {};
  float imaginary[kCount] = {};

  __device__ constexpr Roots() {
    for (int k = 0; k < kCount; k++) {
      double sums[4] = {};
      double term = 1;
      for (int power = 0; power < 40; power++) {
        sums[power % 4] += term;
        term *= 6.283185307179586 * k / kCount / (power + 1);
      }
      real[k] = sums[0] - sums[2];
      imaginary[k] = sums[3] - sums[1];
    }
  }
};

// A forward transform in registers: even lengths by halving, odd ones by pairing k with −k.
template <int kRadix>
DEVICE void butterfly(float2 (&x)[kRadix]) {
  constexpr Roots<kRadix> roots;
  constexpr int kHalf = kRadix / 2;
  if constexpr (kRadix % 2 == 0) {
    float2 even[kHalf];
    float2 odd[kHalf];
#pragma unroll
    for (int k = 0; k < kHalf; k++) {
      const float2 difference = x[k] - x[k + kHalf];
      const float2 root = {roots.real[k], roots.imaginary[k]};
      even[k] = x[k] + x[k + kHalf];
      if (k == 0) {
        odd[k] = difference;
      } else if (4 * k == kRadix) {
        odd[k] = times_minus_i(difference);
      } else {
        odd[k] = root * difference;
      }
    }
    butterfly(even);
    butterfly(odd);
#pragma unroll
    for (int k = 0; k < kHalf; k++) {
      x[2 * k] = even[k];
      x[2 * k + 1] = odd[k];
    }
  } else if constexpr (kRadix > 1) {
    const float2 first = x[0];
    float2 sums[kHalf];
    float2 differences[kHalf];
#pragma unroll
    for (int k = 0; k < kHalf; k++) {
      sums[k] = x[k + 1] + x[kRadix - 1 - k];
      differences[k] = x[k + 1] - x[kRadix - 1 - k];
      x[0] = x[0] + sums[k];
    }
#pragma unroll
    for (int q = 1; q <= kHalf; q++) {
      float2 cosines = first;
      float2 sines = {};
#pragma unroll
      for (int k = 0; k < kHalf; k++) {
        cosines = cosines + roots.real[q * (k + 1) % kRadix] * sums[k];
        sines = sines + roots.imaginary[q * (k + 1) % kRadix] * differences[k];
      }
      x[q] = cosines - times_minus_i(sines);
      x[kRadix - q] = cosines + times_minus_i(sines);
    }
  }
}

// The quotient and the remainder: exact for the small numbers here, and far cheaper than an integer division.
DEVICE int2 divide(int dividend, FftDivisor divisor) {
  const int quotient = __umulhi(dividend + 1, divisor.inverse);
  return {quotient, dividend - quotient * divisor.value};
}

// Element i of line l is data[l·line_stride + i·stride], in shared or in global memory.
struct View {
  float2* data;
  int line_stride;
  int stride;

  DEVICE float2* at(int line, int index) const { return data + (line * line_stride + index * stride); }
};

template <int kRadix>
DEVICE void twiddle(float2 (&x)[kRadix], const float2* roots) {
#pragma unroll
  for (int k = 1; k < kRadix; k++) x[k] = x[k] * roots[k - 1];
}

// Calls visit with the radix as a constant of its argument's type.
template <int kValue>
struct Radix {
  static constexpr int value = kValue;
};

template <typename Visit>
DEVICE void with_small_radix(int radix, Visit visit) {
  switch (radix) {
    case 2: return visit(Radix<2>());
    case 3: return visit(Radix<3>());
    case 4: return visit(Radix<4>());
    case 5: return visit(Radix<5>());
    case 6: return visit(Radix<6>());
    case 7: return visit(Radix<7>());
    default: return visit(Radix<kFftSmallRadix>());
  }
}

template <int kLargest, typename Visit>
DEVICE void with_radix(int radix, Visit visit) {
  if (radix <= kFftSmallRadix) return with_small_radix(radix, visit);
  if (radix == 9) return visit(Radix<9>());
  if (radix == 10) return visit(Radix<10>());
  if constexpr (kLargest > kFftMaxRadix) {
    if (radix == 14) return visit(Radix<14>());
    if (radix == 15) return visit(Radix<15>());
    if (radix == 16) return visit(Radix<16>());
  }
  visit(Radix<kFftMaxRadix>());
}

// A sign of −1 conjugates the result.
template <int kLargestRadix = kFftMaxRadix, bool kHasSign = false>
DEVICE void radix_pass(const FftPass& pass, int lines, const float2* roots, View from, View to, float sign = 1) {
  const int gap = pass.gap.value;
  const int source_step = gap * from.stride;
  const int target_step = gap * to.stride;
  with_radix<kLargestRadix>(pass.radix, [&](auto radix) {
#pragma unroll 1
    for (int item = threadIdx.x; item < pass.items; item += blockDim.x) {
      const int2 at = divide(item, pass.across);
      const int line = pass.is_along_line ? at.x : at.y;
      const int2 run = divide(pass.is_along_line ? at.y : at.x, pass.gap);
      if (line >= lines) continue;
      const int first = run.x * radix.value * gap + run.y;
      const float2* own_roots = roots + pass.first_root + run.y * (radix.value - 1);
      float2 x[radix.value];
      const float2* source = from.at(line, first);
#pragma unroll
      for (int k = 0; k < radix.value; k++, source += source_step) x[k] = *source;
      if (gap > 1 && pass.is_back) twiddle(x, own_roots);
      butterfly(x);
      if (gap > 1 && !pass.is_back) twiddle(x, own_roots);
      float2* target = to.at(line, first);
#pragma unroll
      for (int k = 0; k < radix.value; k++, target += target_step) {
        *target = {x[k].x, kHasSign ? sign * x[k].y : x[k].y};
      }
    }
  });
}

// A row of n real points is transformed as h = n/2 complex ones, which this pass turns into h + 1 frequencies:
// X(k) = ½·(Z(k) + Z*(h − k)) − ½i·exp(−πik/h)·(Z(k) − Z*(h − k)).
// The way back adds the second part, and halves neither.
//
// A thread takes several items at once, since each alone would only wait for memory.
DEVICE void real_pass(const FftPass& pass, const RealTwiddle* twiddles, View rows) {
  constexpr int kAtOnce = 3;
  const float even_scale = pass.is_back ? 1 : 0.5f;
  const float odd_scale = pass.is_back ? -1 : 0.5f;
#pragma unroll 1
  for (int first = threadIdx.x; first < pass.items; first += kAtOnce * blockDim.x) {
    float2* places[kAtOnce][2];
    float2 waves[kAtOnce][2];
#pragma unroll
    for (int i = 0; i < kAtOnce; i++) {
      const int item = first + i * blockDim.x;
      const int2 at = divide(item < pass.items ? item : first, pass.across);
      const RealTwiddle twiddle = twiddles[at.x];
      float2* row = rows.at(at.y, 0);
      const float2 own = row[twiddle.own];
      const int opposite_place = !pass.is_back && at.x == 0 ? 0 : twiddle.opposite;  // Z(h) is Z(0)
      const float2 opposite = conjugate(row[opposite_place]);
      const float2 even = even_scale * (own + opposite);
      const float2 odd = odd_scale * (float2{twiddle.real, twiddle.imaginary} * (own - opposite));
      places[i][0] = row + twiddle.opposite;
      places[i][1] = row + twiddle.own;
      waves[i][0] = conjugate(even - odd);
      waves[i][1] = even + odd;
    }
#pragma unroll
    for (int i = 0; i < kAtOnce; i++) {
      if (first + i * blockDim.x >= pass.items) break;
      *places[i][0] = waves[i][0];
      *places[i][1] = waves[i][1];
    }
  }
}

}  // namespace fft
