// What a kernel calls to launch another. Thrust and CUB name these functions even where they never call them. They
// have no body, so a kernel that does is refused.
#pragma once

extern "C" {
__device__ void* cudaGetParameterBuffer(size_t _alignment, size_t _bytes);
__device__ cudaError_t cudaLaunchDevice(void* _kernel, void* _parameters, dim3 _grid, dim3 _block,
                                        unsigned _shared_bytes, cudaStream_t _stream);
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
}
