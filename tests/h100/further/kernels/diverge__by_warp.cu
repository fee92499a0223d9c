// Four loops, chosen by warp.
// launch: --kernel diverge_by_warp --grid 2048 --block 256 --arg in=fill:524288:1 --arg out=zeros:524288 --arg n=48

extern "C" __global__ void diverge_by_warp(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i];
  int way = i / 32 % 4;
  if (way == 0) {
    for (int k = 0; k < n; k++) v = v * 0.5f + 1.0f;
  } else if (way == 1) {
    for (int k = 0; k < n; k++) v = v * v * 0.25f;
  } else if (way == 2) {
    for (int k = 0; k < n; k++) v = fmaxf(v - 0.125f, 0.5f);
  } else {
    for (int k = 0; k < n; k++) v = (v + 2.0f) * 0.75f;
  }
  out[i] = v;
}
