// A 5-point stencil through shared memory; the threads at the edges load the rim.
// launch: --kernel jacobi_rim --grid 64,256 --block 32,8 --arg in=iota:4202500 --arg out=zeros:4194304

#define WIDTH 2048

extern "C" __global__ void jacobi_rim(const float* in, float* out) {
  __shared__ float tile[10][34];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 32 + tx, y = blockIdx.y * 8 + ty;
  int i = (y + 1) * (WIDTH + 2) + x + 1;
  tile[ty + 1][tx + 1] = in[i];
  if (tx == 0) tile[ty + 1][0] = in[i - 1];
  if (tx == 31) tile[ty + 1][33] = in[i + 1];
  if (ty == 0) tile[0][tx + 1] = in[i - (WIDTH + 2)];
  if (ty == 7) tile[9][tx + 1] = in[i + (WIDTH + 2)];
  __syncthreads();
  float sum = tile[ty][tx + 1];
  sum += tile[ty + 1][tx];
  sum += tile[ty + 1][tx + 1];
  sum += tile[ty + 1][tx + 2];
  sum += tile[ty + 2][tx + 1];
  out[y * WIDTH + x] = 0.2f * sum;
}
