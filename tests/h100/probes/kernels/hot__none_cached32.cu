// Each of 4096 warps goes 16 times through atomics on 32 random words of 1 MB.
// launch: --kernel hot --grid 512 --block 256 --arg marks=zeros:4194304 --arg count=zeros:4096 --arg out=zeros:131072 --arg steps=16

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6du;
  x = (x ^ x >> 12) * 0x297a2d39u;
  return x ^ x >> 15;
}

extern "C" __global__ void hot(int* marks, int* count, int* out, int steps) {
  int i = blockIdx.x * 256 + threadIdx.x, seen = 0;
#pragma unroll 1
  for (int step = 0; step < steps && seen >= 0; step++) {
    int* mark = &marks[scramble(step * 131072 + i) & 262143];
    if (i % 32 < 32) seen = atomicAdd(mark, 1);
    if (seen >= 0 && i % 32 == 0) seen += 1;
    __syncwarp();
  }
  out[i] = seen;
}
