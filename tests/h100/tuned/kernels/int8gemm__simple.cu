// A 1024x1024x512 product of 8-bit matrices, packed four to a word along k, with b transposed.
// One dp4a accumulator for each thread, over 16x16 tiles in shared memory.
// launch: --kernel int8gemm_simple --grid 64,64 --block 16,16 --arg a=random:131072 --arg b=random:131072 --arg c=zeros:1048576 --arg n=1024 --arg words=128

extern "C" __global__ void int8gemm_simple(
    const int* __restrict__ a, const int* __restrict__ b, int* __restrict__ c, int n, int words) {
  __shared__ int ta[16][16], tb[16][17];
  int tx = threadIdx.x, ty = threadIdx.y;
  int sum = 0;
  for (int k0 = 0; k0 < words; k0 += 16) {
    ta[ty][tx] = a[(blockIdx.y * 16 + ty) * words + k0 + tx];
    tb[ty][tx] = b[(blockIdx.x * 16 + ty) * words + k0 + tx];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum = __dp4a(ta[ty][k], tb[tx][k], sum);
    __syncthreads();
  }
  c[(blockIdx.y * 16 + ty) * n + blockIdx.x * 16 + tx] = sum;
}
