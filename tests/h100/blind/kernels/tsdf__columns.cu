// Fuses a 640x480 depth picture into a truncated signed distance volume of 256x256x128 voxels.
// A thread steps through a column of voxels, four at a time with their loads together, and divides fast.
// launch: --kernel tsdf_columns --grid 8,32,4 --block 32,8 --arg depths=random:307200 --arg pose=fill:3:0.995,0,0.0998,-1.35,0,1,0,-1.28,-0.0998,0,0.995,1.8 --arg volume=fill:8388608:0.5,3 --arg size=256 --arg slices=128 --arg voxel=0.01 --arg truncation=0.05

constexpr int WIDTH = 640, HEIGHT = 480;
// Readings from 0 to 1 span the depths from NEAREST to NEAREST + SPAN metres.
constexpr float FOCAL = 525.0f, NEAREST = 2.6f, SPAN = 0.1f, MAX_WEIGHT = 64.0f;

__device__ __forceinline__ float apply(float4 row, float3 p) { return row.x * p.x + row.y * p.y + row.z * p.z + row.w; }

extern "C" __global__ void tsdf_columns(
    const float* __restrict__ depths, const float4* __restrict__ pose, float2* __restrict__ volume, int size,
    int slices, float voxel, float truncation) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int run = slices / gridDim.z, first = blockIdx.z * run, plane = size * size;
  float3 world = make_float3(x * voxel, y * voxel, first * voxel);
  float cx = FOCAL * apply(pose[0], world), cy = FOCAL * apply(pose[1], world), cz = apply(pose[2], world);
  float dx = FOCAL * voxel * pose[0].z, dy = FOCAL * voxel * pose[1].z, dz = voxel * pose[2].z;
  float scale = 1.0f / truncation;
  float2* column = volume + first * plane + y * size + x;
  for (int z = 0; z < run; z += 4, column += 4 * plane) {
    float distance[4];
    float2 old[4];
#pragma unroll
    for (int k = 0; k < 4; k++, cx += dx, cy += dy, cz += dz) {
      float inverse = __fdividef(1.0f, cz);
      unsigned u = __float2int_rn(cx * inverse) + WIDTH / 2, v = __float2int_rn(cy * inverse) + HEIGHT / 2;
      bool seen = cz > 0.0f && u < WIDTH && v < HEIGHT;
      distance[k] = seen ? (NEAREST + SPAN * depths[v * WIDTH + u] - cz) * scale : -2.0f;
    }
#pragma unroll
    for (int k = 0; k < 4; k++) old[k] = distance[k] >= -1.0f ? column[k * plane] : make_float2(0.0f, 0.0f);
#pragma unroll
    for (int k = 0; k < 4; k++) {
      if (distance[k] < -1.0f) continue;
      float weight = old[k].y + 1.0f, mean = __fdividef(old[k].x * old[k].y + fminf(1.0f, distance[k]), weight);
      column[k * plane] = make_float2(mean, fminf(weight, MAX_WEIGHT));
    }
  }
}
