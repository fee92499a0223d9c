// One warp copies one line.
// launch: --kernel launch_one_copy --grid 1 --block 32 --arg in=iota:32 --arg out=zeros:32

extern "C" __global__ void launch_one_copy(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];
}
