// products COUNT: launches one matrix product so many times, as a benchmark's loop does.
#include <cstdlib>
#include <vector>

constexpr int n = 512, tile = 16;

__global__ void product(const float* a, const float* b, float* c) {
    __shared__ float left[tile][tile], right[tile][tile];
    const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * tile + tx, y = blockIdx.y * tile + ty;
    float sum = 0;
    for (int first = 0; first < n; first += tile) {
        left[ty][tx] = a[y * n + first + tx];
        right[ty][tx] = b[(first + ty) * n + x];
        __syncthreads();
        for (int k = 0; k < tile; ++k) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[y * n + x] = sum;
}

int main(int, char** words) {
    std::vector<float> host(n * n, 1);
    float* matrices[3];
    for (float*& matrix : matrices) {
        cudaMalloc(&matrix, n * n * sizeof(float));
        cudaMemcpy(matrix, host.data(), n * n * sizeof(float), cudaMemcpyHostToDevice);
    }
    for (int launch = 0; launch < std::atoi(words[1]); ++launch) {
        product<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(matrices[0], matrices[1], matrices[2]);
    }
    cudaMemcpy(host.data(), matrices[2], n * n * sizeof(float), cudaMemcpyDeviceToHost);
    return host.back() == n ? 0 : 1;
}
