// Many files include the driver API and use none of it, or only its version and its error codes.
#pragma once

#include <stdint.h>

#define CUDA_VERSION CUDART_VERSION

enum cudaError_enum { CUDA_SUCCESS };

using CUresult = cudaError_enum;
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct CUctx_st*;
using CUstream = cudaStream_t;

CUresult cuInit(unsigned);
CUresult cuGetErrorName(CUresult, const char**);
CUresult cuGetErrorString(CUresult, const char**);
