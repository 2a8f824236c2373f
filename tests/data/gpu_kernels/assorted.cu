#include <cuda_runtime.h>
#include <assert.h>
#include <stdio.h>
#include <algorithm>
#include <cmath>
#include <vector>

__device__ float warp_sum(float v) {
    for (int by = warpSize / 2; by > 0; by /= 2) v += __shfl_down_sync(0xffffffff, v, by);
    return v;
}
__global__ void reduce(const float *__restrict__ in, float *total, int n) {
    __shared__ float part[32];
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += __ldg(in + i);
    sum = warp_sum(sum);
    if (threadIdx.x % warpSize == 0) part[threadIdx.x / warpSize] = sum;
    __syncthreads();
    if (threadIdx.x < warpSize) sum = warp_sum(threadIdx.x < blockDim.x / warpSize ? part[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}
__global__ void scan(const int *in, int *out) {
    extern __shared__ int buffer[];
    int me = threadIdx.x, from = 0, size = blockDim.x;
    buffer[me] = in[blockIdx.x * size + me];
    __syncthreads();
    for (int by = 1; by < size; by *= 2, from = size - from) {
        buffer[size - from + me] = buffer[from + me] + (me >= by ? buffer[from + me - by] : 0);
        __syncthreads();
    }
    out[blockIdx.x * size + me] = buffer[from + me];
}
__constant__ float weights[2] = {0.5f, 0.125f};
__global__ void stencil(const float *in, float *out, int width, int height) {
    __shared__ float tile[18][18];
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 18 * 18; i += 256) {
        int u = min(max((int)blockIdx.x * 16 + i % 18 - 1, 0), width - 1);
        int v = min(max((int)blockIdx.y * 16 + i / 18 - 1, 0), height - 1);
        tile[i / 18][i % 18] = in[v * width + u];
    }
    __syncthreads();
    int u = threadIdx.x + 1, v = threadIdx.y + 1;
    if (x < width && y < height)
        out[y * width + x] = weights[0] * tile[v][u] + weights[1] * (tile[v - 1][u] + tile[v + 1][u] + tile[v][u - 1] + tile[v][u + 1]);
}
__global__ void bitonic(int *keys) {
    __shared__ int own[128];
    unsigned me = threadIdx.x;
    own[me] = keys[blockIdx.x * 128 + me];
    __syncthreads();
    for (unsigned k = 2; k <= 128; k *= 2)
        for (unsigned j = k / 2; j; j /= 2) {
            unsigned other = me ^ j;
            if (other > me && (own[me] > own[other]) == !(me & k)) {
                int kept = own[me];
                own[me] = own[other];
                own[other] = kept;
            }
            __syncthreads();
        }
    keys[blockIdx.x * 128 + me] = own[me];
}
__global__ void __launch_bounds__(128) advance(float4 *position, const float4 *velocity, float dt, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    assert(dt > 0);
    float4 p = position[i], v = velocity[i];
    position[i] = make_float4(p.x + dt * v.x, p.y + dt * v.y, p.z + dt * v.z, expf(-dt) * sqrtf(fabsf(p.w)));
}
__global__ void pack(const int *in, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize;
    int first = __shfl_sync(~0u, i, 0);
    unsigned long long kept = __ballot_sync(~0ull, i % 3 == 0);
    if (i % 3 == 0) out[first + __popcll(kept & ((1ull << lane) - 1))] = in[i];
}
template <int Window> __global__ void moving_maximum(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + Window > n) return;
    float window[Window];
    for (int k = 0; k < Window; k++) window[(i + k) % Window] = in[i + k];
    float most = window[0];
    for (int k = 1; k < Window; k++) most = fmaxf(most, window[k]);
    out[i] = most;
}

int main() {
    std::vector<float> host(1024);
    float *in, *out;
    cudaMalloc(&in, 4096);
    cudaMalloc((void **)&out, 4096);
    cudaMemcpy(in, host.data(), 4096, cudaMemcpyHostToDevice);
    moving_maximum<8><<<dim3(4), 256>>>(in, out, 1024);
    if (cudaError_t status = cudaDeviceSynchronize()) printf("%s %f\n", cudaGetErrorString(status), std::sqrt(2.0));
}
