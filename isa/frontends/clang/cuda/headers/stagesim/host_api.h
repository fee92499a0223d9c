// The runtime API. Host code is compiled and never run, so its functions need no bodies, and most take any
// arguments: nvcc is the judge of host code.
#pragma once

#include <stagesim/host_types.h>

// What Clang turns <<<...>>> into.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

__host__ __device__ const char* cudaGetErrorName(cudaError_t);
__host__ __device__ const char* cudaGetErrorString(cudaError_t);
__host__ __device__ cudaError_t cudaGetLastError();
__host__ __device__ cudaError_t cudaPeekAtLastError();
__host__ __device__ cudaError_t cudaDeviceSynchronize();

// These are also used as smart pointers' deleters, so they need their real signatures.
cudaError_t cudaFree(void*);
cudaError_t cudaFreeHost(void*);
cudaError_t cudaEventDestroy(cudaEvent_t);
cudaError_t cudaStreamDestroy(cudaStream_t);

cudaExtent make_cudaExtent(size_t, size_t, size_t);
cudaPos make_cudaPos(size_t, size_t, size_t);
cudaPitchedPtr make_cudaPitchedPtr(void*, size_t, size_t, size_t);

/// Stands for an argument of any type.
struct __any_argument {
    __any_argument() = default;
    template <class _Type>
    __any_argument(const _Type&) {}
};

#define __ANY __any_argument = {}
#define __HOST_FUNCTION(_name) cudaError_t _name(__ANY, __ANY, __ANY, __ANY, __ANY, __ANY, __ANY, __ANY);

__HOST_FUNCTION(cudaChooseDevice)
__HOST_FUNCTION(cudaCtxResetPersistingL2Cache)
__HOST_FUNCTION(cudaDeviceCanAccessPeer)
__HOST_FUNCTION(cudaDeviceDisablePeerAccess)
__HOST_FUNCTION(cudaDeviceEnablePeerAccess)
__HOST_FUNCTION(cudaDeviceGetAttribute)
__HOST_FUNCTION(cudaDeviceGetCacheConfig)
__HOST_FUNCTION(cudaDeviceGetDefaultMemPool)
__HOST_FUNCTION(cudaDeviceGetLimit)
__HOST_FUNCTION(cudaDeviceGetSharedMemConfig)
__HOST_FUNCTION(cudaDeviceGetStreamPriorityRange)
__HOST_FUNCTION(cudaDeviceReset)
__HOST_FUNCTION(cudaDeviceSetCacheConfig)
__HOST_FUNCTION(cudaDeviceSetLimit)
__HOST_FUNCTION(cudaDeviceSetSharedMemConfig)
__HOST_FUNCTION(cudaDriverGetVersion)
__HOST_FUNCTION(cudaEventCreate)
__HOST_FUNCTION(cudaEventCreateWithFlags)
__HOST_FUNCTION(cudaEventElapsedTime)
__HOST_FUNCTION(cudaEventQuery)
__HOST_FUNCTION(cudaEventRecord)
__HOST_FUNCTION(cudaEventRecordWithFlags)
__HOST_FUNCTION(cudaEventSynchronize)
__HOST_FUNCTION(cudaFreeAsync)
__HOST_FUNCTION(cudaFuncGetAttributes)
__HOST_FUNCTION(cudaFuncSetAttribute)
__HOST_FUNCTION(cudaFuncSetCacheConfig)
__HOST_FUNCTION(cudaFuncSetSharedMemConfig)
__HOST_FUNCTION(cudaGetDevice)
__HOST_FUNCTION(cudaGetDeviceCount)
__HOST_FUNCTION(cudaGetDeviceFlags)
__HOST_FUNCTION(cudaGetDeviceProperties)
__HOST_FUNCTION(cudaGetSymbolAddress)
__HOST_FUNCTION(cudaGetSymbolSize)
__HOST_FUNCTION(cudaGraphCreate)
__HOST_FUNCTION(cudaGraphDestroy)
__HOST_FUNCTION(cudaGraphExecDestroy)
__HOST_FUNCTION(cudaGraphInstantiate)
__HOST_FUNCTION(cudaGraphLaunch)
__HOST_FUNCTION(cudaHostAlloc)
__HOST_FUNCTION(cudaHostGetDevicePointer)
__HOST_FUNCTION(cudaHostRegister)
__HOST_FUNCTION(cudaHostUnregister)
__HOST_FUNCTION(cudaLaunchCooperativeKernel)
__HOST_FUNCTION(cudaLaunchHostFunc)
__HOST_FUNCTION(cudaLaunchKernel)
__HOST_FUNCTION(cudaMalloc)
__HOST_FUNCTION(cudaMalloc3D)
__HOST_FUNCTION(cudaMallocAsync)
__HOST_FUNCTION(cudaMallocHost)
__HOST_FUNCTION(cudaMallocManaged)
__HOST_FUNCTION(cudaMallocPitch)
__HOST_FUNCTION(cudaMemAdvise)
__HOST_FUNCTION(cudaMemGetInfo)
__HOST_FUNCTION(cudaMemPrefetchAsync)
__HOST_FUNCTION(cudaMemcpy)
__HOST_FUNCTION(cudaMemcpy2D)
__HOST_FUNCTION(cudaMemcpy2DAsync)
__HOST_FUNCTION(cudaMemcpy3D)
__HOST_FUNCTION(cudaMemcpy3DAsync)
__HOST_FUNCTION(cudaMemcpyAsync)
__HOST_FUNCTION(cudaMemcpyFromSymbol)
__HOST_FUNCTION(cudaMemcpyFromSymbolAsync)
__HOST_FUNCTION(cudaMemcpyPeer)
__HOST_FUNCTION(cudaMemcpyPeerAsync)
__HOST_FUNCTION(cudaMemcpyToSymbol)
__HOST_FUNCTION(cudaMemcpyToSymbolAsync)
__HOST_FUNCTION(cudaMemset)
__HOST_FUNCTION(cudaMemset2D)
__HOST_FUNCTION(cudaMemset3D)
__HOST_FUNCTION(cudaMemsetAsync)
__HOST_FUNCTION(cudaOccupancyAvailableDynamicSMemPerBlock)
__HOST_FUNCTION(cudaOccupancyMaxActiveBlocksPerMultiprocessor)
__HOST_FUNCTION(cudaOccupancyMaxPotentialBlockSize)
__HOST_FUNCTION(cudaOccupancyMaxPotentialBlockSizeVariableSMem)
__HOST_FUNCTION(cudaPointerGetAttributes)
__HOST_FUNCTION(cudaProfilerStart)
__HOST_FUNCTION(cudaProfilerStop)
__HOST_FUNCTION(cudaRuntimeGetVersion)
__HOST_FUNCTION(cudaSetDevice)
__HOST_FUNCTION(cudaSetDeviceFlags)
__HOST_FUNCTION(cudaStreamAddCallback)
__HOST_FUNCTION(cudaStreamAttachMemAsync)
__HOST_FUNCTION(cudaStreamBeginCapture)
__HOST_FUNCTION(cudaStreamCreate)
__HOST_FUNCTION(cudaStreamCreateWithFlags)
__HOST_FUNCTION(cudaStreamCreateWithPriority)
__HOST_FUNCTION(cudaStreamEndCapture)
__HOST_FUNCTION(cudaStreamQuery)
__HOST_FUNCTION(cudaStreamSynchronize)
__HOST_FUNCTION(cudaStreamWaitEvent)
__HOST_FUNCTION(cudaThreadExit)
__HOST_FUNCTION(cudaThreadSynchronize)

#undef __ANY
#undef __HOST_FUNCTION
