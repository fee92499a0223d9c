// Lengths of 3-vectors, and the vectors scaled, with strided accesses.
// launch: --kernel points_direct --grid 8192 --block 256 --arg in=iota:6291456 --arg out=zeros:6291456

extern "C" __global__ void points_direct(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[3 * i];
  float y = in[3 * i + 1];
  float z = in[3 * i + 2];
  float scale = rsqrtf(x * x + y * y + z * z + 1.0f);
  out[3 * i] = x * scale;
  out[3 * i + 1] = y * scale;
  out[3 * i + 2] = z * scale;
}
