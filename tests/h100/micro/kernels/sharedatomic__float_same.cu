// Shared atomic additions: floats, one word for four lanes.
// launch: --kernel sharedatomic_float_same --grid 132 --block 1024 --arg out=zeros:135168

extern "C" __global__ void sharedatomic_float_same(float* out) {
  __shared__ float bins[1024];
  int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    atomicAdd(&bins[t / 4], 1.0f);
  }
  __syncthreads();
  out[blockIdx.x * 1024 + t] = bins[t];
}
