// A 7x7 bilateral filter of a 1280x720 picture of bytes.
// Each weight is an exponential, and the pixels come from global memory.
// launch: --kernel bilateral_computed --grid 80,45 --block 16,16 --arg in=random:921600 --arg out=zeros:921600 --arg width=1280 --arg height=720 --arg space=0.125 --arg range=0.0005

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void bilateral_computed(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int height, float space,
    float range) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float centre = in[y * width + x], sum = 0.0f, total = 0.0f;
  for (int dy = -3; dy <= 3; dy++) {
    for (int dx = -3; dx <= 3; dx++) {
      float value = in[clamp(y + dy, height) * width + clamp(x + dx, width)];
      float weight = expf(-(dx * dx + dy * dy) * space - (value - centre) * (value - centre) * range);
      sum += weight * value;
      total += weight;
    }
  }
  out[y * width + x] = sum / total + 0.5f;
}
