// Prices 4096 European calls on binomial trees of 255 steps.
// A block takes an option, with a thread for each node and a barrier for each step.
// launch: --kernel binomial_shared --grid 4096 --block 256 --arg spot=random:4096 --arg out=zeros:4096 --arg steps=255 --arg move=0.02 --arg up=0.497 --arg down=0.502

__device__ float payoff(float spot, float move, int node, int steps) {
  return fmaxf((0.5f + spot) * __expf(move * (2 * node - steps)) - 1.0f, 0.0f);
}

extern "C" __global__ void binomial_shared(
    const float* __restrict__ spot, float* __restrict__ out, int steps, float move, float up, float down) {
  __shared__ float value[2][256];
  int node = threadIdx.x, now = 0;
  value[0][node] = payoff(spot[blockIdx.x], move, node, steps);
  for (int level = steps; level > 0; level--) {
    __syncthreads();
    if (node < level) value[1 - now][node] = up * value[now][node + 1] + down * value[now][node];
    now = 1 - now;
  }
  if (node == 0) out[blockIdx.x] = value[now][0];
}
