// Motion search: each 16x16 block of a 640x480 frame tries 256 shifts in a padded reference.
// A thread takes a shift, aligns words with funnel shifts and compares four bytes at once.
// launch: --kernel sad_packed --grid 40,30 --block 16,16 --arg frame=random:307200 --arg reference=random:325376 --arg best=fill:1200:0xffffffff --arg width=640 --arg pitch=656

extern "C" __global__ void sad_packed(
    const unsigned char* __restrict__ frame, const unsigned char* __restrict__ reference, unsigned* __restrict__ best,
    int width, int pitch) {
  __shared__ unsigned block[16][4], window[32][8];
  int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * 16, top = blockIdx.y * 16;
  int id = ty * 16 + tx;
  if (id < 64) block[id / 4][id % 4] = reinterpret_cast<const unsigned*>(frame + (top + id / 4) * width + left)[id % 4];
  window[id / 8][id % 8] = reinterpret_cast<const unsigned*>(reference + (top + id / 8) * pitch + left)[id % 8];
  __syncthreads();
  unsigned sum = 0;
#pragma unroll
  for (int y = 0; y < 16; y++) {
    const unsigned* row = &window[ty + y][tx / 4];
#pragma unroll
    for (int w = 0; w < 4; w++) sum += __vsadu4(block[y][w], __funnelshift_r(row[w], row[w + 1], tx % 4 * 8));
  }
  unsigned least = __reduce_min_sync(0xffffffff, sum << 8 | id);
  if (id % 32 == 0) atomicMin(&best[blockIdx.y * gridDim.x + blockIdx.x], least);
}
