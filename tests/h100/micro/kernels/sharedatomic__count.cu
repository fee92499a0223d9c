// Shared atomic additions: one word for eight lanes, adding 1.
// launch: --kernel sharedatomic_count --grid 132 --block 1024 --arg out=zeros:135168

extern "C" __global__ void sharedatomic_count(int* out) {
  __shared__ int bins[1024];
  int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    atomicAdd(&bins[t / 8], 1);
  }
  __syncthreads();
  out[blockIdx.x * 1024 + t] = bins[t];
}
