// Bit reversal within blocks of 1024 floats, through shared memory.
// launch: --kernel reversal_staged --grid 4096 --block 256 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void reversal_staged(const float* in, float* out) {
  __shared__ float tile[1024];
  int base = blockIdx.x * 1024;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int j = k * 256 + threadIdx.x;
    float v = in[base + j];
    tile[__brev(j) >> 22] = v;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int j = k * 256 + threadIdx.x;
    float v = tile[j];
    out[base + j] = v;
  }
}
