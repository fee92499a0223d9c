// Four scattered look-ups for each key, in a table of 8 KB in global memory.
// launch: --kernel lookup_global --grid 1024 --block 256 --arg keys=iota:2097152 --arg in=iota:2048 --arg out=zeros:2097152

extern "C" __global__ void lookup_global(const unsigned* keys, const float* in, float* out) {
  int t = threadIdx.x;
  int i = blockIdx.x * 2048 + t;
#pragma unroll 2
  for (int k = 0; k < 8; k++) {
    unsigned key = keys[i + k * 256];
    float sum = 0.0f;
#pragma unroll
    for (int j = 0; j < 4; j++) {
      key = key * 1664525u + 1013904223u;
      float v = in[key >> 21];
      sum += v;
    }
    out[i + k * 256] = sum;
  }
}
