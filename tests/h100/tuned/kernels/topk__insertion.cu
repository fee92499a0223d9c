// The eight largest of each of 4096 rows of 1024 scores, with a warp for each row.
// Each lane inserts into a sorted private array, indexed at run time; the lanes then merge.
// launch: --kernel topk_insertion --grid 1024 --block 128 --arg scores=random:4194304 --arg out=zeros:32768 --arg width=1024 --arg k=8

__device__ __forceinline__ float warp_max(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x = fmaxf(x, __shfl_xor_sync(0xffffffff, x, offset));
  return x;
}

extern "C" __global__ void topk_insertion(const float* __restrict__ scores, float* __restrict__ out, int width, int k) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float best[17];
  for (int i = 0; i <= k; i++) best[i] = -1.0f;
  for (int column = lane; column < width; column += 32) {
    float score = scores[row * width + column];
    if (score <= best[k - 1]) continue;
    int at = k - 1;
    while (at > 0 && best[at - 1] < score) {
      best[at] = best[at - 1];
      at--;
    }
    best[at] = score;
  }
  int head = 0;
  for (int i = 0; i < k; i++) {
    float mine = best[head];
    int winner = __ffs(__ballot_sync(0xffffffff, mine == warp_max(mine))) - 1;
    if (lane == winner) {
      out[row * k + i] = mine;
      head++;
    }
  }
}
