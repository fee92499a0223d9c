// Shared atomic additions: floats, a word for each lane.
// launch: --kernel sharedatomic_float --grid 132 --block 1024 --arg out=zeros:135168

extern "C" __global__ void sharedatomic_float(float* out) {
  __shared__ float bins[1024];
  int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    atomicAdd(&bins[t], 1.0f);
  }
  __syncthreads();
  out[blockIdx.x * 1024 + t] = bins[t];
}
