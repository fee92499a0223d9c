// A 7-point stencil, one output for each thread.
// launch: --kernel stencil3d_direct --grid 8,16,128 --block 32,8 --arg in=iota:4360200 --arg out=zeros:4194304

extern "C" __global__ void stencil3d_direct(const float* in, float* out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, z = blockIdx.z;
  const float* p = in + ((z + 1) * 130 + y + 1) * 258 + x + 1;
  float sum = p[-1] + p[1] + p[-258] + p[258] + p[-258 * 130] + p[258 * 130];
  out[(z * 128 + y) * 256 + x] = sum - 6.0f * p[0];
}
