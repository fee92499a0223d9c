// Adds the gradients of 16384 tokens of 256 floats into a table of 8192 rows; low rows are the most common.
// Each thread adds 16 consecutive floats.
// launch: --kernel embedding_chunks --grid 1024 --block 256 --arg draws=random:16384 --arg gradient=fill:4194304:0.5,0.25,-1,2 --arg table=zeros:2097152 --arg width=256 --arg rows=8192

__device__ int row_of(float draw, int rows) { return min(int(draw * draw * rows), rows - 1); }

extern "C" __global__ void embedding_chunks(
    const float* __restrict__ draws, const float* __restrict__ gradient, float* __restrict__ table, int width,
    int rows) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
  float* target = table + row_of(draws[first / width], rows) * width + first % width;
  for (int k = 0; k < 16; k++) atomicAdd(target + k, gradient[first + k]);
}
