// Shared loads that most warps skip by their predicate.
// launch: --kernel branch_masked_loads --grid 1056 --block 256 --arg out=zeros:270336 --arg n=32

extern "C" __global__ void branch_masked_loads(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float cells[512];
  cells[threadIdx.x] = i;
  cells[threadIdx.x + 256] = i;
  __syncthreads();
  float v = 0.0f;
#pragma unroll 16
  for (int k = 0; k < 256; k++) {
    if (threadIdx.x + k < n) v += cells[threadIdx.x + k];
  }
  out[i] = v;
}
