// Particles moved one step, kept as six arrays.
// launch: --kernel layout_soa --grid 4096 --block 256 --arg p=fill:6291456:1

extern "C" __global__ void layout_soa(float* p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int f = 0; f < 3; f++) {
    float speed = p[(f + 3) * 1048576 + i];
    p[f * 1048576 + i] += 0.5f * speed;
  }
}
