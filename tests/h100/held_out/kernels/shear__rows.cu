// A sheared picture with linear interpolation; the lanes of a warp lie along a row.
// launch: --kernel shear_rows --grid 32,384 --block 64,4 --arg in=iota:5242880 --arg out=zeros:3145728

extern "C" __global__ void shear_rows(const float* in, float* out) {
  int x = blockIdx.x * 64 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
  float place = y + x * 0.25f;
  int row = (int)place;
  float part = place - row;
  float above = in[row * 2048 + x];
  float below = in[(row + 1) * 2048 + x];
  out[y * 2048 + x] = above + part * (below - above);
}
