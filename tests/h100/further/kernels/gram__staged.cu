// A times its transpose, for 32 columns, with a transposed tile in rows of 32.
// launch: --kernel gram_staged --grid 32,32 --block 32,32 --arg in=iota:32768 --arg out=zeros:1048576

extern "C" __global__ void gram_staged(const float* in, float* out) {
  __shared__ float left[32][32];
  __shared__ float right[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 32 + ty, col = blockIdx.x * 32 + tx;
  float va = in[row * 32 + tx];
  float vb = in[(blockIdx.x * 32 + ty) * 32 + tx];
  left[ty][tx] = va;
  right[tx][ty] = vb;
  __syncthreads();
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 32; k++) {
    float a = left[ty][k];
    float b = right[k][tx];
    sum += a * b;
  }
  out[row * 1024 + col] = sum;
}
