// cuBLAS: what programs compare their kernels with, and the names of its other common functions.
#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <stagesim/host/blas.h>
#ifdef __cplusplus
#include <cuComplex.h>
#endif

#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm

#define __REFUSED(_name) __REFUSED_FUNCTION(cublasStatus_t, _name)
__REFUSED(cublasCgemm) __REFUSED(cublasZgemm) __REFUSED(cublasCgemv) __REFUSED(cublasZgemv)
__REFUSED(cublasCaxpy) __REFUSED(cublasZaxpy) __REFUSED(cublasSsymm) __REFUSED(cublasDsymm)
__REFUSED(cublasSsymv) __REFUSED(cublasDsymv) __REFUSED(cublasSsyrk) __REFUSED(cublasDsyrk)
__REFUSED(cublasStrsm) __REFUSED(cublasDtrsm) __REFUSED(cublasStrsv) __REFUSED(cublasDtrsv)
__REFUSED(cublasStrmm) __REFUSED(cublasDtrmm) __REFUSED(cublasSdgmm) __REFUSED(cublasDdgmm)
__REFUSED(cublasSger) __REFUSED(cublasDger) __REFUSED(cublasSswap) __REFUSED(cublasDswap)
__REFUSED(cublasSrot) __REFUSED(cublasDrot) __REFUSED(cublasSgetrfBatched) __REFUSED(cublasDgetrfBatched)
__REFUSED(cublasSgetriBatched) __REFUSED(cublasDgetriBatched) __REFUSED(cublasAxpyEx) __REFUSED(cublasDotEx)
__REFUSED(cublasNrm2Ex) __REFUSED(cublasScalEx)
#undef __REFUSED
