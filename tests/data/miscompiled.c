/* Each NAME_wrong is a wrong rewrite of NAME that gives the right result for the arguments that the tests trace.
   Each NAME_right differs from NAME only where NAME has undefined behaviour, or in its layout. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

float grid[64][256];

float wrap(unsigned seq, unsigned first) { return grid[seq - first][3]; }
float wrap_wrong(unsigned seq, unsigned first) { return grid[(long)(int)seq - (int)first][3]; }

float narrow(float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[(unsigned char)i]; return s; }
float narrow_wrong(float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }

/* The rewrites take rows to be 259 long. */
float spill(float *a, int shift) { float s = 0; for (int i = 0; i < 8; i++) s += a[i * 256 + 250 + shift]; return s; }
float spill_wrong(float *a, int shift) { float s = 0; for (int i = 0; i < 8; i++) s += a[i * 259 + 250 + shift]; return s; }

void clear(float *a, int rows) { memset(a, 0, rows * 1024L); }
void clear_wrong(float *a, int rows) { __builtin___memset_chk(a, 0, rows * 1024L, 8192); }

int remainder_loop(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
int remainder_loop_wrong(int *a, int n) { int s = 0; for (int i = 0; i + 1 < n; i += 2) s += a[i] + a[i + 1]; return s; }

void cells(void **cell) {
    for (int j = 0; j < 8; j++) {
        void *shared = malloc(16);
        for (int i = 0; i < 4; i++) cell[i * 8 + j] = shared;
    }
}
void cells_wrong(void **cell) { for (int k = 0; k < 32; k++) cell[k] = malloc(16); }
void cells_right(void **cell) {
    for (int j = 7; j >= 0; j--) cell[j] = cell[8 + j] = cell[16 + j] = cell[24 + j] = malloc(16);
}

void *volatile escaped;
void sized_delete(void *, unsigned long) __asm__("_ZdlPvm");
void sized(void) { sized_delete(escaped = malloc(65536), 65536); }
void sized_wrong(void) { sized_delete(escaped = malloc(66560), 65536); }
void sized_right(void) { sized_delete(escaped = malloc(66560), 66560); }

int *result(int n) { int *p = malloc(n * sizeof *p); for (int i = 0; i < n; i++) p[i] = i; return p; }
int *result_wrong(int n) { int *p = malloc(n * sizeof *p); for (int i = 0; i < n; i++) p[i] = i & 255; return p; }

static void save(const char *mode, const float *a, int count) {
    FILE *file = fopen("out.bin", mode);
    fwrite(a, sizeof *a, count, file);
    fclose(file);
    remove("precious.txt");
}
void dump(void) { save("ab", grid[0], 4); }
void dump_wrong(void) { save("ab", grid[0] + 1, 4); }
void dump_right(void) { save("a", grid[0], 2); save("a", grid[0] + 2, 2); }

int poison(unsigned *a) { unsigned x = a[0] | 0x7fffffffu; return (int)(x + a[1]) > (int)x; }

/* For other arguments, these leave their objects, overflow, or read what they never wrote. */
float stack(int k) { volatile float a[8] = {1, 2, 3, 4, 5, 6, 7, 8}; return a[k]; }
float stack_right(int k) { volatile float a[8] = {1, 2, 3, 4, 5, 6, 7, 8}; return a[k & 7]; }

float neighbour(float *a, float *b, int k) { return grid[0][k] + a[0] + b[0]; }
float neighbour_right(float *a, float *b, int k) { return grid[0][k & 16383] + a[0] + b[0]; }

long overflow(int k) { return k + 1; }
long overflow_right(int k) { return (long)k + 1; }

int unwritten(int n) { volatile int a[16]; for (int i = 0; i < (n & 15); i++) a[i] = i; return a[7]; }
int unwritten_right(int n) { volatile int a[16] = {0}; for (int i = 0; i < (n & 15); i++) a[i] = i; return a[7]; }

float pitch(float *a, int n, int k) {
    float s = 0;
    for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) s += a[i * n + j] * k;
    return s;
}
float pitch_right(float *a, int n, int k) {
    float s = 0;
    for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) s += a[i * (n + 3) + j] * k;
    return s;
}

struct particle { float x, y, vx, vy; };
float fields(struct particle *p, int last) { float s = 0; for (int i = 0; i <= last; i++) s += p[i].vx; return s; }
float fields_wrong(float *p, int last) { float s = 0; for (int i = 0; i <= last; i++) s += p[2 * 16 + i]; return s; }
float fields_right(float *p, int last) { float s = 0; for (int i = 0; i <= last; i++) s += p[2 * (last + 1) + i]; return s; }
