// The nearest of 256 centres, which every thread reads from global memory.
// launch: --kernel nearest_global --grid 2048 --block 256 --arg in=iota:524288 --arg out=zeros:524288

extern "C" __global__ void nearest_global(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[i];
  float best = 1e30f;
#pragma unroll 8
  for (int k = 0; k < 256; k++) {
    float c = in[k];
    float d = x - c;
    best = fminf(best, d * d);
  }
  out[i] = best;
}
