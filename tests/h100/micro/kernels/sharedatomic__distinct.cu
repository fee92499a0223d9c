// Shared atomic additions: a word for each lane.
// launch: --kernel sharedatomic_distinct --grid 132 --block 1024 --arg out=zeros:135168

extern "C" __global__ void sharedatomic_distinct(int* out) {
  __shared__ int bins[1024];
  int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    atomicAdd(&bins[t], t);
  }
  __syncthreads();
  out[blockIdx.x * 1024 + t] = bins[t];
}
