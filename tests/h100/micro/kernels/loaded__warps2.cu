// 2 warps on each multiprocessor, each with one whole line on its way from DRAM.
// launch: --kernel loaded_warps2 --grid 132 --block 64 --arg next=iota:549120 --arg out=zeros:8448

extern "C" __global__ void loaded_warps2(const int* next, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int p = i;
#pragma unroll 8
  for (int k = 0; k < 64; k++) p = next[p] + 8448;
  out[i] = p;
}
