// Binary search in 4096 sorted ints, staged in shared memory.
// launch: --kernel search_shared --grid 1024 --block 512 --arg keys=iota:524288 --arg sorted=iota:4096 --arg out=zeros:524288

extern "C" __global__ void search_shared(const int* keys, const int* sorted, int* out) {
  __shared__ int table[4096];
  int i = blockIdx.x * 512 + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 8; k++) {
    int v = sorted[k * 512 + threadIdx.x];
    table[k * 512 + threadIdx.x] = v;
  }
  __syncthreads();
  int key = (keys[i] * 1237) & 4095;
  int low = 0;
#pragma unroll
  for (int half = 2048; half > 0; half /= 2) {
    int pivot = table[low + half];
    low += pivot <= key ? half : 0;
  }
  out[i] = low;
}
