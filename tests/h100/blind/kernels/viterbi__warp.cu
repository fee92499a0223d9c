// Viterbi decoding of 1536 frames of 192 bits, for the rate 1/2 convolutional code with 64 states.
// A warp for each frame, with the metrics in registers, exchanged by shuffles, and the decisions as ballots.
// launch: --kernel viterbi_warp --grid 384 --block 128 --arg symbols=random:294912 --arg bits=zeros:294912

constexpr int STEPS = 192, WORST = 30, UNREACHED = 1000;

// How far two soft symbols, cut to four bits, lie from what the encoder sends for this shift register.
__device__ __forceinline__ int distance(uchar2 symbol, int shift_register) {
  int first = __popc(shift_register & 0x4F) & 1 ? 15 : 0, second = __popc(shift_register & 0x6D) & 1 ? 15 : 0;
  return (symbol.x >> 4 ^ first) + (symbol.y >> 4 ^ second);
}

extern "C" __global__ void viterbi_warp(const uchar2* __restrict__ symbols, unsigned char* __restrict__ bits) {
  __shared__ uchar2 received[4][STEPS];
  __shared__ uint2 decisions[4][STEPS];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, start = (blockIdx.x * 4 + warp) * STEPS;
  for (int t = lane; t < STEPS; t += 32) received[warp][t] = symbols[start + t];
  __syncwarp();
  // A lane holds states lane and lane + 32, which lead to states 2 lane and 2 lane + 1.
  int low = lane == 0 ? 0 : UNREACHED, high = UNREACHED;
  unsigned my_half = lane & 1 ? 0x4432 : 0x4410;
#pragma unroll 8
  for (int t = 0; t < STEPS; t++) {
    int cost = distance(received[warp][t], 2 * lane), other = WORST - cost;
    unsigned even = __ballot_sync(~0u, high + other < low + cost), odd = __ballot_sync(~0u, high + cost < low + other);
    if (lane == 0) decisions[warp][t] = make_uint2(even, odd);
    unsigned pair = min(low + cost, high + other) | min(low + other, high + cost) << 16;
    low = __byte_perm(__shfl_sync(~0u, pair, lane / 2), 0, my_half);
    high = __byte_perm(__shfl_sync(~0u, pair, lane / 2 + 16), 0, my_half);
  }
  __syncwarp();
  unsigned state = 0;
  for (int base = STEPS - 32; base >= 0; base -= 32) {
    unsigned word = 0;
#pragma unroll
    for (int k = 31; k >= 0; k--) {
      uint2 taken = decisions[warp][base + k];
      word |= (state & 1) << k;
      state = state / 2 + 32 * ((state & 1 ? taken.y : taken.x) >> state / 2 & 1);
    }
    bits[start + base + lane] = word >> lane & 1;
  }
}
