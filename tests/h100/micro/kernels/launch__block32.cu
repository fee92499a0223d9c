// Blocks of 32 threads that end at once.
// launch: --kernel launch_block32 --grid 32768 --block 32 --arg n=0 --arg out=zeros:1

extern "C" __global__ void launch_block32(int n, int* out) {
  if (n) out[0] = n;
}
