// 2x2 maximum, through shared memory.
// launch: --kernel pooling_staged --grid 48,128 --block 32,8 --arg in=iota:6291456 --arg out=zeros:1572864

extern "C" __global__ void pooling_staged(const float* in, float* out) {
  __shared__ float tile[16][64];
  int tx = threadIdx.x, ty = threadIdx.y;
#pragma unroll 1
  for (int k = ty * 32 + tx; k < 1024; k += 256) {
    float v = in[(blockIdx.y * 16 + k / 64) * 3072 + blockIdx.x * 64 + k % 64];
    tile[k / 64][k % 64] = v;
  }
  __syncthreads();
  float best = 0.0f;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float v = tile[2 * ty + k / 2][2 * tx + k % 2];
    best = fmaxf(best, v);
  }
  out[(blockIdx.y * 8 + ty) * 1536 + blockIdx.x * 32 + tx] = best;
}
