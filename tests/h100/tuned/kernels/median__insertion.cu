// A 3x3 median filter of a 2048x1024 picture of bytes, which has a border of its own.
// Each thread sorts its window by insertion in a private array.
// launch: --kernel median_insertion --grid 64,128 --block 32,8 --arg in=random:2105352 --arg out=zeros:2097152 --arg width=2048 --arg pitch=2052

extern "C" __global__ void median_insertion(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int pitch) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  int window[9], count = 0;
  for (int dy = 0; dy < 3; dy++) {
    for (int dx = 0; dx < 3; dx++) {
      int value = in[(y + dy) * pitch + x + dx], at = count++;
      for (; at > 0 && window[at - 1] > value; at--) window[at] = window[at - 1];
      window[at] = value;
    }
  }
  out[y * width + x] = window[4];
}
