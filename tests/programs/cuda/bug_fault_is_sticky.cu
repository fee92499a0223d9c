// A failed assertion shows at the next wait, and stays until the device is reset. The checksum is that of
// the names in the comments.
// expect: assertion-failure
// stdout: crc32=3f9cec94
#include <cassert>
#include <cstdio>

__global__ void check(int value) { assert(value > 0); }  // <- assertion-failure

void show(cudaError_t status) { puts(cudaGetErrorName(status)); }

int main() {
    int* pointer;
    check<<<1, 1>>>(0);
    show(cudaGetLastError());       // cudaSuccess
    show(cudaDeviceSynchronize());  // cudaErrorAssert
    show(cudaGetLastError());       // cudaErrorAssert
    show(cudaGetLastError());       // cudaErrorAssert
    show(cudaMalloc(&pointer, 4));  // cudaErrorAssert
    show(cudaDeviceReset());        // cudaSuccess
    check<<<1, 1>>>(1);
    show(cudaDeviceSynchronize());  // cudaSuccess
}
