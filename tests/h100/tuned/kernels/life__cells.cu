// One generation of the Game of Life on a torus of 4096x2048 cells, a byte each.
// One cell for each thread.
// launch: --kernel life_cells --grid 128,256 --block 32,8 --arg in=fill:8388608:1,0,0,1,1,0,1,0 --arg out=zeros:8388608 --arg width=4096 --arg height=2048

extern "C" __global__ void life_cells(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int left = (x + width - 1) % width, right = (x + 1) % width;
  int up = (y + height - 1) % height * width, here = y * width, down = (y + 1) % height * width;
  int alive = in[up + left] + in[up + x] + in[up + right] + in[here + left] + in[here + right] + in[down + left] +
              in[down + x] + in[down + right];
  out[here + x] = alive == 3 || (alive == 2 && in[here + x]);
}
