// A banded sparse matrix of 12 entries a row, stored column by column, times a vector.
// launch: --kernel sparse_by_columns --grid 1024 --block 256 --arg values=fill:3145728:1 --arg columns=iota:3145728 --arg x=iota:266240 --arg out=zeros:262144

extern "C" __global__ void sparse_by_columns(const float* values, const int* columns, const float* x, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 4
  for (int k = 0; k < 12; k++) {
    int column = columns[k * 262144 + i];
    float a = values[k * 262144 + i];
    float b = x[i + column % 61];
    sum += a * b;
  }
  out[i] = sum;
}
