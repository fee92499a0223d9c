// A file as people write it: standard headers, a template, constants and a launch. Only the kernel runs.
// launch: --kernel filters::blur<float,64> --grid 2 --block 64 --arg in=iota:128 --arg out=zeros:128 --arg weights=1,2,1
// expect: clean
#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#define CHECK(call) \
  if (const cudaError_t status = (call); status != cudaSuccess) std::cerr << cudaGetErrorString(status) << '\n'

__constant__ float weights[3] = {1, 2, 1};
__device__ unsigned finished;

namespace filters {

template <class T, int kBlock, int kRadius = 1>
__global__ void __launch_bounds__(kBlock) blur(const T* __restrict__ in, T* __restrict__ out) {
  __shared__ T tile[kBlock + 2 * kRadius];
  const int first = blockIdx.x * kBlock, last = gridDim.x * kBlock - 1;
  for (int i = threadIdx.x; i < kBlock + 2 * kRadius; i += blockDim.x) {
    tile[i] = __ldg(in + std::min(std::max(first + i - kRadius, 0), last));
  }
  __syncthreads();
  T sum{};
  for (int k = 0; k < 3; ++k) sum += weights[k] * tile[threadIdx.x + k];
  const int index = first + threadIdx.x;
  assert(index == 0 || index == last || std::abs(sum - 4 * index) < std::sqrt(1e-6f));
  out[index] = sum;
  atomicAdd(&finished, 1);
}

}  // namespace filters

int main() {
  std::vector<double> host(128, std::sqrt(2.0));
  double *in, *out;
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  CHECK(cudaMalloc(&in, 1024));
  CHECK(cudaMallocManaged((void**)&out, 1024));
  CHECK(cudaMemcpy(in, host.data(), 1024, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpyToSymbol(weights, host.data(), sizeof weights));
  CHECK(cudaFuncSetAttribute(filters::blur<double, 32>, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
  const auto start = std::chrono::steady_clock::now();
  filters::blur<double, 32><<<dim3(4), 32, 0, 0>>>(in, out);
  CHECK(cudaDeviceSynchronize());
  std::printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
