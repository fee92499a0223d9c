// A 2048x2048x1024 product of halves, A times B transposed, without tensor cores.
// launch: --kernel wmma_reference --grid 64,64 --block 256 --arg a=fill:2097164:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:2097163:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:4194304 --arg m=2048 --arg n=2048 --arg k=1024

#include <cuda_fp16.h>

extern "C" __global__ void wmma_reference(const half* __restrict__ a, const half* __restrict__ b, float* __restrict__ c, int m, int n, int k) {
  __shared__ float ta[32][33], tb[32][33];
  int x = threadIdx.x % 32, y = threadIdx.x / 32, row = blockIdx.y * 32, col = blockIdx.x * 32;
  float sum[4] = {};
  for (int k0 = 0; k0 < k; k0 += 32) {
    for (int r = y; r < 32; r += 8) {
      ta[r][x] = row + r < m && k0 + x < k ? float(a[(row + r) * k + k0 + x]) : 0;
      tb[r][x] = col + r < n && k0 + x < k ? float(b[(col + r) * k + k0 + x]) : 0;
    }
    __syncthreads();
    for (int j = 0; j < 32; j++) {
      for (int r = 0; r < 4; r++) sum[r] += ta[y + r * 8][j] * tb[x][j];
    }
    __syncthreads();
  }
  for (int r = 0; r < 4; r++) {
    if (row + y + r * 8 < m && col + x < n) c[(row + y + r * 8) * n + col + x] = sum[r];
  }
}
// small: --kernel wmma_reference --grid 8,4 --block 256 --arg a=fill:40960:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:81920:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:32768 --arg m=128 --arg n=256 --arg k=320
