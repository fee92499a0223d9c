// Cloud-in-cell charge deposition of 1.5M plasma particles, binned in tiles of 16x16 cells, on a 512x512 mesh.
// One particle for each thread, with four atomic additions to the mesh.
// launch: --kernel deposit_global --grid 6144 --block 256 --arg positions=random:1572864 --arg charges=fill:1572864:1,-1,-1,0.5 --arg density=zeros:262144 --arg size=512 --arg per_tile=1536

extern "C" __global__ void deposit_global(
    const float2* __restrict__ positions, const float* __restrict__ charges, float* __restrict__ density, int size,
    int per_tile) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, tile = i / per_tile, across = size / 16;
  float px = 16.0f * positions[i].x, py = 16.0f * positions[i].y, q = charges[i];
  float fx = px - floorf(px), fy = py - floorf(py);
  int x0 = tile % across * 16 + (int)px, y0 = tile / across * 16 + (int)py;
  int x1 = (x0 + 1) % size, y1 = (y0 + 1) % size;
  atomicAdd(&density[y0 * size + x0], q * (1.0f - fx) * (1.0f - fy));
  atomicAdd(&density[y0 * size + x1], q * fx * (1.0f - fy));
  atomicAdd(&density[y1 * size + x0], q * (1.0f - fx) * fy);
  atomicAdd(&density[y1 * size + x1], q * fx * fy);
}
