// 32 warps on each multiprocessor, each with one whole line on its way from DRAM.
// launch: --kernel loaded_warps32 --grid 132 --block 1024 --arg next=iota:8785920 --arg out=zeros:135168

extern "C" __global__ void loaded_warps32(const int* next, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int p = i;
#pragma unroll 8
  for (int k = 0; k < 64; k++) p = next[p] + 135168;
  out[i] = p;
}
