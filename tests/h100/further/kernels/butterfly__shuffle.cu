// Eight butterfly stages over 256 floats, five of them by shuffles.
// launch: --kernel butterfly_shuffle --grid 8192 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void butterfly_shuffle(const float* in, float* out) {
  __shared__ float cells[256];
  int t = threadIdx.x;
  float v = in[blockIdx.x * 256 + t];
#pragma unroll
  for (int s = 1; s < 32; s *= 2) {
    float other = __shfl_xor_sync(0xffffffffu, v, s);
    v = (t & s) ? other - v : other + v;
  }
#pragma unroll
  for (int s = 32; s < 256; s *= 2) {
    cells[t] = v;
    __syncthreads();
    float other = cells[t ^ s];
    v = (t & s) ? other - v : other + v;
    __syncthreads();
  }
  out[blockIdx.x * 256 + t] = v;
}
