// One word for each thread, in blocks of 1024.
// launch: --kernel launch_copy1024 --grid 4096 --block 1024 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void launch_copy1024(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i];
  out[i] = v;
}
