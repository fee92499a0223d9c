// The driver API. Many files include it and use none of it, or only its version and its types. Its functions
// are refused when they are reached, except those that a program needs to make a tensor map.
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

typedef struct __attribute__((aligned(64))) CUtensorMap_st {
    cuuint64_t opaque[16];
} CUtensorMap;

typedef enum CUtensorMapDataType_enum {
    CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16, CU_TENSOR_MAP_DATA_TYPE_UINT32,
    CU_TENSOR_MAP_DATA_TYPE_INT32, CU_TENSOR_MAP_DATA_TYPE_UINT64, CU_TENSOR_MAP_DATA_TYPE_INT64,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
    CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
    CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ
} CUtensorMapDataType;
typedef enum CUtensorMapInterleave_enum {
    CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_INTERLEAVE_16B, CU_TENSOR_MAP_INTERLEAVE_32B
} CUtensorMapInterleave;
typedef enum CUtensorMapSwizzle_enum {
    CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_SWIZZLE_32B, CU_TENSOR_MAP_SWIZZLE_64B, CU_TENSOR_MAP_SWIZZLE_128B
} CUtensorMapSwizzle;
typedef enum CUtensorMapL2promotion_enum {
    CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_64B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
    CU_TENSOR_MAP_L2_PROMOTION_L2_256B
} CUtensorMapL2promotion;
typedef enum CUtensorMapFloatOOBfill_enum {
    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
} CUtensorMapFloatOOBfill;

__RUNTIME CUresult cuTensorMapEncodeTiled(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
                                          const cuuint64_t*, const cuuint32_t*, const cuuint32_t*,
                                          CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion,
                                          CUtensorMapFloatOOBfill);
__RUNTIME CUresult cuGetErrorName(CUresult, const char**);
__RUNTIME CUresult cuGetErrorString(CUresult, const char**);
__WRAPPER CUresult cuInit(unsigned _flags) {
    return _flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

#define __REFUSED(_name) __REFUSED_FUNCTION(CUresult, _name)
__REFUSED(cuTensorMapEncodeIm2col) __REFUSED(cuTensorMapReplaceAddress) __REFUSED(cuDriverGetVersion)
__REFUSED(cuDeviceGet) __REFUSED(cuDeviceGetCount) __REFUSED(cuDeviceGetName) __REFUSED(cuDeviceGetAttribute)
__REFUSED(cuDeviceTotalMem) __REFUSED(cuDevicePrimaryCtxRetain) __REFUSED(cuDevicePrimaryCtxRelease)
__REFUSED(cuCtxCreate) __REFUSED(cuCtxDestroy) __REFUSED(cuCtxGetCurrent) __REFUSED(cuCtxSetCurrent)
__REFUSED(cuCtxSynchronize) __REFUSED(cuModuleLoad) __REFUSED(cuModuleLoadData) __REFUSED(cuModuleLoadDataEx)
__REFUSED(cuModuleUnload) __REFUSED(cuModuleGetFunction) __REFUSED(cuLaunchKernel) __REFUSED(cuMemAlloc)
__REFUSED(cuMemFree) __REFUSED(cuMemGetInfo) __REFUSED(cuMemcpyHtoD) __REFUSED(cuMemcpyDtoH)
__REFUSED(cuMemcpyDtoD) __REFUSED(cuMemsetD8) __REFUSED(cuMemsetD32) __REFUSED(cuStreamCreate)
__REFUSED(cuStreamDestroy) __REFUSED(cuStreamSynchronize)
#undef __REFUSED
