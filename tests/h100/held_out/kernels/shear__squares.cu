// A sheared picture with linear interpolation; the lanes of a warp lie in a square.
// launch: --kernel shear_squares --grid 32,384 --block 64,4 --arg in=iota:5242880 --arg out=zeros:3145728

extern "C" __global__ void shear_squares(const float* in, float* out) {
  int t = threadIdx.y * 64 + threadIdx.x;
  int x = blockIdx.x * 64 + t / 4, y = blockIdx.y * 4 + t % 4;
  float place = y + x * 0.25f;
  int row = (int)place;
  float part = place - row;
  float above = in[row * 2048 + x];
  float below = in[(row + 1) * 2048 + x];
  out[y * 2048 + x] = above + part * (below - above);
}
