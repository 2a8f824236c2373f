kernel __attribute__((reqd_work_group_size(32, 32, 1)))
void transpose(global const float *in, global float *out, int n) {
    local float tile[32][32];
    int x = get_local_id(0), y = get_local_id(1);
    int left = 32 * get_group_id(0), top = 32 * get_group_id(1);
    tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * n + top + x] = tile[x][y];
}
