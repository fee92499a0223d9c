// Converts a 3840x2160 video frame from NV12 to RGBA.
// One pixel for each thread, in floats.
// launch: --kernel nv12_pixel --grid 120,270 --block 32,8 --arg luma=fill:8294400:16,90,180,235,128 --arg chroma=fill:4147200:100,140,128,90 --arg rgba=zeros:8294400 --arg width=3840 --arg height=2160

__device__ unsigned byte(float value) { return (unsigned)fminf(fmaxf(value + 0.5f, 0.0f), 255.0f); }

extern "C" __global__ void nv12_pixel(
    const unsigned char* __restrict__ luma, const unsigned char* __restrict__ chroma, unsigned* __restrict__ rgba,
    int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float l = 1.164f * (luma[y * width + x] - 16);
  int at = y / 2 * width + (x & ~1);
  float u = chroma[at] - 128, v = chroma[at + 1] - 128;
  rgba[y * width + x] =
      byte(l + 1.596f * v) | byte(l - 0.392f * u - 0.813f * v) << 8 | byte(l + 2.017f * u) << 16 | 0xff000000;
}
