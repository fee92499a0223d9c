// A matrix times a vector, a thread for each row.
// launch: --kernel gemv_thread_rows --grid 64 --block 128 --arg a=fill:4194304:1 --arg x=fill:512:1 --arg y=zeros:8192

extern "C" __global__ void gemv_thread_rows(const float* a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
  for (int k = 0; k < 512; k++) sum += a[i * 512 + k] * x[k];
  y[i] = sum;
}
