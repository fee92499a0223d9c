// A depthwise 3x3 convolution with ReLU6 over 1152 planes of 56x56, in 144 channels.
// A block takes a plane; each thread slides a window of registers down 14 rows.
// launch: --kernel depthwise_sliding --grid 1152 --block 56,4 --arg in=fill:3612672:0.5,1,-0.25 --arg filter=random:1296 --arg out=zeros:3612672 --arg planes=1152 --arg channels=144 --arg size=56

__device__ __forceinline__ float3 load_row(const float* plane, int x, int y, int size) {
  if (y < 0 || y >= size) return make_float3(0.0f, 0.0f, 0.0f);
  const float* p = plane + y * size + x;
  return make_float3(x > 0 ? p[-1] : 0.0f, p[0], x + 1 < size ? p[1] : 0.0f);
}

__device__ __forceinline__ float dot(float3 row, const float* taps) {
  return row.x * taps[0] + row.y * taps[1] + row.z * taps[2];
}

extern "C" __global__ void depthwise_sliding(
    const float* __restrict__ in, const float* __restrict__ filter, float* __restrict__ out, int planes, int channels,
    int size) {
  const float* plane = in + blockIdx.x * size * size;
  int x = threadIdx.x, first = threadIdx.y * 14;
  float taps[9];
  for (int t = 0; t < 9; t++) taps[t] = filter[blockIdx.x % channels * 9 + t];
  float3 above = load_row(plane, x, first - 1, size), here = load_row(plane, x, first, size);
#pragma unroll
  for (int r = 0; r < 14; r++) {
    float3 below = load_row(plane, x, first + r + 1, size);
    float sum = dot(above, taps) + dot(here, taps + 3) + dot(below, taps + 6);
    out[(blockIdx.x * size + first + r) * size + x] = fminf(fmaxf(sum, 0.0f), 6.0f);
    above = here;
    here = below;
  }
}
