// Four scattered look-ups for each key, in a table of 8 KB in shared memory.
// launch: --kernel lookup_shared --grid 1024 --block 256 --arg keys=iota:2097152 --arg in=iota:2048 --arg out=zeros:2097152

extern "C" __global__ void lookup_shared(const unsigned* keys, const float* in, float* out) {
  __shared__ float table[2048];
  int t = threadIdx.x;
#pragma unroll
  for (int k = 0; k < 8; k++) {
    float v = in[k * 256 + t];
    table[k * 256 + t] = v;
  }
  __syncthreads();
  int i = blockIdx.x * 2048 + t;
#pragma unroll 2
  for (int k = 0; k < 8; k++) {
    unsigned key = keys[i + k * 256];
    float sum = 0.0f;
#pragma unroll
    for (int j = 0; j < 4; j++) {
      key = key * 1664525u + 1013904223u;
      float v = table[key >> 21];
      sum += v;
    }
    out[i + k * 256] = sum;
  }
}
