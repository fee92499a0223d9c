__kernel void append(__global const float* in, __global float* out, int n, int offset) {
    const int vector = get_global_id(0);
    const int first = 4 * vector;
    if (first + 4 <= n) {
        const float4 four = ((__global const float4*)in)[vector];
        // TODO: this store promises an address that is a multiple of 16 bytes.
        ((__global float4*)(out + offset))[vector] = four;
    } else {
        for (int i = first; i < n; ++i) {
            out[offset + i] = in[i];
        }
    }
}
