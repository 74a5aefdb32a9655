// The programs of this folder in C: `twins NAME` does the same work as NAME.js, and prints the same.
// Build it with `gcc -O3 -mavx2 -ffp-contract=off`.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Keeps the compiler from folding a kernel's repeated calls into one.
#define KERNEL __attribute__((noipa)) static

KERNEL void axpy(double a, const double *x, double *y, int length) {
  for (int i = 0; i < length; i++) y[i] += a * x[i];
}

static void run_axpy(void) {
  static double x[2001], y[2001];
  for (int i = 0; i < 2001; i++) x[i] = i % 17;
  for (int step = 0; step < 400000; step++) axpy(0.5, x, y, 2001);
  printf("%.17g %.17g\n", y[7], y[2000]);
}

KERNEL void brighten(const uint8_t *from, uint8_t *to, int amount, int length) {
  for (int i = 0; i < length; i++) {
    int sum = from[i] + amount;
    to[i] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
  }
}

static void run_brighten(void) {
  enum { LENGTH = 320 * 200 * 4 };
  static uint8_t image[LENGTH], result[LENGTH];
  for (int i = 0; i < LENGTH; i++) image[i] = i * 7;
  for (int round = 0; round < 2500; round++) brighten(image, result, 40, LENGTH);
  int sum = 0;
  for (int i = 0; i < LENGTH; i++) sum += result[i];
  printf("%d\n", sum);
}

KERNEL uint32_t checksum(const uint32_t *words, uint32_t seed, int length) {
  uint32_t sum = 0;
  for (int i = 0; i < length; i++) sum += (words[i] * seed) ^ (words[i] >> 7);
  return sum;
}

static void run_checksum(void) {
  static uint32_t words[10007];
  for (uint32_t i = 0; i < 10007; i++) words[i] = i * 0x9e3779b1;
  uint32_t total = 0;
  for (uint32_t seed = 1; seed <= 60000; seed++) total ^= checksum(words, seed, 10007);
  printf("%d\n", (int32_t)total);
}

KERNEL void multiply(const double *a, const double *b, double *c, int n) {
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < n; k++) {
      double factor = a[i * n + k];
      for (int j = 0; j < n; j++) c[i * n + j] += factor * b[k * n + j];
    }
  }
}

static void run_matrix_product(void) {
  enum { N = 250 };
  static double a[N * N], b[N * N], c[N * N];
  for (int i = 0; i < N * N; i++) a[i] = i % 13 - 6, b[i] = i % 7 / 4.0;
  for (int round = 0; round < 30; round++) multiply(a, b, c, N);
  printf("%.17g %.17g\n", c[1], c[N * N - 1]);
}

KERNEL void smooth(const float *from, float *to, int length) {
  for (int i = 1; i < length - 1; i++) to[i] = 0.25 * from[i - 1] + 0.5 * from[i] + 0.25 * from[i + 1];
}

static void run_smooth(void) {
  static float left[4096], right[4096];
  for (int i = 0; i < 4096; i++) left[i] = right[i] = 1 + i * 31 % 101;
  for (int pass = 0; pass < 40000; pass++) {
    smooth(left, right, 4096);
    smooth(right, left, 4096);
  }
  printf("%.17g %.16g\n", left[100], left[2048]);
}

int main(int count, char **words) {
  const char *name = count == 2 ? words[1] : "";
  if (strcmp(name, "axpy") == 0) run_axpy();
  else if (strcmp(name, "brighten") == 0) run_brighten();
  else if (strcmp(name, "checksum") == 0) run_checksum();
  else if (strcmp(name, "matrix-product") == 0) run_matrix_product();
  else if (strcmp(name, "smooth") == 0) run_smooth();
  else return fputs("usage: twins axpy|brighten|checksum|matrix-product|smooth\n", stderr), 2;
}
