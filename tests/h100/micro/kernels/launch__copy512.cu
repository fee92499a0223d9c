// One word for each thread, in blocks of 512.
// launch: --kernel launch_copy512 --grid 8192 --block 512 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void launch_copy512(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i];
  out[i] = v;
}
