// Viterbi decoding of 1536 frames of 192 bits, for the rate 1/2 convolutional code with 64 states.
// A block for each frame and a thread for each state, with a barrier at each step.
// launch: --kernel viterbi_block --grid 1536 --block 64 --arg symbols=random:294912 --arg bits=zeros:294912

constexpr int STEPS = 192, WORST = 30, UNREACHED = 1000;

// How far two soft symbols, cut to four bits, lie from what the encoder sends for this shift register.
__device__ __forceinline__ int distance(uchar2 symbol, int shift_register) {
  int first = __popc(shift_register & 0x4F) & 1 ? 15 : 0, second = __popc(shift_register & 0x6D) & 1 ? 15 : 0;
  return (symbol.x >> 4 ^ first) + (symbol.y >> 4 ^ second);
}

extern "C" __global__ void viterbi_block(const uchar2* __restrict__ symbols, unsigned char* __restrict__ bits) {
  __shared__ int metrics[2][64];
  __shared__ unsigned char decisions[STEPS][64];
  int state = threadIdx.x, start = blockIdx.x * STEPS;
  metrics[0][state] = state == 0 ? 0 : UNREACHED;
  __syncthreads();
  for (int t = 0; t < STEPS; t++) {
    int cost = distance(symbols[start + t], state);
    int low = metrics[t & 1][state / 2] + cost, high = metrics[t & 1][state / 2 + 32] + WORST - cost;
    metrics[~t & 1][state] = min(low, high);
    decisions[t][state] = high < low;
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    for (int t = STEPS - 1; t >= 0; t--) {
      bits[start + t] = state & 1;
      state = state / 2 + 32 * decisions[t][state];
    }
  }
}
