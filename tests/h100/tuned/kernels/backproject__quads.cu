// Tomographic back-projection of 120 views of 768 bins onto 512x512 pixels, with linear interpolation.
// Four pixels for each thread, with the directions in shared memory; the detector covers every pixel.
// launch: --kernel backproject_quads --grid 16,32 --block 32,4 --arg sinogram=random:92160 --arg image=zeros:262144 --arg size=512 --arg views=120 --arg bins=768

extern "C" __global__ void backproject_quads(
    const float* __restrict__ sinogram, float* __restrict__ image, int size, int views, int bins) {
  __shared__ float2 direction[128];
  int id = threadIdx.y * 32 + threadIdx.x;
  float step = 3.14159265f / views;
  direction[id] = make_float2(__cosf(id * step), __sinf(id * step));
  __syncthreads();
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y * 4;
  float px = x - 0.5f * size, py = y - 0.5f * size, sum[4] = {};
#pragma unroll 2
  for (int view = 0; view < views; view++) {
    float2 d = direction[view];
    float position = px * d.x + py * d.y + 0.5f * bins;
#pragma unroll
    for (int r = 0; r < 4; r++) {
      int bin = __float2int_rd(position);
      float low = sinogram[view * bins + bin], high = sinogram[view * bins + bin + 1];
      sum[r] += fmaf(position - bin, high - low, low);
      position += d.y;
    }
  }
  for (int r = 0; r < 4; r++) image[(y + r) * size + x] = sum[r] * step;
}
