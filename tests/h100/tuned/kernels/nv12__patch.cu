// Converts a 3840x2160 video frame from NV12 to RGBA.
// 4x2 pixels for each thread, in fixed point, with 16-byte stores.
// launch: --kernel nv12_patch --grid 30,135 --block 32,8 --arg luma=fill:8294400:16,90,180,235,128 --arg chroma=fill:4147200:100,140,128,90 --arg rgba=zeros:8294400 --arg width=3840 --arg height=2160

__device__ __forceinline__ unsigned byte(int value) { return min(max(value >> 8, 0), 255); }

__device__ __forceinline__ unsigned convert(int l, int u, int v) {
  l = 298 * (l - 16) + 128;
  u -= 128;
  v -= 128;
  return byte(l + 409 * v) | byte(l - 100 * u - 208 * v) << 8 | byte(l + 516 * u) << 16 | 0xff000000;
}

extern "C" __global__ void nv12_patch(
    const unsigned char* __restrict__ luma, const unsigned char* __restrict__ chroma, unsigned* __restrict__ rgba,
    int width, int height) {
  int x = (blockIdx.x * blockDim.x + threadIdx.x) * 4, y = (blockIdx.y * blockDim.y + threadIdx.y) * 2;
  if (x >= width || y >= height) return;
  uchar4 c = *reinterpret_cast<const uchar4*>(chroma + y / 2 * width + x);
#pragma unroll
  for (int r = 0; r < 2; r++) {
    uchar4 l = *reinterpret_cast<const uchar4*>(luma + (y + r) * width + x);
    *reinterpret_cast<uint4*>(rgba + (y + r) * width + x) =
        make_uint4(convert(l.x, c.x, c.y), convert(l.y, c.x, c.y), convert(l.z, c.z, c.w), convert(l.w, c.z, c.w));
  }
}
