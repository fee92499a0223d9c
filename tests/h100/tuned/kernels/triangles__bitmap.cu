// Counts the common neighbours at the ends of 131072 edges, among 16384 vertices with sorted lists of 16 to 63.
// A warp takes an edge, marks one list in a shared bitmap and tests the other.
// launch: --kernel triangles_bitmap --grid 16384 --block 256 --arg edges=random:131072 --arg degrees=random:16384 --arg lists=random:1048576 --arg common=zeros:131072 --arg vertices=16384

// Random entries become a sorted list by keeping two bits of each below its place.
__device__ __forceinline__ int neighbour(const int* lists, int vertex, int k) { return 4 * k + (lists[vertex * 64 + k] & 3); }
__device__ __forceinline__ int degree(const int* degrees, int vertex) { return 16 + degrees[vertex] % 48; }

extern "C" __global__ void triangles_bitmap(
    const int2* __restrict__ edges, const int* __restrict__ degrees, const int* __restrict__ lists,
    int* __restrict__ common, int vertices) {
  __shared__ unsigned marks[8][8];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, edge = blockIdx.x * 8 + warp;
  int u = edges[edge].x & (vertices - 1), v = edges[edge].y & (vertices - 1);
  int u_end = degree(degrees, u), v_end = degree(degrees, v);
  if (lane < 8) marks[warp][lane] = 0;
  __syncwarp();
  for (int i = lane; i < u_end; i += 32) {
    int a = neighbour(lists, u, i);
    atomicOr(&marks[warp][a / 32], 1u << a % 32);
  }
  __syncwarp();
  int count = 0;
  for (int j = lane; j < v_end; j += 32) {
    int b = neighbour(lists, v, j);
    count += marks[warp][b / 32] >> b % 32 & 1;
  }
  count = __reduce_add_sync(0xffffffff, count);
  if (lane == 0) common[edge] = count;
}
