// The selective recurrence of a state-space layer: 16 sequences of 64 steps, 2048 channels and 16 states.
// Four lanes share a channel, with four states each.
// launch: --kernel statespace_lanes --grid 32,16 --block 256 --arg x=fill:2097152:0.5,-1,0.25,2 --arg delta=fill:2097152:0.1,0.02 --arg decay=random:32768 --arg b=random:16384 --arg c=random:16384 --arg y=zeros:2097152 --arg steps=64 --arg channels=2048

extern "C" __global__ void statespace_lanes(
    const float* __restrict__ x, const float* __restrict__ delta, const float* __restrict__ decay,
    const float* __restrict__ b, const float* __restrict__ c, float* __restrict__ y, int steps, int channels) {
  int channel = blockIdx.x * 64 + threadIdx.x / 4, part = threadIdx.x % 4;
  float4 rate = reinterpret_cast<const float4*>(decay)[channel * 4 + part], state = {};
#pragma unroll 4
  for (int t = 0; t < steps; t++) {
    int token = blockIdx.y * steps + t, at = token * channels + channel;
    float4 into = reinterpret_cast<const float4*>(b)[token * 4 + part];
    float4 from = reinterpret_cast<const float4*>(c)[token * 4 + part];
    float dt = delta[at], push = dt * x[at];
    state.x = state.x * __expf(-dt * rate.x) + push * into.x;
    state.y = state.y * __expf(-dt * rate.y) + push * into.y;
    state.z = state.z * __expf(-dt * rate.z) + push * into.z;
    state.w = state.w * __expf(-dt * rate.w) + push * into.w;
    float sum = state.x * from.x + state.y * from.y + state.z * from.z + state.w * from.w;
    sum += __shfl_xor_sync(0xffffffff, sum, 1);
    sum += __shfl_xor_sync(0xffffffff, sum, 2);
    if (part == 0) y[at] = sum;
  }
}
