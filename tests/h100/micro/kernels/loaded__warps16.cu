// 16 warps on each multiprocessor, each with one whole line on its way from DRAM.
// launch: --kernel loaded_warps16 --grid 132 --block 512 --arg next=iota:4392960 --arg out=zeros:67584

extern "C" __global__ void loaded_warps16(const int* next, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int p = i;
#pragma unroll 8
  for (int k = 0; k < 64; k++) p = next[p] + 67584;
  out[i] = p;
}
