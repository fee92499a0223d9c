// Five planes are interleaved, through shared memory.
// launch: --kernel planes_staged --grid 4096 --block 256 --arg in=iota:5242880 --arg out=zeros:5242880

extern "C" __global__ void planes_staged(const float* in, float* out) {
  __shared__ float tile[1280];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + threadIdx.x;
#pragma unroll
  for (int c = 0; c < 5; c++) {
    float v = in[c * 1048576 + i];
    tile[t * 5 + c] = v;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 5; k++) {
    float v = tile[k * 256 + t];
    out[blockIdx.x * 1280 + k * 256 + t] = v;
  }
}
