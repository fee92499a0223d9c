// Atomics: a histogram in local memory, added to a global one.
// large: --kernel histogram --global 2097152 --local 256 --arg in=iota:33554432 --arg bins=zeros:256
__kernel void histogram(__global const uint* in, __global uint* bins) {
    __local uint own[256];
    int i = get_local_id(0);
    own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k)
        atomic_inc(&own[(in[get_global_id(0) + k * get_global_size(0)] * 2654435761u) >> 24]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[i], own[i]);
}
