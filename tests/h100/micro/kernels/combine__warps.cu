// Four warps each write one word in every four of the same lines.
// launch: --kernel combine_warps --grid 32768 --block 128 --arg out=zeros:4194304

extern "C" __global__ void combine_warps(float* out) {
  int t = threadIdx.x;
  out[blockIdx.x * 128 + t % 32 * 4 + t / 32] = t;
}
