__global__ void append(const float* in, float* out, int n, int offset) {
    const int vector = blockIdx.x * blockDim.x + threadIdx.x;
    const int first = 4 * vector;
    if (first + 4 <= n) {
        const float4 four = ((const float4*)in)[vector];
        if (offset % 4 == 0) {
            ((float4*)(out + offset))[vector] = four;
        } else {
            out[offset + first] = four.x;
            out[offset + first + 1] = four.y;
            out[offset + first + 2] = four.z;
            out[offset + first + 3] = four.w;
        }
    } else {
        for (int i = first; i < n; ++i) {
            out[offset + i] = in[i];
        }
    }
}
