// The eight largest of each of 4096 rows of 1024 scores, with a warp for each row.
// Each lane passes every score through a chain of eight registers; the lanes then merge.
// launch: --kernel topk_network --grid 1024 --block 128 --arg scores=random:4194304 --arg out=zeros:32768 --arg width=1024 --arg k=8

__device__ __forceinline__ float warp_max(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x = fmaxf(x, __shfl_xor_sync(0xffffffff, x, offset));
  return x;
}

extern "C" __global__ void topk_network(const float* __restrict__ scores, float* __restrict__ out, int width, int k) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float best[8];
  for (int i = 0; i < 8; i++) best[i] = -1.0f;
#pragma unroll 4
  for (int column = lane; column < width; column += 32) {
    float score = scores[row * width + column];
#pragma unroll
    for (int i = 0; i < 8; i++) {
      float larger = fmaxf(best[i], score);
      score = fminf(best[i], score);
      best[i] = larger;
    }
  }
  for (int i = 0; i < k; i++) {
    int winner = __ffs(__ballot_sync(0xffffffff, best[0] == warp_max(best[0]))) - 1;
    if (lane == winner) {
      out[row * k + i] = best[0];
#pragma unroll
      for (int j = 0; j < 7; j++) best[j] = best[j + 1];
      best[7] = -1.0f;
    }
  }
}
