// A transposed matrix times a vector, a thread for each column.
// launch: --kernel gemv_thread_columns --grid 64 --block 128 --arg a=fill:4194304:1 --arg x=fill:512:1 --arg y=zeros:8192

extern "C" __global__ void gemv_thread_columns(const float* a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 8
  for (int k = 0; k < 512; k++) {
    sum += a[k * 8192 + i] * x[k];
  }
  y[i] = sum;
}
