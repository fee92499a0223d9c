// The cheapest paths down 16 rows of 400000 columns, in tiles that overlap by 16 on each side.
// A warp takes 128 columns in registers, with 16-byte loads.
// launch: --kernel pathfinder_shuffles --grid 1042 --block 128 --arg wall=fill:6400000:3,9,1,4,7 --arg start=random:400000 --arg out=zeros:400000 --arg columns=400000

constexpr int ROWS = 16, FAR = 1 << 28;

__device__ int least(int a, int b, int c) { return min(min(a, b), c); }

extern "C" __global__ void pathfinder_shuffles(
    const int* __restrict__ wall, const int* __restrict__ start, int* __restrict__ out, int columns) {
  int lane = threadIdx.x % 32, warp = blockIdx.x * 4 + threadIdx.x / 32;
  int x = warp * (128 - 2 * ROWS) - ROWS + 4 * lane;
  bool inside = x >= 0 && x < columns;
  int4 cost = inside ? *reinterpret_cast<const int4*>(start + x) : make_int4(FAR, FAR, FAR, FAR);
#pragma unroll
  for (int row = 0; row < ROWS; row++) {
    int left = __shfl_up_sync(0xffffffff, cost.w, 1), right = __shfl_down_sync(0xffffffff, cost.x, 1);
    if (inside) {
      int4 w = *reinterpret_cast<const int4*>(wall + row * columns + x);
      cost = make_int4(least(left, cost.x, cost.y) + w.x, least(cost.x, cost.y, cost.z) + w.y,
                       least(cost.y, cost.z, cost.w) + w.z, least(cost.z, cost.w, right) + w.w);
    }
  }
  if (inside && lane >= ROWS / 4 && lane < 32 - ROWS / 4) *reinterpret_cast<int4*>(out + x) = cost;
}
