// Particles moved one step, kept as structures of six floats.
// launch: --kernel layout_aos --grid 4096 --block 256 --arg p=fill:6291456:1

extern "C" __global__ void layout_aos(float* p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int f = 0; f < 3; f++) {
    float speed = p[i * 6 + (f + 3)];
    p[i * 6 + f] += 0.5f * speed;
  }
}
