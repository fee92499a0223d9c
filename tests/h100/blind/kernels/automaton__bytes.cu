// Packet inspection: an automaton of 64 states counts signatures in 49152 payloads of 64 to 256 bytes.
// A thread walks its packet byte by byte, with the transitions in global memory.
// launch: --kernel automaton_bytes --grid 384 --block 128 --arg payloads=random:12582912 --arg sizes=random:49152 --arg transitions=random:16384 --arg alerts=zeros:49152 --arg packets=49152

// A transition holds the next state in its low six bits. Its two high bits are set where a signature ends.
constexpr int STATES = 64, SLOT = 256, ACCEPTS = 0xC0;

__device__ __forceinline__ int payload_length(const int* sizes, int packet) { return 64 + sizes[packet] % 193; }

extern "C" __global__ void automaton_bytes(
    const unsigned char* __restrict__ payloads, const int* __restrict__ sizes,
    const unsigned char* __restrict__ transitions, int* __restrict__ alerts, int packets) {
  int packet = blockIdx.x * blockDim.x + threadIdx.x;
  if (packet >= packets) return;
  int length = payload_length(sizes, packet), state = 0, found = 0;
  for (int i = 0; i < length; i++) {
    int entry = transitions[state * 256 + payloads[packet * SLOT + i]];
    state = entry % STATES;
    if (entry >= ACCEPTS) found++;
  }
  alerts[packet] = found;
}
