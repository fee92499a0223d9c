// An audio equaliser of six recursive biquad sections on 4096 channels, for a buffer of 512 samples each.
// A warp turns tiles of 32x32 samples in shared memory, and loads the next tile while it filters.
// launch: --kernel biquad_tiles --grid 128 --block 32 --arg in=random:2097152 --arg coefficients=fill:122880:1.02,-1.86,0.86,-1.86,0.88,0.97,-1.52,0.69,-1.52,0.66 --arg memory=zeros:24576 --arg out=zeros:2097152 --arg samples=512

constexpr int SECTIONS = 6;

// Transposed direct form II.
struct Section {
  float b0, b1, b2, a1, a2;
  float2 z;

  __device__ void load(const float* c, float2 saved) {
    b0 = c[0], b1 = c[1], b2 = c[2], a1 = c[3], a2 = c[4];
    z = saved;
  }

  __device__ float filter(float x) {
    float y = b0 * x + z.x;
    z.x = b1 * x + z.y - a1 * y;
    z.y = b2 * x - a2 * y;
    return y;
  }
};

extern "C" __global__ void biquad_tiles(
    const float* __restrict__ in, const float* __restrict__ coefficients, float2* __restrict__ memory,
    float* __restrict__ out, int samples) {
  __shared__ float tile[32][33];
  int lane = threadIdx.x, first = (blockIdx.x * 32 + lane) * SECTIONS, origin = blockIdx.x * 32 * samples + lane;
  Section sections[SECTIONS];
  for (int s = 0; s < SECTIONS; s++) sections[s].load(coefficients + 5 * (first + s), memory[first + s]);
  float ahead[32];
#pragma unroll
  for (int row = 0; row < 32; row++) ahead[row] = in[origin + row * samples];
  for (int start = 0; start < samples; start += 32) {
#pragma unroll
    for (int row = 0; row < 32; row++) tile[row][lane] = ahead[row];
    __syncwarp();
    if (start + 32 < samples) {
#pragma unroll
      for (int row = 0; row < 32; row++) ahead[row] = in[origin + row * samples + start + 32];
    }
#pragma unroll
    for (int t = 0; t < 32; t++) {
      float x = tile[lane][t];
      for (int s = 0; s < SECTIONS; s++) x = sections[s].filter(x);
      tile[lane][t] = x;
    }
    __syncwarp();
#pragma unroll
    for (int row = 0; row < 32; row++) out[origin + row * samples + start] = tile[row][lane];
  }
  for (int s = 0; s < SECTIONS; s++) memory[first + s] = sections[s].z;
}
