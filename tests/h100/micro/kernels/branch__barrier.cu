// Barriers in a block of two warps.
// launch: --kernel branch_barrier --grid 132 --block 64 --arg out=zeros:8448

extern "C" __global__ void branch_barrier(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
#pragma unroll 32
  for (int k = 0; k < 1024; k++) {
    v = v * 0.99f + 1.0f;
    __syncthreads();
  }
  out[i] = v;
}
