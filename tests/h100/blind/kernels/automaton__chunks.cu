// Packet inspection: an automaton of 64 states counts signatures in 49152 payloads of 64 to 256 bytes.
// The transitions are in shared memory, and a thread fetches its next sixteen bytes while it walks these.
// launch: --kernel automaton_chunks --grid 384 --block 128 --arg payloads=random:12582912 --arg sizes=random:49152 --arg transitions=random:16384 --arg alerts=zeros:49152 --arg packets=49152

// A transition holds the next state in its low six bits. Its two high bits are set where a signature ends.
constexpr int STATES = 64, SLOT = 256, ACCEPTS = 0xC0;

__device__ __forceinline__ int payload_length(const int* sizes, int packet) { return 64 + sizes[packet] % 193; }

extern "C" __global__ void automaton_chunks(
    const unsigned char* __restrict__ payloads, const int* __restrict__ sizes,
    const unsigned char* __restrict__ transitions, int* __restrict__ alerts, int packets) {
  __shared__ __align__(16) unsigned char table[STATES * 256];
  for (int k = threadIdx.x; k < STATES * 16; k += blockDim.x)
    reinterpret_cast<uint4*>(table)[k] = reinterpret_cast<const uint4*>(transitions)[k];
  __syncthreads();
  int packet = blockIdx.x * blockDim.x + threadIdx.x;
  if (packet >= packets) return;
  const uint4* chunk = reinterpret_cast<const uint4*>(payloads + packet * SLOT);
  uint4 next = *chunk;
  int state = 0, found = 0;
  for (int left = payload_length(sizes, packet); left > 0; left -= 16) {
    unsigned words[4] = {next.x, next.y, next.z, next.w};
    if (left > 16) next = *++chunk;
#pragma unroll
    for (int k = 0; k < 16; k++) {
      int entry = table[state * 256 + (words[k / 4] >> 8 * (k % 4) & 255)];
      state = entry % STATES;
      found += k < left && entry >= ACCEPTS;
    }
  }
  alerts[packet] = found;
}
