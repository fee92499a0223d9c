// Six Runge-Kutta steps of the Lorenz-96 model of 32 variables, for an ensemble of 67584.
// Launch bounds hold it to 80 registers, so that it spills.
// launch: --kernel lorenz_cap80 --grid 528 --block 128 --arg states=random:2162688 --arg members=67584 --arg steps=6 --arg dt=0.01

constexpr int N = 32;

__device__ __forceinline__ void slope(const float (&x)[N], float (&k)[N]) {
#pragma unroll
  for (int i = 0; i < N; i++) k[i] = (x[(i + 1) % N] - x[(i + N - 2) % N]) * x[(i + N - 1) % N] - x[i] + 8.0f;
}

extern "C" __global__ void __launch_bounds__(128, 6) lorenz_cap80(
    float* __restrict__ states, int members, int steps, float dt) {
  int member = blockIdx.x * blockDim.x + threadIdx.x;
  float x[N], trial[N], sum[N], k[N];
#pragma unroll
  for (int i = 0; i < N; i++) x[i] = states[i * members + member];
  for (int step = 0; step < steps; step++) {
#pragma unroll
    for (int i = 0; i < N; i++) sum[i] = trial[i] = x[i];
#pragma unroll
    for (int stage = 0; stage < 4; stage++) {
      slope(trial, k);
      float weight = stage == 0 || stage == 3 ? dt / 6 : dt / 3, reach = stage < 2 ? dt / 2 : dt;
#pragma unroll
      for (int i = 0; i < N; i++) {
        sum[i] += weight * k[i];
        trial[i] = x[i] + reach * k[i];
      }
    }
#pragma unroll
    for (int i = 0; i < N; i++) x[i] = sum[i];
  }
#pragma unroll
  for (int i = 0; i < N; i++) states[i * members + member] = x[i];
}
