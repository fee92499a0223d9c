// The third phase of a blocked Floyd-Warshall round on 2048 vertices, through 64 pivots.
// 1024 threads with 2x2 cells each.
// launch: --kernel floyd_by2 --grid 32,32 --block 32,32 --arg distance=random:4194304 --arg n=2048 --arg pivot=320

constexpr int EACH = 2, SIDE = 64 / EACH;

extern "C" __global__ void __launch_bounds__(1024) floyd_by2(int* distance, int n, int pivot) {
  __shared__ int to_pivot[64][64], from_pivot[64][64];
  int top = blockIdx.y * 64, left = blockIdx.x * 64;
  if (top == pivot || left == pivot) return;
  int best[EACH][EACH];
#pragma unroll
  for (int i = 0; i < EACH; i++) {
#pragma unroll
    for (int j = 0; j < EACH; j++) {
      int y = threadIdx.y + SIDE * i, x = threadIdx.x + SIDE * j;
      to_pivot[y][x] = distance[(top + y) * n + pivot + x];
      from_pivot[y][x] = distance[(pivot + y) * n + left + x];
      best[i][j] = distance[(top + y) * n + left + x];
    }
  }
  __syncthreads();
#pragma unroll 8
  for (int k = 0; k < 64; k++)
    for (int i = 0; i < EACH; i++)
      for (int j = 0; j < EACH; j++)
        best[i][j] = min(best[i][j], to_pivot[threadIdx.y + SIDE * i][k] + from_pivot[k][threadIdx.x + SIDE * j]);
  for (int i = 0; i < EACH; i++)
    for (int j = 0; j < EACH; j++)
      distance[(top + threadIdx.y + SIDE * i) * n + left + threadIdx.x + SIDE * j] = best[i][j];
}
