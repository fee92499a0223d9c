// Transposes a ragged matrix of 4008 rows of 4104 floats through a padded tile.
// launch: --kernel tmaturn_reference --grid 129,32 --block 256 --arg in=iota:16448832 --arg out=zeros:16448832

extern "C" __global__ void tmaturn_reference(const float* __restrict__ in, float* __restrict__ out) {
  __shared__ float tile[128][33];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, row = blockIdx.y * 128, col = blockIdx.x * 32;
#pragma unroll
  for (int i = 0; i < 16; i++) {
    int r = warp + i * 8;
    if (row + r < 4008 && col + lane < 4104) tile[r][lane] = in[(row + r) * 4104 + col + lane];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; i++) {
    int r = i % 4 * 32 + lane, c = warp + i / 4 * 8;
    if (row + r < 4008 && col + c < 4104) out[(col + c) * 4008 + row + r] = tile[r][c];
  }
}
// small: --kernel tmaturn_reference --grid 1,1 --block 256 --arg in=iota:525312 --arg out=zeros:525312
