// Blocks of 256 threads that end at once.
// launch: --kernel launch_block256 --grid 32768 --block 256 --arg n=0 --arg out=zeros:1

extern "C" __global__ void launch_block256(int n, int* out) {
  if (n) out[0] = n;
}
