// Running sums along the rows of 64x64 tiles, staged in rows of 64.
// launch: --kernel integral_staged --grid 32,24 --block 64 --arg in=iota:3145728 --arg out=zeros:3145728

extern "C" __global__ void integral_staged(const float* in, float* out) {
  __shared__ float tile[64][64];
  int t = threadIdx.x;
  int corner = blockIdx.y * 64 * 2048 + blockIdx.x * 64;
#pragma unroll 8
  for (int r = 0; r < 64; r++) {
    float v = in[corner + r * 2048 + t];
    tile[r][t] = v;
  }
  __syncthreads();
  float sum = 0.0f;
#pragma unroll 1
  for (int c = 0; c < 64; c++) {
    sum += tile[t][c];
    tile[t][c] = sum;
  }
  __syncthreads();
#pragma unroll 8
  for (int r = 0; r < 64; r++) {
    float v = tile[r][t];
    out[corner + r * 2048 + t] = v;
  }
}
