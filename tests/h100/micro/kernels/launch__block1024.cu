// Blocks of 1024 threads that end at once.
// launch: --kernel launch_block1024 --grid 8192 --block 1024 --arg n=0 --arg out=zeros:1

extern "C" __global__ void launch_block1024(int n, int* out) {
  if (n) out[0] = n;
}
