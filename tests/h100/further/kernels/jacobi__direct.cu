// A 5-point stencil from global memory.
// launch: --kernel jacobi_direct --grid 64,256 --block 32,8 --arg in=iota:4202500 --arg out=zeros:4194304

#define WIDTH 2048

extern "C" __global__ void jacobi_direct(const float* in, float* out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  int i = (y + 1) * (WIDTH + 2) + x + 1;
  float north = in[i - (WIDTH + 2)];
  float west = in[i - 1];
  float centre = in[i];
  float east = in[i + 1];
  float south = in[i + (WIDTH + 2)];
  out[y * WIDTH + x] = 0.2f * (north + west + centre + east + south);
}
