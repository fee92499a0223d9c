// A 7x7 convolution of a 1920x1080 picture, with zeros outside it.
// A column of eight pixels for each thread from a tile in shared memory.
// launch: --kernel conv2d_strips --grid 60,17 --block 32,8 --arg in=fill:2073600:3,1,4,1,5 --arg filter=random:49 --arg out=zeros:2073600 --arg width=1920 --arg height=1080

constexpr int ROWS = 8;

extern "C" __global__ void conv2d_strips(
    const float* __restrict__ in, const float* __restrict__ filter, float* __restrict__ out, int width, int height) {
  __shared__ float tile[8 * ROWS + 6][38], taps[49];
  int id = threadIdx.y * 32 + threadIdx.x;
  int left = blockIdx.x * 32, top = blockIdx.y * 8 * ROWS;
  if (id < 49) taps[id] = filter[id];
  for (int i = id; i < (8 * ROWS + 6) * 38; i += 256) {
    int x = left + i % 38 - 3, y = top + i / 38 - 3;
    tile[i / 38][i % 38] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
  }
  __syncthreads();
  float sum[ROWS] = {};
#pragma unroll
  for (int dx = 0; dx < 7; dx++) {
    float column[ROWS + 6];
#pragma unroll
    for (int r = 0; r < ROWS + 6; r++) column[r] = tile[threadIdx.y * ROWS + r][threadIdx.x + dx];
#pragma unroll
    for (int dy = 0; dy < 7; dy++)
#pragma unroll
      for (int r = 0; r < ROWS; r++) sum[r] += column[r + dy] * taps[dy * 7 + dx];
  }
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    int y = top + threadIdx.y * ROWS + r;
    if (y < height) out[y * width + left + threadIdx.x] = sum[r];
  }
}
