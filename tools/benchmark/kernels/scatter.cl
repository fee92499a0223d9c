// Scattered accesses: gathers from all over one buffer, and writes a permutation of another.
#define MASK (1048576 - 1)
__kernel void scatter(__global const uint* in, __global uint* out) {
    __local uint sums[256];
    uint id = get_global_id(0), sum = 0;
    for (uint k = 0; k < 8; ++k) sum += in[((id * 8 + k) * 2654435761u) >> 12];
    sums[(get_local_id(0) * 37) % 256] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(id * 40503u) & MASK] = sums[get_local_id(0)];
}
