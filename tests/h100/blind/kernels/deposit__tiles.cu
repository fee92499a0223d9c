// Cloud-in-cell charge deposition of 1.5M plasma particles, binned in tiles of 16x16 cells, on a 512x512 mesh.
// A block sums its tile in shared memory, in fixed point, and adds it to the mesh once.
// launch: --kernel deposit_tiles --grid 32,32 --block 256 --arg positions=random:1572864 --arg charges=fill:1572864:1,-1,-1,0.5 --arg density=zeros:262144 --arg size=512 --arg per_tile=1536

constexpr float UNIT = 1 << 20;

extern "C" __global__ void deposit_tiles(
    const float2* __restrict__ positions, const float* __restrict__ charges, float* __restrict__ density, int size,
    int per_tile) {
  __shared__ int nodes[17][17];
  for (int k = threadIdx.x; k < 17 * 17; k += blockDim.x) nodes[k / 17][k % 17] = 0;
  __syncthreads();
  int first = (blockIdx.y * gridDim.x + blockIdx.x) * per_tile;
  for (int i = first + threadIdx.x; i < first + per_tile; i += blockDim.x) {
    float2 p = positions[i];
    int x = 16.0f * p.x, y = 16.0f * p.y;
    float fx = 16.0f * p.x - x, fy = 16.0f * p.y - y, q = charges[i] * UNIT;
    float upper = q * fy, lower = q - upper;
    atomicAdd(&nodes[y][x], __float2int_rn(lower - lower * fx));
    atomicAdd(&nodes[y][x + 1], __float2int_rn(lower * fx));
    atomicAdd(&nodes[y + 1][x], __float2int_rn(upper - upper * fx));
    atomicAdd(&nodes[y + 1][x + 1], __float2int_rn(upper * fx));
  }
  __syncthreads();
  for (int k = threadIdx.x; k < 17 * 17; k += blockDim.x) {
    int x = (blockIdx.x * 16 + k % 17) & (size - 1), y = (blockIdx.y * 16 + k / 17) & (size - 1);
    atomicAdd(&density[y * size + x], nodes[k / 17][k % 17] / UNIT);
  }
}
