// A register-blocked matrix product: a block of 256 threads makes 128 x 128 results, and each thread keeps 8 x 8.
constexpr int TILE = 128, DEPTH = 8, BLOCK = 8;

extern "C" __global__ void sgemm(const float *a, const float *b, float *c, int n) {
  __shared__ float as[TILE][DEPTH], bs[DEPTH][TILE];
  int thread = threadIdx.x, row = thread / 16 * BLOCK, column = thread % 16 * BLOCK;
  a += blockIdx.y * TILE * n;
  b += blockIdx.x * TILE;
  c += blockIdx.y * TILE * n + blockIdx.x * TILE;
  float sums[BLOCK][BLOCK] = {}, from_a[BLOCK], from_b[BLOCK];
  for (int start = 0; start < n; start += DEPTH) {
    for (int i = 0; i < TILE; i += 32) as[thread / DEPTH + i][thread % DEPTH] = a[(thread / DEPTH + i) * n + start + thread % DEPTH];
    for (int k = 0; k < DEPTH; k += 2) bs[thread / TILE + k][thread % TILE] = b[(start + thread / TILE + k) * n + thread % TILE];
    __syncthreads();
    for (int k = 0; k < DEPTH; k++) {
#pragma unroll
      for (int i = 0; i < BLOCK; i++) from_a[i] = as[row + i][k];
#pragma unroll
      for (int j = 0; j < BLOCK; j++) from_b[j] = bs[k][column + j];
#pragma unroll
      for (int i = 0; i < BLOCK; i++)
#pragma unroll
        for (int j = 0; j < BLOCK; j++) sums[i][j] += from_a[i] * from_b[j];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < BLOCK; i++)
#pragma unroll
    for (int j = 0; j < BLOCK; j++) c[(row + i) * n + column + j] = sums[i][j];
}
