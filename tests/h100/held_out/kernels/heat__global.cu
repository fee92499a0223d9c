// Sixteen steps of diffusion on a ring of 512 cells, in global memory.
// launch: --kernel heat_global --grid 2048 --block 512 --arg in=iota:1048576 --arg cells=zeros:2097152 --arg out=zeros:1048576

extern "C" __global__ void heat_global(const float* in, float* cells, float* out) {
  int t = threadIdx.x;
  int base = blockIdx.x * 1024;
  float v = in[blockIdx.x * 512 + t];
  cells[base + t] = v;
  __syncthreads();
#pragma unroll 2
  for (int step = 0; step < 16; step++) {
    float left = cells[base + (step & 1) * 512 + ((t + 511) & 511)];
    float right = cells[base + (step & 1) * 512 + ((t + 1) & 511)];
    v = 0.5f * v + 0.25f * (left + right);
    cells[base + ((step + 1) & 1) * 512 + t] = v;
    __syncthreads();
  }
  out[blockIdx.x * 512 + t] = v;
}
