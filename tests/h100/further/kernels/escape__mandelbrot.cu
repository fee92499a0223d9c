// Escape times: work-groups of very uneven length.
// launch: --kernel escape_mandelbrot --grid 32,64 --block 32,8 --arg out=zeros:524288

extern "C" __global__ void escape_mandelbrot(int* out) {
  int px = blockIdx.x * 32 + threadIdx.x, py = blockIdx.y * 8 + threadIdx.y;
  float cx = px * (3.0f / 1024) - 2.0f, cy = py * (2.0f / 512) - 1.0f, x = 0.0f, y = 0.0f;
  int k = 0;
#pragma unroll 1
  while (k < 128 && x * x + y * y < 4.0f) {
    float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    k++;
  }
  out[py * 1024 + px] = k;
}
