// The nearest of 256 centres, staged in shared memory.
// launch: --kernel nearest_shared --grid 2048 --block 256 --arg in=iota:524288 --arg out=zeros:524288

extern "C" __global__ void nearest_shared(const float* in, float* out) {
  __shared__ float centres[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  float mine = in[t];
  centres[t] = mine;
  __syncthreads();
  float x = in[i];
  float best = 1e30f;
#pragma unroll 8
  for (int k = 0; k < 256; k++) {
    float c = centres[k];
    float d = x - c;
    best = fminf(best, d * d);
  }
  out[i] = best;
}
