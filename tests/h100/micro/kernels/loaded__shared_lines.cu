// Every multiprocessor chases the same lines from DRAM at the same time.
// launch: --kernel loaded_shared_lines --grid 132 --block 32 --arg next=iota:65536 --arg out=zeros:4224

extern "C" __global__ void loaded_shared_lines(const int* next, int* out) {
  int p = threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 128; k++) p = next[p] + 256;
  out[blockIdx.x * 32 + threadIdx.x] = p;
}
