// Divergent loops: each work-item counts the steps of its own Collatz sequence.
// large: --kernel collatz --global 2097152 --local 128 --arg in=iota:2097152 --arg out=zeros:2097152
__kernel void collatz(__global const uint* in, __global uint* out) {
    __local uint steps[128];
    int i = get_local_id(0);
    uint value = in[get_global_id(0)] + 1, count = 0;
    while (value != 1 && count < 400) {
        if (value & 1)
            value = 3 * value + 1;
        else
            value /= 2;
        ++count;
    }
    steps[i] = count;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = steps[127 - i];
}
