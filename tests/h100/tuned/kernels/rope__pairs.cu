// Rotary position embedding, in place, of 2048 tokens with 32 heads of 128 floats.
// Each thread turns one pair, and works out its own angle with powf.
// launch: --kernel rope_pairs --grid 16384 --block 256 --arg q=fill:8388608:0.5,-1,2,0.25 --arg positions=iota:2048 --arg heads=32 --arg dimensions=128 --arg base=10000

extern "C" __global__ void rope_pairs(
    float* __restrict__ q, const int* __restrict__ positions, int heads, int dimensions, float base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int half = dimensions / 2, pair = i % half, head = i / half;
  float angle = positions[head / heads] * powf(base, -2.0f * pair / dimensions);
  float cosine = cosf(angle), sine = sinf(angle);
  float* p = q + head * dimensions + pair;
  float x = p[0], y = p[half];
  p[0] = x * cosine - y * sine;
  p[half] = x * sine + y * cosine;
}
