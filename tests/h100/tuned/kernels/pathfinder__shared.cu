// The cheapest paths down 16 rows of 400000 columns, in tiles that overlap by 16 on each side.
// A block takes 256 columns in shared memory, with two barriers for each row.
// launch: --kernel pathfinder_shared --grid 1786 --block 256 --arg wall=fill:6400000:3,9,1,4,7 --arg start=random:400000 --arg out=zeros:400000 --arg columns=400000

constexpr int ROWS = 16, FAR = 1 << 28;

extern "C" __global__ void pathfinder_shared(
    const int* __restrict__ wall, const int* __restrict__ start, int* __restrict__ out, int columns) {
  __shared__ int cost[256];
  int t = threadIdx.x, x = blockIdx.x * (256 - 2 * ROWS) - ROWS + t;
  bool inside = x >= 0 && x < columns;
  cost[t] = inside ? start[x] : FAR;
  __syncthreads();
#pragma unroll 1
  for (int row = 0; row < ROWS; row++) {
    bool live = inside && t > row && t < 255 - row;
    int next = 0;
    if (live) next = min(min(cost[t - 1], cost[t]), cost[t + 1]) + wall[row * columns + x];
    __syncthreads();
    if (live) cost[t] = next;
    __syncthreads();
  }
  if (inside && t >= ROWS && t < 256 - ROWS) out[x] = cost[t];
}
