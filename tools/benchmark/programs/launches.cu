// What a launch of a tiny kernel costs after the first, by the host's clock.
#include <chrono>
#include <cstdio>

__global__ void count(int* counters) {
    counters[threadIdx.x] += 1;
}

int main() {
    constexpr int launches = 5000;
    int* counters;
    cudaMalloc(&counters, 32 * sizeof(int));
    cudaMemset(counters, 0, 32 * sizeof(int));
    count<<<1, 32>>>(counters);
    const auto start = std::chrono::steady_clock::now();
    for (int launch = 0; launch < launches; ++launch) count<<<1, 32>>>(counters);
    cudaDeviceSynchronize();
    const std::chrono::duration<double, std::micro> spent = std::chrono::steady_clock::now() - start;
    std::printf("%.0f us a launch\n", spent.count() / launches);
}
