// One warp stores one line.
// launch: --kernel launch_one_store --grid 1 --block 32 --arg out=zeros:32

extern "C" __global__ void launch_one_store(int* out) {
  out[threadIdx.x] = 1;
}
