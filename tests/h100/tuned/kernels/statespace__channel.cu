// The selective recurrence of a state-space layer: 16 sequences of 64 steps, 2048 channels and 16 states.
// A thread keeps the 16 states of a channel; the projections are in shared memory.
// launch: --kernel statespace_channel --grid 16,16 --block 128 --arg x=fill:2097152:0.5,-1,0.25,2 --arg delta=fill:2097152:0.1,0.02 --arg decay=random:32768 --arg b=random:16384 --arg c=random:16384 --arg y=zeros:2097152 --arg steps=64 --arg channels=2048

extern "C" __global__ void __launch_bounds__(128) statespace_channel(
    const float* __restrict__ x, const float* __restrict__ delta, const float* __restrict__ decay,
    const float* __restrict__ b, const float* __restrict__ c, float* __restrict__ y, int steps, int channels) {
  __shared__ float into[64 * 16], from[64 * 16];
  int channel = blockIdx.x * 128 + threadIdx.x;
  for (int i = threadIdx.x; i < steps * 16; i += 128) {
    into[i] = b[blockIdx.y * steps * 16 + i];
    from[i] = c[blockIdx.y * steps * 16 + i];
  }
  float rate[16], state[16] = {};
  for (int s = 0; s < 16; s++) rate[s] = -1.442695f * decay[channel * 16 + s];
  __syncthreads();
  for (int t = 0; t < steps; t++) {
    int at = (blockIdx.y * steps + t) * channels + channel;
    float dt = delta[at], push = dt * x[at], sum = 0.0f;
#pragma unroll
    for (int s = 0; s < 16; s++) {
      state[s] = state[s] * exp2f(dt * rate[s]) + push * into[t * 16 + s];
      sum += state[s] * from[t * 16 + s];
    }
    y[at] = sum;
  }
}
