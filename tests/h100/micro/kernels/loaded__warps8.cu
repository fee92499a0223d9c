// 8 warps on each multiprocessor, each with one whole line on its way from DRAM.
// launch: --kernel loaded_warps8 --grid 132 --block 256 --arg next=iota:2196480 --arg out=zeros:33792

extern "C" __global__ void loaded_warps8(const int* next, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int p = i;
#pragma unroll 8
  for (int k = 0; k < 64; k++) p = next[p] + 33792;
  out[i] = p;
}
