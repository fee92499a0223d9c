// Atomics whose results are used: work-groups reserve room in one queue, so they must run in order.
// large: --kernel compact --global 16777216 --local 256 --arg in=iota:16777216 --arg length=zeros:1 --arg queue=zeros:16777216
__kernel void compact(__global const uint* in, __global uint* length, __global uint* queue) {
    __local uint count, start;
    int i = get_local_id(0);
    if (i == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint value = in[get_global_id(0)] * 2654435761u;
    bool keeps = value >> 31;
    uint place = keeps ? atomic_inc(&count) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 0) start = atomic_add(length, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (keeps) queue[start + place] = value;
}
