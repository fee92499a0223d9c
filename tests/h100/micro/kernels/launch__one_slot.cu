// One short block after another: shared memory lets four onto an SM.
// launch: --kernel launch_one_slot --grid 16896 --block 32 --shared 48000 --arg n=0 --arg out=zeros:1

extern "C" __global__ void launch_one_slot(int n, int* out) {
  extern __shared__ int pad[];
  if (n) out[0] = pad[n];
}
