// Sixteen steps of diffusion on a ring of 512 cells, in two shared buffers.
// launch: --kernel heat_shared --grid 2048 --block 512 --arg in=iota:1048576 --arg out=zeros:1048576

extern "C" __global__ void heat_shared(const float* in, float* out) {
  __shared__ float cells[2][512];
  int t = threadIdx.x;
  float v = in[blockIdx.x * 512 + t];
  cells[0][t] = v;
  __syncthreads();
#pragma unroll 2
  for (int step = 0; step < 16; step++) {
    float left = cells[step & 1][(t + 511) & 511];
    float right = cells[step & 1][(t + 1) & 511];
    v = 0.5f * v + 0.25f * (left + right);
    cells[(step + 1) & 1][t] = v;
    __syncthreads();
  }
  out[blockIdx.x * 512 + t] = v;
}
