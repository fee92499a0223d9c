// Sphere tracing of a lattice of balls over a floor, for 1024x512 pixels and at most 64 steps.
// Each thread takes four neighbouring pixels in turn.
// launch: --kernel raymarch_runs --grid 1024 --block 128 --arg picture=zeros:524288 --arg width=1024 --arg height=512 --arg limit=64

__device__ float scene(float x, float y, float z) {
  float u = x - 2.0f * floorf(0.5f * x) - 1.0f, v = z - 2.0f * floorf(0.5f * z) - 1.0f;
  return fminf(sqrtf(u * u + y * y + v * v) - 0.5f, y + 0.5f);
}

__device__ uchar4 trace(int px, int py, int width, int height, int limit) {
  float dx = (px - 0.5f * width) / height, dy = (0.3f * height - py) / height;
  float dz = rsqrtf(dx * dx + dy * dy + 1.0f);
  dx *= dz;
  dy *= dz;
  float t = 0.0f;
  for (int step = 0; step < limit && t < 40.0f; step++) {
    float x = 0.3f + t * dx, y = 1.2f + t * dy, z = t * dz;
    float gap = scene(x, y, z);
    if (gap < 0.002f * t) {
      float light = __saturatef((scene(x + 0.006f, y + 0.008f, z) - gap) * 100.0f) * __expf(-0.05f * t);
      return make_uchar4(255.0f * light, 220.0f * light, 180.0f * light, 255);
    }
    t += gap;
  }
  return make_uchar4(120, 160, 255, 255);
}

extern "C" __global__ void raymarch_runs(uchar4* __restrict__ picture, int width, int height, int limit) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
#pragma unroll 1
  for (int i = first; i < first + 4; i++) picture[i] = trace(i % width, i / width, width, height, limit);
}
