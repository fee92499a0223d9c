// A scaled sum in blocks of 128 that claim 1024 bytes of shared memory.
// launch: --kernel occupancy_full --grid 16384 --block 128 --shared 1024 --arg x=iota:2097152 --arg y=fill:2097152:1

extern "C" __global__ void occupancy_full(const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  extern __shared__ float s[];
  s[threadIdx.x] = x[i];
  __syncthreads();
  y[i] += 2.0f * s[127 - threadIdx.x];
}
