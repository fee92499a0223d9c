// Enough of cuBLAS to compile host code that compares a kernel with it.
#pragma once

#include <cuda_bf16.h>

// clang-format off
enum cublasStatus_t {
    CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED, CUBLAS_STATUS_INVALID_VALUE,
    CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR, CUBLAS_STATUS_EXECUTION_FAILED,
    CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_LICENSE_ERROR,
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT, CUBLAS_GEMM_DEFAULT_TENSOR_OP };
enum cublasComputeType_t {
    CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_32I,
};
enum cudaDataType { CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_R_8I, CUDA_R_32I };
// clang-format on

using cudaDataType_t = cudaDataType;
using cublasHandle_t = struct cublasContext*;

const char* cublasGetStatusString(cublasStatus_t);

cublasStatus_t cublasCreate(...), cublasDestroy(...), cublasSetMathMode(...), cublasSetStream(...),
    cublasGetMatrix(...), cublasGetVector(...), cublasSetMatrix(...), cublasSetVector(...), cublasGemmEx(...),
    cublasHgemm(...), cublasSgemmStridedBatched(...), cublasSaxpy(...), cublasSdot(...), cublasSgeam(...),
    cublasSgemm(...), cublasSgemv(...), cublasDaxpy(...), cublasDdot(...), cublasDgeam(...), cublasDgemm(...),
    cublasDgemv(...);
