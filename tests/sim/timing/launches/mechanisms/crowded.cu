// Forty-eight running values in each thread, under whatever LIMIT says.
// launch: --grid 132 --block 256 --arg data=random:1622016 --arg rounds=8
#ifndef LIMIT
#define LIMIT
#endif
constexpr int count = 48;

__global__ void LIMIT crowded(float* data, int rounds) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    float values[count];
    for (int i = 0; i < count; ++i) values[i] = data[i * 33792 + thread];
    for (int round = 0; round < rounds; ++round) {
        for (int i = 0; i < count; ++i) values[i] = values[i] * 0.5f + values[(i + 7) % count];
    }
    for (int i = 0; i < count; ++i) data[i * 33792 + thread] = values[i];
}
