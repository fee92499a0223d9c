// A scatter by an odd multiplier over 8 MB.
// launch: --kernel gather_scatter --grid 8192 --block 256 --arg in=fill:2097152:1 --arg out=zeros:2097152

extern "C" __global__ void gather_scatter(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i];
  out[(i * 40503u) & 2097151] = v;
}
