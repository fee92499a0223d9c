// A matrix times a vector, a warp for each row.
// launch: --kernel gemv_warp_rows --grid 1024 --block 256 --arg a=fill:4194304:1 --arg x=fill:512:1 --arg y=zeros:8192

extern "C" __global__ void gemv_warp_rows(const float* a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / 32, lane = i % 32;
  float sum = 0.0f;
  for (int k = lane; k < 512; k += 32) sum += a[row * 512 + k] * x[k];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffffu, sum, d);
  if (lane == 0) y[row] = sum;
}
