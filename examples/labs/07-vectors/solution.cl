__kernel void append(__global const float* in, __global float* out, int n, int offset) {
    const int vector = get_global_id(0);
    const int first = 4 * vector;
    if (first + 4 <= n) {
        const float4 four = ((__global const float4*)in)[vector];
        if (offset % 4 == 0) {
            ((__global float4*)(out + offset))[vector] = four;
        } else {
            vstore4(four, vector, out + offset);
        }
    } else {
        for (int i = first; i < n; ++i) {
            out[offset + i] = in[i];
        }
    }
}
