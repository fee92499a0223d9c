#include "sum.h"

#include <cstdio>
#include <cstdlib>

int main(int, char** words) {
    const int n = std::atoi(words[1]);
    std::srand(std::atoi(words[2]) + 1);
    int* values = nullptr;
    cudaMallocManaged(&values, (n + 1) * sizeof(int));
    for (int i = 0; i < n; ++i) {
        values[i] = std::rand() % 100;
    }
    values[n] = 0;
    sum(values, n, values + n);
    cudaDeviceSynchronize();
    std::printf("total %d\n", values[n]);
}
