// Binary search in 4096 sorted ints in global memory.
// launch: --kernel search_global --grid 1024 --block 512 --arg keys=iota:524288 --arg sorted=iota:4096 --arg out=zeros:524288

extern "C" __global__ void search_global(const int* keys, const int* sorted, int* out) {
  int i = blockIdx.x * 512 + threadIdx.x;
  int key = (keys[i] * 1237) & 4095;
  int low = 0;
#pragma unroll
  for (int half = 2048; half > 0; half /= 2) {
    int pivot = sorted[low + half];
    low += pivot <= key ? half : 0;
  }
  out[i] = low;
}
