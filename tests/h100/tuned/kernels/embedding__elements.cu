// Adds the gradients of 16384 tokens of 256 floats into a table of 8192 rows; low rows are the most common.
// Each thread adds one float.
// launch: --kernel embedding_elements --grid 16384 --block 256 --arg draws=random:16384 --arg gradient=fill:4194304:0.5,0.25,-1,2 --arg table=zeros:2097152 --arg width=256 --arg rows=8192

__device__ int row_of(float draw, int rows) { return min(int(draw * draw * rows), rows - 1); }

extern "C" __global__ void embedding_elements(
    const float* __restrict__ draws, const float* __restrict__ gradient, float* __restrict__ table, int width,
    int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&table[row_of(draws[i / width], rows) * width + i % width], gradient[i]);
}
