// Counts the common neighbours at the ends of 131072 edges, among 16384 vertices with sorted lists of 16 to 63.
// A thread takes an edge and merges its two lists.
// launch: --kernel triangles_merge --grid 512 --block 256 --arg edges=random:131072 --arg degrees=random:16384 --arg lists=random:1048576 --arg common=zeros:131072 --arg vertices=16384

// Random entries become a sorted list by keeping two bits of each below its place.
__device__ __forceinline__ int neighbour(const int* lists, int vertex, int k) { return 4 * k + (lists[vertex * 64 + k] & 3); }
__device__ __forceinline__ int degree(const int* degrees, int vertex) { return 16 + degrees[vertex] % 48; }

extern "C" __global__ void triangles_merge(
    const int2* __restrict__ edges, const int* __restrict__ degrees, const int* __restrict__ lists,
    int* __restrict__ common, int vertices) {
  int edge = blockIdx.x * blockDim.x + threadIdx.x;
  int u = edges[edge].x & (vertices - 1), v = edges[edge].y & (vertices - 1);
  int u_end = degree(degrees, u), v_end = degree(degrees, v);
  int i = 0, j = 0, count = 0;
  while (i < u_end && j < v_end) {
    int a = neighbour(lists, u, i), b = neighbour(lists, v, j);
    count += a == b;
    i += a <= b;
    j += b <= a;
  }
  common[edge] = count;
}
