// Scattered accesses: gathers from all over one buffer, and writes a permutation of another.
// large: --kernel scatter --global 8388608 --local 256 --arg in=iota:1048576 --arg out=zeros:8388608
__kernel void scatter(__global const uint* in, __global uint* out) {
    __local uint sums[256];
    uint id = get_global_id(0), sum = 0;
    for (uint k = 0; k < 8; ++k) sum += in[((id * 8 + k) * 2654435761u) >> 12];
    sums[(get_local_id(0) * 37) % 256] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(id * 40503u) & (get_global_size(0) - 1)] = sums[get_local_id(0)];
}
