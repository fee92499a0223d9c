// Prices 4096 European calls on binomial trees of 255 steps.
// A warp takes an option, with eight nodes in the registers of each lane.
// launch: --kernel binomial_registers --grid 1024 --block 128 --arg spot=random:4096 --arg out=zeros:4096 --arg steps=255 --arg move=0.02 --arg up=0.497 --arg down=0.502

__device__ float payoff(float spot, float move, int node, int steps) {
  return fmaxf((0.5f + spot) * __expf(move * (2 * node - steps)) - 1.0f, 0.0f);
}

extern "C" __global__ void binomial_registers(
    const float* __restrict__ spot, float* __restrict__ out, int steps, float move, float up, float down) {
  int option = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float value[9];
  for (int k = 0; k < 8; k++) value[k] = payoff(spot[option], move, lane * 8 + k, steps);
  for (int level = steps; level > 0; level--) {
    value[8] = __shfl_down_sync(0xffffffff, value[0], 1);
#pragma unroll
    for (int k = 0; k < 8; k++) value[k] = up * value[k + 1] + down * value[k];
  }
  if (lane == 0) out[option] = value[0];
}
