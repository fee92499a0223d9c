// Eight butterfly stages over 256 floats, through shared memory.
// launch: --kernel butterfly_shared --grid 8192 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void butterfly_shared(const float* in, float* out) {
  __shared__ float cells[256];
  int t = threadIdx.x;
  float v = in[blockIdx.x * 256 + t];
#pragma unroll 1
  for (int s = 1; s < 256; s *= 2) {
    cells[t] = v;
    __syncthreads();
    float other = cells[t ^ s];
    v = (t & s) ? other - v : other + v;
    __syncthreads();
  }
  out[blockIdx.x * 256 + t] = v;
}
