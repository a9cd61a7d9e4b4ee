/* A linear layer for few rows, where the time goes on reading the weights. kernel.py lays them out,
 * compiles this file, and defines LANES (floats in a register), STREAMS and DEPTH. */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int32_t Words __attribute__((vector_size(4 * LANES), aligned(4)));

enum {
  PANEL = 4 * LANES,          /* outputs that are worked out together */
  TILE = LANES == 16 ? 6 : 3, /* rows whose sums fit in the registers */
  BAND = 48,                  /* rows that share one reading of the weights */
  STEPS = DEPTH / STREAMS,
};

/* Three words hold four weights: the fourth is spread over their lowest bytes. */
static void unpack(const Words *block, size_t stride, Floats weights[DEPTH][4]) {
  for (int step = 0; step < STEPS; step++)
#pragma GCC unroll 8
    for (int stream = 0; stream < STREAMS; stream++) {
      const Words *three = block + stream * stride + 3 * step;
      Words a = three[0], b = three[1], c = three[2];
      Words four[4] = {a, b, c, a << 24 | (b & 255) << 16 | (c & 255) << 8};
      for (int part = 0; part < 4; part++)
        weights[step * STREAMS + stream][part] = __builtin_convertvector(four[part], Floats);
    }
}

/* Inlined for each constant number of rows, so that the sums stay in registers. Meanwhile it
 * fetches a third of the next block, from `next`. */
static inline __attribute__((always_inline)) void add_tile(
    int rows, const float *x, size_t inputs, Floats weights[DEPTH][4], Floats totals[][4],
    const Words *next, size_t stride) {
  Floats sums[TILE][4] = {0};
#pragma GCC unroll 8
  for (int at = 0; at < DEPTH; at++) {
    __builtin_prefetch(next + at % STREAMS * stride + at / STREAMS, 0, 2);
    for (int part = 0; part < 4; part++)
      for (int row = 0; row < rows; row++)
        sums[row][part] += x[row * inputs + at] * weights[at][part];
  }
  for (int row = 0; row < rows; row++)
    for (int part = 0; part < 4; part++) totals[row][part] += sums[row][part];
}

/* totals = x[rows, inputs] times one panel's weights. */
static void multiply_panel(const Words *block, size_t stride, const float *x, int rows,
                           size_t inputs, Floats totals[][4]) {
  _Alignas(64) Floats weights[DEPTH][4];
  memset(totals, 0, rows * sizeof *totals);
  for (size_t at = 0; at < inputs; at += DEPTH, block += 3 * STEPS) {
    unpack(block, stride, weights);
    for (int row = 0; row < rows; row += TILE) {
      const Words *next = block + (3 + row / TILE % 3) * STEPS;
      int left = rows - row < TILE ? rows - row : TILE;
#pragma GCC unroll 8
      for (int count = 1; count <= TILE; count++)
        if (count == left)
          add_tile(count, x + row * inputs + at, inputs, weights, totals + row, next, stride);
    }
  }
}

/* y[rows, outputs] = x[rows, inputs] times the weights, plus the bias. */
void multiply(const Words *words, const Floats *scales, const Floats *bias, const float *x,
              float *y, size_t rows, size_t inputs, size_t outputs, int threads) {
  size_t panels = (outputs + PANEL - 1) / PANEL, panel_words = inputs / STREAMS * 3;
#pragma omp parallel num_threads(threads)
  for (size_t first = 0; first < rows; first += BAND) {
    int band = rows - first < BAND ? rows - first : BAND;
#pragma omp for schedule(static) nowait
    for (size_t panel = 0; panel < panels; panel++) {
      _Alignas(64) Floats totals[BAND][4];
      multiply_panel(words + panel * panel_words, panels * panel_words, x + first * inputs, band,
                     inputs, totals);
      size_t left = outputs - panel * PANEL, bytes = sizeof *y * (left < PANEL ? left : PANEL);
      for (int row = 0; row < band; row++) {
        for (int part = 0; part < 4; part++)
          totals[row][part] = totals[row][part] * scales[4 * panel + part] + bias[4 * panel + part];
        memcpy(y + (first + row) * outputs + panel * PANEL, totals[row], bytes);
      }
    }
  }
}
