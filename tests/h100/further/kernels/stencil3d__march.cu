// A 7-point stencil that marches along z in registers.
// launch: --kernel stencil3d_march --grid 8,16,4 --block 32,8 --arg in=iota:4360200 --arg out=zeros:4194304

extern "C" __global__ void stencil3d_march(const float* in, float* out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, z0 = blockIdx.z * 32;
  const float* p = in + ((z0 + 1) * 130 + y + 1) * 258 + x + 1;
  float below = p[-258 * 130], here = p[0];
#pragma unroll 1
  for (int z = z0; z < z0 + 32; z++) {
    float above = p[258 * 130];
    float sum = p[-1] + p[1] + p[-258] + p[258] + below + above;
    out[(z * 128 + y) * 256 + x] = sum - 6.0f * here;
    below = here;
    here = above;
    p += 258 * 130;
  }
}
