__global__ void append(const float* in, float* out, int n, int offset) {
    const int vector = blockIdx.x * blockDim.x + threadIdx.x;
    const int first = 4 * vector;
    if (first + 4 <= n) {
        const float4 four = ((const float4*)in)[vector];
        // TODO: this store promises an address that is a multiple of 16 bytes.
        ((float4*)(out + offset))[vector] = four;
    } else {
        for (int i = first; i < n; ++i) {
            out[offset + i] = in[i];
        }
    }
}
