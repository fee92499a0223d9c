// Barriers in eight blocks to an SM.
// launch: --kernel branch_many_barriers --grid 1056 --block 256 --arg out=zeros:270336

extern "C" __global__ void branch_many_barriers(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
#pragma unroll 32
  for (int k = 0; k < 256; k++) {
    v = v * 0.99f + 1.0f;
    __syncthreads();
  }
  out[i] = v;
}
