// One word for each thread, in blocks of 128.
// launch: --kernel launch_copy128 --grid 32768 --block 128 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void launch_copy128(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i];
  out[i] = v;
}
