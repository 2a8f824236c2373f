#define T 16
kernel void matmul(global const float *a, global const float *b, global float *c, int n) {
    local float as[T][T], bs[T][T];
    int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += T) {
        as[y][x] = a[mad24(row, n, t + x)];
        bs[y][x] = b[(t + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++) sum = mad(as[y][k], bs[k][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}
kernel void reduce(global const float *in, global float *out, local float *part, uint n) {
    uint me = get_local_id(0);
    float sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
    part[me] = sum;
    for (uint half_ = get_local_size(0) / 2; half_; half_ >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < half_) part[me] += part[me + half_];
    }
    if (!me) out[get_group_id(0)] = part[0];
}
kernel void histogram(global const uchar *pixels, global uint *bins, int n) {
    local uint own[256];
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int i = get_global_id(0) - get_global_offset(0);
    if (i < n) atomic_inc(&own[pixels[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 256; i += get_local_size(0)) atomic_add(bins + i, own[i]);
}
kernel void blur(global const float *in, global float *out, int width, int height) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= width || at.y >= height) return;
    float sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int2 p = clamp(at + (int2)(dx, dy), (int2)(0), (int2)(width - 1, height - 1));
            sum += in[p.y * width + p.x];
        }
    out[at.y * width + at.x] = sum / 9;
}
kernel void spmv(global const int *starts, global const int *columns, global const float *values,
                 global const float *x, global float *y, int rows) {
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
kernel void nbody(global const float4 *position, global float *force, local float4 *cache, int n) {
    float4 me = position[get_global_id(0)], pull = 0;
    for (int base = 0; base < n; base += get_local_size(0)) {
        cache[get_local_id(0)] = position[base + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < get_local_size(0); j++) {
            float4 d = cache[j] - me;
            pull += d * rsqrt(dot(d, d) + 0.01f);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    vstore3(pull.xyz, get_global_id(0), force);
}
kernel void resample(global const float *in, global float *out, constant float *weights, float scale, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    int source = min(convert_int(floor(i * scale * 0.5f)), n - 4);
    out[i] = native_exp(dot(vload4(0, in + abs(source)), vload4(0, weights)));
}
kernel void compact(global const int *in, global int *out, global int *count) {
    int value = in[get_global_id(0)];
    if (value & 1) out[atomic_inc(count)] = value;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}
