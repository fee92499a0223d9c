// Each argument is another way for a run to go.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__global__ void fill(int* data, int first, int step) {
    data[first + step * threadIdx.x] = 1;
}

__global__ void add_up(const int* data, int* sum) {
    atomicAdd(sum, data[threadIdx.x]);
}

int main(int count, char** words) {
    const auto is_asked = [&](const char* word) { return count > 1 && strcmp(words[1], word) == 0; };
    int *data, *sum;
    cudaMalloc(&data, 64 * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaMemset(sum, 0, sizeof(int));
    if (is_asked("interleave") || is_asked("collide")) {
        cudaStream_t even, odd;
        cudaStreamCreate(&even);
        cudaStreamCreate(&odd);
        fill<<<1, 32, 0, even>>>(data, 0, 2);
        fill<<<1, 32, 0, odd>>>(data, is_asked("collide") ? 0 : 1, 2);
        return cudaDeviceSynchronize();
    }
    if (is_asked("forget")) {
        return cudaMemcpy(&count, data, sizeof count, cudaMemcpyDeviceToHost);
    }
    if (is_asked("crash") || is_asked("spin")) {
        for (int launch = 0; launch < 3; ++launch) fill<<<1, 64>>>(data, 1, 1);
        puts("launched");
        while (is_asked("spin")) cudaDeviceSynchronize();
        abort();
    }
    if (is_asked("greedy")) {
        puts(cudaGetErrorName(cudaMalloc(&data, 2 << 20)));
        return 0;
    }
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    for (int launch = 0; launch < 3; ++launch) fill<<<1, 64>>>(data, 0, 1);
    add_up<<<1, 64>>>(data, sum);
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, end);
    printf("%.9f\n", milliseconds);
    return is_asked("status") ? getchar() - '0' : 0;
}
