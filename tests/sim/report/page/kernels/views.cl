__kernel void transpose(__global const float* in, __global float* out, int side) {
    __local float tile[32][32];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    tile[y][x] = in[(top + y) * side + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * side + top + x] = tile[x][y];
}

// The halo is one column short.
__kernel void short_halo(__global const float* in, __global float* out) {
    __local float tile[8][10];
    int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = in[y * 10 + x];
    if (x < 1) {
        tile[y][x + 8] = in[y * 10 + x + 8];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[y * 8 + x] = tile[y][x] + tile[y][x + 1] + tile[y][x + 2];
}

// Only the last group skips the barrier.
__kernel void race(__global const float* in, __global float* out) {
    __local float tile[64];
    int t = get_local_id(0);
    tile[t] = in[get_global_id(0)];
    if (get_group_id(0) + 1 < get_num_groups(0)) {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = tile[t & ~1];
}

__kernel void copied(__global const float* in, __global float* out) {
    __local float tile[64];
    event_t loaded = async_work_group_copy(tile, in, 64, 0);
    wait_group_events(1, &loaded);
    out[get_global_id(0) * 8] = tile[63 - get_local_id(0)];
}

// Nothing clears the sums.
__kernel void uncleared(__global const float* in, __global float* out) {
    __local float sums[64];
    sums[get_local_id(0)] += in[get_local_id(0)];
    out[get_local_id(0)] = sums[get_local_id(0)];
}

__kernel void patterns(__global int* in, __global int4* out) {
    __local int words[2048];
    __local float sums[32];
    __local int4 wide[64];
    int t = get_local_id(0);
    words[t * 32] = in[t + 1];
    wide[t] = (int4)(in[t * 3], in[t ^ 1], in[t / 4], t);
    if (t < 32) {
        sums[t] = in[t];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#if HAS_ATOMICS
    atomic_add(&words[t % 4 * 32], 1);
    atomic_xchg(&sums[t % 2], 1.0f);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    out[t] = wide[63 - t] + words[t / 2 * 32];
}
