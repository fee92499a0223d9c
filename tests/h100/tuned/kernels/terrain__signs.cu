// Six octaves of gradient noise for a height map of 1536x1024.
// The bits of a doubled table in shared memory flip the signs.
// launch: --kernel terrain_signs --grid 96,64 --block 16,16 --arg permutation=random:256 --arg heights=zeros:1572864 --arg width=1536 --arg octaves=6 --arg scale=0.01

__device__ float fade(float t) { return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f); }
__device__ float mix(float a, float b, float t) { return a + t * (b - a); }

__device__ float gradient(unsigned code, float x, float y) {
  return __uint_as_float(__float_as_uint(x) ^ code << 31) + __uint_as_float(__float_as_uint(y) ^ code >> 1 << 31);
}

extern "C" __global__ void terrain_signs(
    const unsigned char* __restrict__ permutation, float* __restrict__ heights, int width, int octaves, float scale) {
  __shared__ int table[512];
  int id = threadIdx.y * 16 + threadIdx.x;
  table[id] = table[id + 256] = permutation[id];
  __syncthreads();
  auto corner = [&](int i, int j) { return table[table[i & 255] + (j & 255)]; };
  int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  float x = column * scale, y = row * scale, amplitude = 1.0f, height = 0.0f;
  for (int octave = 0; octave < octaves; octave++) {
    float left = floorf(x), top = floorf(y), u = x - left, v = y - top;
    int i = (int)left, j = (int)top;
    float upper = mix(gradient(corner(i, j), u, v), gradient(corner(i + 1, j), u - 1, v), fade(u));
    float lower = mix(gradient(corner(i, j + 1), u, v - 1), gradient(corner(i + 1, j + 1), u - 1, v - 1), fade(u));
    height += amplitude * mix(upper, lower, fade(v));
    x *= 2.0f;
    y *= 2.0f;
    amplitude *= 0.5f;
  }
  heights[row * width + column] = height;
}
