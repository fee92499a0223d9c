// cuBLAS. The runtime computes these functions on the host, to give programs their reference results.
#pragma once

#include <library_types.h>
#include <stagesim/host/declarations.h>

#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 4
#define CUBLAS_VERSION 120400

/// Each status's name, code and message.
#define __CUBLAS_STATUSES(_row) \
    _row(CUBLAS_STATUS_SUCCESS, 0, "success") \
    _row(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized") \
    _row(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed") \
    _row(CUBLAS_STATUS_INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function") \
    _row(CUBLAS_STATUS_ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device") \
    _row(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed") \
    _row(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU") \
    _row(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed") \
    _row(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported") \
    _row(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")

#define __ENUMERATOR(_name, _code, _message) _name = _code,
typedef enum { __CUBLAS_STATUSES(__ENUMERATOR) } cublasStatus_t;
#undef __ENUMERATOR

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;
typedef enum {
    CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1,
    CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_ALGO0_TENSOR_OP,
    CUBLAS_GEMM_ALGO15_TENSOR_OP = 115
} cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;
typedef struct __half __half;

__RUNTIME const char* cublasGetStatusName(cublasStatus_t);
__RUNTIME const char* cublasGetStatusString(cublasStatus_t);
__RUNTIME cublasStatus_t cublasCreate(cublasHandle_t*);
__RUNTIME cublasStatus_t cublasDestroy(cublasHandle_t);
__RUNTIME cublasStatus_t cublasGetVersion(cublasHandle_t, int*);
__RUNTIME cublasStatus_t cublasGetStream(cublasHandle_t, cudaStream_t*);
__RUNTIME cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
__RUNTIME cublasStatus_t cublasGetPointerMode(cublasHandle_t, cublasPointerMode_t*);
__RUNTIME cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t);
__RUNTIME cublasStatus_t cublasGetMathMode(cublasHandle_t, cublasMath_t*);
__RUNTIME cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
__RUNTIME cublasStatus_t cublasSetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t);
__RUNTIME cublasStatus_t cublasSetWorkspace(cublasHandle_t, void*, size_t);

#define __TRANSFERS(_verb)                                                                                   \
    __RUNTIME cublasStatus_t cublas##_verb##Vector(int, int, const void*, int, void*, int);                  \
    __RUNTIME cublasStatus_t cublas##_verb##Matrix(int, int, int, const void*, int, void*, int);             \
    __RUNTIME cublasStatus_t cublas##_verb##VectorAsync(int, int, const void*, int, void*, int, cudaStream_t); \
    __RUNTIME cublasStatus_t cublas##_verb##MatrixAsync(int, int, int, const void*, int, void*, int, cudaStream_t);
__TRANSFERS(Get)
__TRANSFERS(Set)
#undef __TRANSFERS

#define __VECTOR_FUNCTIONS(_letter, _lower_case, _Real)                                                      \
    __RUNTIME cublasStatus_t cublas##_letter##axpy(cublasHandle_t, int, const _Real*, const _Real*, int,     \
                                                   _Real*, int);                                             \
    __RUNTIME cublasStatus_t cublas##_letter##scal(cublasHandle_t, int, const _Real*, _Real*, int);          \
    __RUNTIME cublasStatus_t cublas##_letter##copy(cublasHandle_t, int, const _Real*, int, _Real*, int);     \
    __RUNTIME cublasStatus_t cublas##_letter##dot(cublasHandle_t, int, const _Real*, int, const _Real*, int, \
                                                  _Real*);                                                   \
    __RUNTIME cublasStatus_t cublas##_letter##nrm2(cublasHandle_t, int, const _Real*, int, _Real*);          \
    __RUNTIME cublasStatus_t cublas##_letter##asum(cublasHandle_t, int, const _Real*, int, _Real*);          \
    __RUNTIME cublasStatus_t cublasI##_lower_case##amax(cublasHandle_t, int, const _Real*, int, int*);       \
    __RUNTIME cublasStatus_t cublasI##_lower_case##amin(cublasHandle_t, int, const _Real*, int, int*);       \
    __RUNTIME cublasStatus_t cublas##_letter##gemv(cublasHandle_t, cublasOperation_t, int, int, const _Real*, \
                                                   const _Real*, int, const _Real*, int, const _Real*,       \
                                                   _Real*, int);                                             \
    __RUNTIME cublasStatus_t cublas##_letter##geam(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, \
                                                   int, const _Real*, const _Real*, int, const _Real*,       \
                                                   const _Real*, int, _Real*, int);
__VECTOR_FUNCTIONS(S, s, float)
__VECTOR_FUNCTIONS(D, d, double)
#undef __VECTOR_FUNCTIONS

/// How each GEMM starts: which operands are transposed, then m, n and k.
#define __SHAPE cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int

#define __GEMMS(_letter, _Real)                                                                              \
    __RUNTIME cublasStatus_t cublas##_letter##gemm(__SHAPE, const _Real*, const _Real*, int, const _Real*,   \
                                                   int, const _Real*, _Real*, int);                          \
    __RUNTIME cublasStatus_t cublas##_letter##gemmBatched(__SHAPE, const _Real*, const _Real* const*, int,   \
                                                          const _Real* const*, int, const _Real*,            \
                                                          _Real* const*, int, int);                          \
    __RUNTIME cublasStatus_t cublas##_letter##gemmStridedBatched(                                            \
        __SHAPE, const _Real*, const _Real*, int, long long, const _Real*, int, long long, const _Real*,     \
        _Real*, int, long long, int);
__GEMMS(S, float)
__GEMMS(D, double)
__GEMMS(H, __half)
#undef __GEMMS

__RUNTIME cublasStatus_t cublasSgemmEx(__SHAPE, const float*, const void*, cudaDataType, int, const void*,
                                       cudaDataType, int, const float*, void*, cudaDataType, int);
__RUNTIME cublasStatus_t cublasGemmEx(__SHAPE, const void*, const void*, cudaDataType, int, const void*,
                                      cudaDataType, int, const void*, void*, cudaDataType, int,
                                      cublasComputeType_t, cublasGemmAlgo_t);
__RUNTIME cublasStatus_t cublasGemmBatchedEx(__SHAPE, const void*, const void* const*, cudaDataType, int,
                                             const void* const*, cudaDataType, int, const void*, void* const*,
                                             cudaDataType, int, int, cublasComputeType_t, cublasGemmAlgo_t);
__RUNTIME cublasStatus_t cublasGemmStridedBatchedEx(__SHAPE, const void*, const void*, cudaDataType, int,
                                                    long long, const void*, cudaDataType, int, long long,
                                                    const void*, void*, cudaDataType, int, long long, int,
                                                    cublasComputeType_t, cublasGemmAlgo_t);
#undef __SHAPE

#ifdef __cplusplus
// Older code names the type of the computation as it names that of data.
__WRAPPER cublasComputeType_t __stagesim_compute_type(cudaDataType _type) {
    return _type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
           : _type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
           : _type == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                                 : CUBLAS_COMPUTE_32F;
}

#define __SHAPE cublasHandle_t _handle, cublasOperation_t _op_a, cublasOperation_t _op_b, int _m, int _n, int _k

__WRAPPER cublasStatus_t cublasGemmEx(__SHAPE, const void* _alpha, const void* _a, cudaDataType _a_type, int _lda,
                                      const void* _b, cudaDataType _b_type, int _ldb, const void* _beta, void* _c,
                                      cudaDataType _c_type, int _ldc, cudaDataType _type,
                                      cublasGemmAlgo_t _method) {
    return cublasGemmEx(_handle, _op_a, _op_b, _m, _n, _k, _alpha, _a, _a_type, _lda, _b, _b_type, _ldb, _beta, _c,
                        _c_type, _ldc, __stagesim_compute_type(_type), _method);
}
__WRAPPER cublasStatus_t cublasGemmBatchedEx(__SHAPE, const void* _alpha, const void* const* _a,
                                             cudaDataType _a_type, int _lda, const void* const* _b,
                                             cudaDataType _b_type, int _ldb, const void* _beta, void* const* _c,
                                             cudaDataType _c_type, int _ldc, int _count, cudaDataType _type,
                                             cublasGemmAlgo_t _method) {
    return cublasGemmBatchedEx(_handle, _op_a, _op_b, _m, _n, _k, _alpha, _a, _a_type, _lda, _b, _b_type, _ldb,
                               _beta, _c, _c_type, _ldc, _count, __stagesim_compute_type(_type), _method);
}
__WRAPPER cublasStatus_t cublasGemmStridedBatchedEx(__SHAPE, const void* _alpha, const void* _a,
                                                    cudaDataType _a_type, int _lda, long long _a_stride,
                                                    const void* _b, cudaDataType _b_type, int _ldb,
                                                    long long _b_stride, const void* _beta, void* _c,
                                                    cudaDataType _c_type, int _ldc, long long _c_stride,
                                                    int _count, cudaDataType _type, cublasGemmAlgo_t _method) {
    return cublasGemmStridedBatchedEx(_handle, _op_a, _op_b, _m, _n, _k, _alpha, _a, _a_type, _lda, _a_stride, _b,
                                      _b_type, _ldb, _b_stride, _beta, _c, _c_type, _ldc, _c_stride, _count,
                                      __stagesim_compute_type(_type), _method);
}
#undef __SHAPE
#endif
