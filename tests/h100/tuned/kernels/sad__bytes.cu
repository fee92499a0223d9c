// Motion search: each 16x16 block of a 640x480 frame tries 256 shifts in a padded reference.
// A thread takes a shift, and compares single bytes in shared memory.
// launch: --kernel sad_bytes --grid 40,30 --block 16,16 --arg frame=random:307200 --arg reference=random:325376 --arg best=fill:1200:0xffffffff --arg width=640 --arg pitch=656

extern "C" __global__ void sad_bytes(
    const unsigned char* __restrict__ frame, const unsigned char* __restrict__ reference, unsigned* __restrict__ best,
    int width, int pitch) {
  __shared__ unsigned char block[16][16], window[32][32];
  int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * 16, top = blockIdx.y * 16;
  block[ty][tx] = frame[(top + ty) * width + left + tx];
  for (int y = ty; y < 32; y += 16)
    for (int x = tx; x < 32; x += 16) window[y][x] = reference[(top + y) * pitch + left + x];
  __syncthreads();
  unsigned sum = 0;
  for (int y = 0; y < 16; y++)
    for (int x = 0; x < 16; x++) sum = __usad(block[y][x], window[ty + y][tx + x], sum);
  unsigned least = __reduce_min_sync(0xffffffff, sum << 8 | ty << 4 | tx);
  if (tx == 0 && ty % 2 == 0) atomicMin(&best[blockIdx.y * gridDim.x + blockIdx.x], least);
}
