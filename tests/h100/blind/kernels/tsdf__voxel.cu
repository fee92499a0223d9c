// Fuses a 640x480 depth picture into a truncated signed distance volume of 256x256x128 voxels.
// One voxel for each thread.
// launch: --kernel tsdf_voxel --grid 8,32,128 --block 32,8 --arg depths=random:307200 --arg pose=fill:3:0.995,0,0.0998,-1.35,0,1,0,-1.28,-0.0998,0,0.995,1.8 --arg volume=fill:8388608:0.5,3 --arg size=256 --arg slices=128 --arg voxel=0.01 --arg truncation=0.05

constexpr int WIDTH = 640, HEIGHT = 480;
// Readings from 0 to 1 span the depths from NEAREST to NEAREST + SPAN metres.
constexpr float FOCAL = 525.0f, NEAREST = 2.6f, SPAN = 0.1f, MAX_WEIGHT = 64.0f;

__device__ __forceinline__ float apply(float4 row, float3 p) { return row.x * p.x + row.y * p.y + row.z * p.z + row.w; }

extern "C" __global__ void tsdf_voxel(
    const float* __restrict__ depths, const float4* __restrict__ pose, float2* __restrict__ volume, int size,
    int slices, float voxel, float truncation) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z;
  if (x >= size || y >= size || z >= slices) return;
  float3 world = make_float3(x * voxel, y * voxel, z * voxel);
  float cx = apply(pose[0], world), cy = apply(pose[1], world), cz = apply(pose[2], world);
  if (cz <= 0.0f) return;
  int u = __float2int_rn(FOCAL * cx / cz) + WIDTH / 2, v = __float2int_rn(FOCAL * cy / cz) + HEIGHT / 2;
  if (u < 0 || u >= WIDTH || v < 0 || v >= HEIGHT) return;
  float distance = NEAREST + SPAN * depths[v * WIDTH + u] - cz;
  if (distance < -truncation) return;
  int i = (z * size + y) * size + x;
  float2 old = volume[i];
  float mean = (old.x * old.y + fminf(1.0f, distance / truncation)) / (old.y + 1.0f);
  volume[i] = make_float2(mean, fminf(old.y + 1.0f, MAX_WEIGHT));
}
