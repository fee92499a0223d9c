// Keeps a third of the values, with one atomic for each warp.
// launch: --kernel compact_ballot --grid 4096 --block 256 --arg in=iota:1048576 --arg out=zeros:1048576 --arg count=zeros:1

extern "C" __global__ void compact_ballot(const int* in, int* out, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = in[i], lane = threadIdx.x % 32, first = 0;
  unsigned kept = __ballot_sync(0xffffffffu, v % 3 == 0);
  if (lane == 0) first = atomicAdd(count, __popc(kept));
  first = __shfl_sync(0xffffffffu, first, 0);
  if (v % 3 == 0) out[first + __popc(kept & ((1u << lane) - 1))] = 1;
}
