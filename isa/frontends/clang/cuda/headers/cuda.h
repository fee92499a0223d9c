// The driver API. Many files include it and use none of it, or only its version and its types. Its functions
// are refused when they are reached.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#define CUDA_VERSION CUDART_VERSION
#define CUDAAPI

typedef enum cudaError_enum {
    CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_NOT_INITIALIZED,
    CUDA_ERROR_DEINITIALIZED, CUDA_ERROR_NO_DEVICE = 100, CUDA_ERROR_INVALID_DEVICE,
    CUDA_ERROR_INVALID_CONTEXT = 201, CUDA_ERROR_INVALID_HANDLE = 400, CUDA_ERROR_NOT_FOUND = 500,
    CUDA_ERROR_NOT_READY = 600, CUDA_ERROR_NOT_SUPPORTED = 801, CUDA_ERROR_UNKNOWN = 999
} CUresult;

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
typedef cudaUUID_t CUuuid;

#define __REFUSED(_name) __REFUSED_FUNCTION(CUresult, _name)
__REFUSED(cuInit) __REFUSED(cuGetErrorName) __REFUSED(cuGetErrorString) __REFUSED(cuDriverGetVersion)
__REFUSED(cuDeviceGet) __REFUSED(cuDeviceGetCount) __REFUSED(cuDeviceGetName) __REFUSED(cuDeviceGetAttribute)
__REFUSED(cuDeviceTotalMem) __REFUSED(cuDevicePrimaryCtxRetain) __REFUSED(cuDevicePrimaryCtxRelease)
__REFUSED(cuCtxCreate) __REFUSED(cuCtxDestroy) __REFUSED(cuCtxGetCurrent) __REFUSED(cuCtxSetCurrent)
__REFUSED(cuCtxSynchronize) __REFUSED(cuModuleLoad) __REFUSED(cuModuleLoadData) __REFUSED(cuModuleLoadDataEx)
__REFUSED(cuModuleUnload) __REFUSED(cuModuleGetFunction) __REFUSED(cuLaunchKernel) __REFUSED(cuMemAlloc)
__REFUSED(cuMemFree) __REFUSED(cuMemGetInfo) __REFUSED(cuMemcpyHtoD) __REFUSED(cuMemcpyDtoH)
__REFUSED(cuMemcpyDtoD) __REFUSED(cuMemsetD8) __REFUSED(cuMemsetD32) __REFUSED(cuStreamCreate)
__REFUSED(cuStreamDestroy) __REFUSED(cuStreamSynchronize)
#undef __REFUSED
