// 64 tiles; the next one waits in a register while this one is used.
// launch: --kernel prefetch_register --grid 264 --block 256 --arg in=iota:4325632 --arg out=zeros:67584

extern "C" __global__ void prefetch_register(const float* in, float* out) {
  __shared__ float tile[256];
  int t = threadIdx.x;
  float sum = 0.0f;
  float next = in[blockIdx.x * 64 * 256 + t];
#pragma unroll 1
  for (int k = 0; k < 64; k++) {
    tile[t] = next;
    __syncthreads();
    next = in[(blockIdx.x * 64 + k + 1) * 256 + t];
#pragma unroll 8
    for (int j = 0; j < 32; j++) {
      float v = tile[(t + j * 8) & 255];
      sum = sum * 0.5f + v;
    }
    __syncthreads();
  }
  out[blockIdx.x * 256 + t] = sum;
}
