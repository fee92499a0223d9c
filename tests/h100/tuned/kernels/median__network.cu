// A 3x3 median filter of a 2048x1024 picture of bytes, which has a border of its own.
// Each thread passes its window through a network of minima and maxima.
// launch: --kernel median_network --grid 64,128 --block 32,8 --arg in=random:2105352 --arg out=zeros:2097152 --arg width=2048 --arg pitch=2052

__device__ __forceinline__ void order(unsigned& a, unsigned& b) {
  unsigned low = min(a, b);
  b = max(a, b);
  a = low;
}

__device__ __forceinline__ void sort3(unsigned& a, unsigned& b, unsigned& c) {
  order(a, b);
  order(b, c);
  order(a, b);
}

__device__ __forceinline__ unsigned median9(unsigned (&v)[3][3]) {
  for (int r = 0; r < 3; r++) sort3(v[r][0], v[r][1], v[r][2]);
  for (int c = 0; c < 3; c++) sort3(v[0][c], v[1][c], v[2][c]);
  sort3(v[2][0], v[1][1], v[0][2]);
  return v[1][1];
}

extern "C" __global__ void median_network(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int pitch) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  unsigned window[3][3];
  for (int dy = 0; dy < 3; dy++)
    for (int dx = 0; dx < 3; dx++) window[dy][dx] = in[(y + dy) * pitch + x + dx];
  out[y * width + x] = median9(window);
}
