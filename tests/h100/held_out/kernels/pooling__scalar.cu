// 2x2 maximum, with four scalar loads.
// launch: --kernel pooling_scalar --grid 48,128 --block 32,8 --arg in=iota:6291456 --arg out=zeros:1572864

extern "C" __global__ void pooling_scalar(const float* in, float* out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float a = in[2 * y * 3072 + 2 * x];
  float b = in[2 * y * 3072 + 2 * x + 1];
  float c = in[(2 * y + 1) * 3072 + 2 * x];
  float d = in[(2 * y + 1) * 3072 + 2 * x + 1];
  out[y * 1536 + x] = fmaxf(fmaxf(a, b), fmaxf(c, d));
}
