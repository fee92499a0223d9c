// The copy with which the CUDA C Best Practices Guide shows the price of misalignment.
__global__ void offset_copy(const float* in, float* out, int offset) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x + offset;
    out[i] = in[i];
}
