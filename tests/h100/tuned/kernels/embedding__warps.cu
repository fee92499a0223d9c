// Adds the gradients of 16384 tokens of 256 floats into a table of 8192 rows; low rows are the most common.
// A warp takes a token, and loads all its values before it adds them.
// launch: --kernel embedding_warps --grid 2048 --block 256 --arg draws=random:16384 --arg gradient=fill:4194304:0.5,0.25,-1,2 --arg table=zeros:2097152 --arg width=256 --arg rows=8192

__device__ int row_of(float draw, int rows) { return min(int(draw * draw * rows), rows - 1); }

extern "C" __global__ void embedding_warps(
    const float* __restrict__ draws, const float* __restrict__ gradient, float* __restrict__ table, int width,
    int rows) {
  int token = blockIdx.x * 8 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float* target = table + row_of(draws[token], rows) * width;
  float values[8];
#pragma unroll
  for (int k = 0; k < 8; k++) values[k] = __ldcs(&gradient[token * width + 32 * k + lane]);
#pragma unroll
  for (int k = 0; k < 8; k++) atomicAdd(&target[32 * k + lane], values[k]);
}
