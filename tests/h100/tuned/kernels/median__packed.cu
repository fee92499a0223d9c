// A 3x3 median filter of a 2048x1024 picture of bytes, which has a border of its own.
// Each thread passes four pixels at once through a network of byte minima and maxima.
// launch: --kernel median_packed --grid 16,128 --block 32,8 --arg in=random:2105352 --arg out=zeros:2097152 --arg width=2048 --arg pitch=2052

__device__ __forceinline__ void order(unsigned& a, unsigned& b) {
  unsigned low = __vminu4(a, b);
  b = __vmaxu4(a, b);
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

extern "C" __global__ void median_packed(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int pitch) {
  int x = (blockIdx.x * 32 + threadIdx.x) * 4, y = blockIdx.y * 8 + threadIdx.y;
  unsigned window[3][3];
  for (int dy = 0; dy < 3; dy++) {
    const unsigned* row = reinterpret_cast<const unsigned*>(in + (y + dy) * pitch + x);
    window[dy][0] = row[0];
    window[dy][1] = __byte_perm(row[0], row[1], 0x4321);
    window[dy][2] = __byte_perm(row[0], row[1], 0x5432);
  }
  *reinterpret_cast<unsigned*>(out + y * width + x) = median9(window);
}
