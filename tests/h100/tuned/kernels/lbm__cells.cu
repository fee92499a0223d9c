// One D2Q9 lattice Boltzmann step on a periodic 1024x640 grid; one cell in 32 is a wall.
// The nine values of a cell lie together.
// launch: --kernel lbm_cells --grid 8,640 --block 128 --arg from=fill:5898240:0.11,0.12,0.1,0.13,0.09 --arg to=zeros:5898240 --arg kind=random:655360 --arg nx=1024 --arg ny=640 --arg omega=1.2

__constant__ int CX[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant__ int CY[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant__ float WEIGHT[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

__device__ int wrap(int i, int n) { return i < 0 ? i + n : i >= n ? i - n : i; }
__device__ int slot(int cell, int direction, int cells) { return cell * 9 + direction; }

extern "C" __global__ void lbm_cells(
    const float* __restrict__ from, float* __restrict__ to, const unsigned char* __restrict__ kind, int nx, int ny,
    float omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  int cell = y * nx + x, cells = nx * ny;
  float f[9], density = 0.0f, ux = 0.0f, uy = 0.0f;
#pragma unroll
  for (int d = 0; d < 9; d++) {
    f[d] = from[slot(wrap(y - CY[d], ny) * nx + wrap(x - CX[d], nx), d, cells)];
    density += f[d];
    ux += CX[d] * f[d];
    uy += CY[d] * f[d];
  }
  if (kind[cell] < 8) {
    const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
#pragma unroll
    for (int d = 0; d < 9; d++) to[slot(cell, d, cells)] = f[opposite[d]];
    return;
  }
  ux /= density;
  uy /= density;
  float rest = 1.0f - 1.5f * (ux * ux + uy * uy);
#pragma unroll
  for (int d = 0; d < 9; d++) {
    float along = CX[d] * ux + CY[d] * uy;
    float balance = WEIGHT[d] * density * (rest + along * (3.0f + 4.5f * along));
    to[slot(cell, d, cells)] = f[d] + omega * (balance - f[d]);
  }
}
