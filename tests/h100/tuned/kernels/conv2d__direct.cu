// A 7x7 convolution of a 1920x1080 picture, with zeros outside it.
// One pixel for each thread from global memory, with a radius known only at run time.
// launch: --kernel conv2d_direct --grid 120,68 --block 16,16 --arg in=fill:2073600:3,1,4,1,5 --arg filter=random:49 --arg out=zeros:2073600 --arg width=1920 --arg height=1080 --arg radius=3

extern "C" __global__ void conv2d_direct(
    const float* __restrict__ in, const float* __restrict__ filter, float* __restrict__ out, int width, int height,
    int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0.0f;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      if (y + dy >= 0 && y + dy < height && x + dx >= 0 && x + dx < width)
        sum += in[(y + dy) * width + x + dx] * filter[(dy + radius) * (2 * radius + 1) + dx + radius];
    }
  }
  out[y * width + x] = sum;
}
