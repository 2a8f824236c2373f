#define _GNU_SOURCE
#include <immintrin.h>
#include <math.h>
#include <stdarg.h>
#include "shown.h"

#define AVX2 __attribute__((target("avx2,sse4.2")))
#define SHOW(vector) ({ __typeof__(vector) result = vector; show_words((long *)&result, sizeof result / 8); })

static __attribute__((noinline)) void show_words(const long *words, int count) {
  unsigned long sum = 0;
  for (int i = 0; i < count; i++) sum = sum * 1000003 + words[i];
  show(sum);
}

static long weighted(const char *kinds, va_list arguments) {
  long sum = 0;
  for (; *kinds; kinds++)
    sum = 7 * sum + (*kinds == 'i' ? va_arg(arguments, int) : *kinds == 'd' ? (long)va_arg(arguments, double) : *va_arg(arguments, char *));
  return sum;
}

__attribute__((noinline)) long twice_weighted(const char *kinds, ...) {
  va_list arguments, again;
  va_start(arguments, kinds);
  va_copy(again, arguments);
  long sum = weighted(kinds, arguments) + weighted(kinds, again);
  va_end(again);
  va_end(arguments);
  return sum;
}

union { __m256i integers; __m256 floats; __m256d doubles; int words[8]; float numbers[8]; } a, b, x, y;

AVX2 static __attribute__((noinline)) void vectors(void) {
  __m128i low = _mm256_castsi256_si128(a.integers), other = _mm256_castsi256_si128(b.integers);
  __m128 four = _mm256_castps256_ps128(x.floats);
  SHOW(_mm256_min_ps(x.floats, y.floats)), SHOW(_mm_max_ps(four, _mm256_castps256_ps128(y.floats)));
  show(_mm256_movemask_epi8(a.integers)), show(_mm_movemask_epi8(low)), show(_mm256_movemask_ps(x.floats));
  SHOW(_mm256_blendv_epi8(a.integers, b.integers, x.integers)), SHOW(_mm256_blendv_ps(a.floats, b.floats, x.floats));
  show(_mm256_testz_si256(a.integers, b.integers)), show(_mm_testz_si128(low, _mm_set_epi64x(0, 1)));
  SHOW(_mm256_shuffle_epi8(a.integers, b.integers)), SHOW(_mm_shuffle_epi8(low, other));
  SHOW(_mm256_cvtps_epi32(x.floats)), SHOW(_mm_cvttps_epi32(four)), SHOW(_mm_cvtpd_epi32(_mm_cvtps_pd(four)));
  show(_mm_cvtss_si32(four)), show(_mm_cvttss_si64(four));
  SHOW(_mm256_packs_epi32(a.integers, b.integers)), SHOW(_mm_packus_epi16(low, other));
  SHOW(_mm256_madd_epi16(a.integers, b.integers)), SHOW(_mm_sad_epu8(low, other));
  show(_mm_crc32_u8(a.words[0], b.words[0])), show(_mm_crc32_u64(a.words[1], b.integers[0]));
}

int main(void) {
  long (*volatile through_a_pointer)(const char *, ...) = twice_weighted;
  for (int round = 0; round < 8; round++) {
    for (int i = 0; i < 8; i++) {
      a.words[i] = (int)(below(1 << 30) * 5) >> below(24), b.words[i] = (int)(below(1 << 30) * 5) >> below(24);
      x.numbers[i] = below(9) ? ((int)below(400) - 200) * (below(9) ? 0.25f : 1e9f) : NAN;
      y.numbers[i] = (int)below(100) - 50;
    }
    vectors();
    double number = y.numbers[0];
    show(twice_weighted("idsiiiiiid", a.words[0], number, "text", 1, 2, 3, 4, 5, round, 2.5));
    show(through_a_pointer("di", number, round));
    show((long)ldexp(number, round)), show((long)(1000 * erf(number / 40))), show((long)(1000 * asinh(number)));
    show((long)fdim(number, 3)), show((long)__builtin_powi(number, round % 4));
  }
}
