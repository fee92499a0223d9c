// The overlap masks of non-maximum suppression for 6000 boxes, given as corner and size.
// The lanes of a warp hold 64 boxes, and vote on each mask, with no division.
// launch: --kernel suppress_ballots --grid 94,94 --block 128 --arg boxes=random:6000 --arg masks=zeros:564000 --arg n=6000 --arg threshold=0.5

__device__ inline bool overlaps(float4 a, float4 b, float threshold) {
  float width = fmaxf(fminf(a.x + a.z, b.x + b.z) - fmaxf(a.x, b.x), 0.0f);
  float height = fmaxf(fminf(a.y + a.w, b.y + b.w) - fmaxf(a.y, b.y), 0.0f);
  float common = width * height, either = a.z * a.w + b.z * b.w - common;
  return common > threshold * either;
}

extern "C" __global__ void suppress_ballots(
    const float4* __restrict__ boxes, unsigned long long* __restrict__ masks, int n, float threshold) {
  if (blockIdx.y > blockIdx.x) return;
  int lane = threadIdx.x % 32, other = blockIdx.x * 64 + lane;
  float4 low = boxes[min(other, n - 1)], high = boxes[min(other + 32, n - 1)];
  int first = blockIdx.y * 64 + threadIdx.x / 32 * 16;
  for (int box = first; box < min(first + 16, n); box++) {
    float4 mine = boxes[box];
    unsigned a = __ballot_sync(0xffffffff, other > box && other < n && overlaps(mine, low, threshold));
    unsigned b = __ballot_sync(0xffffffff, other + 32 > box && other + 32 < n && overlaps(mine, high, threshold));
    if (lane == 0) masks[box * gridDim.x + blockIdx.x] = (unsigned long long)b << 32 | a;
  }
}
