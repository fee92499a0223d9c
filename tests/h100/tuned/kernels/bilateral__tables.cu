// A 7x7 bilateral filter of a 1280x720 picture of bytes.
// The weights come from tables, and the pixels from a tile, all in shared memory.
// launch: --kernel bilateral_tables --grid 40,90 --block 32,8 --arg in=random:921600 --arg out=zeros:921600 --arg width=1280 --arg height=720 --arg space=0.125 --arg range=0.0005

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void bilateral_tables(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int height, float space,
    float range) {
  __shared__ float by_range[256], by_space[7][7];
  __shared__ unsigned char tile[14][40];
  int id = threadIdx.y * 32 + threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 8;
  by_range[id] = __expf(-id * id * range);
  if (id < 49) {
    int dx = id % 7 - 3, dy = id / 7 - 3;
    by_space[dy + 3][dx + 3] = __expf(-(dx * dx + dy * dy) * space);
  }
  for (int i = id; i < 14 * 38; i += 256)
    tile[i / 38][i % 38] = in[clamp(top + i / 38 - 3, height) * width + clamp(left + i % 38 - 3, width)];
  __syncthreads();
  int centre = tile[threadIdx.y + 3][threadIdx.x + 3];
  float sum = 0.0f, total = 0.0f;
  for (int dy = 0; dy < 7; dy++) {
#pragma unroll
    for (int dx = 0; dx < 7; dx++) {
      int value = tile[threadIdx.y + dy][threadIdx.x + dx];
      float weight = by_space[dy][dx] * by_range[abs(value - centre)];
      sum += weight * value;
      total += weight;
    }
  }
  out[(top + threadIdx.y) * width + left + threadIdx.x] = __fdividef(sum, total) + 0.5f;
}
