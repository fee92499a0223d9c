// cuBLAS's handles and statuses.
#include "tools/runtime/cuda/blas/context.hpp"

#include "tools/runtime/cuda/core/streams.hpp"

namespace stagesim::tools::cudart {
namespace {

cublasStatus_t blas_status_of(cudaError_t status) {
    switch (status) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidPitchValue:
        return CUBLAS_STATUS_INVALID_VALUE;
    case cudaErrorInvalidResourceHandle:
        return CUBLAS_STATUS_NOT_INITIALIZED;
    case cudaErrorNotSupported:
        return CUBLAS_STATUS_NOT_SUPPORTED;
    default:
        return CUBLAS_STATUS_EXECUTION_FAILED;
    }
}

} // namespace

cublasStatus_t blas(const char* function, const std::function<void()>& body) {
    Call call(function);
    try {
        require_healthy_device();
        body();
        return CUBLAS_STATUS_SUCCESS;
    } catch (const Failure& failure) {
        const cublasStatus_t status = blas_status_of(failure.status);
        call.report(failure, cublasGetStatusName(status));
        return status;
    } catch (const std::exception& error) {
        call.report({cudaErrorMemoryAllocation, error.what()},
                    cublasGetStatusName(CUBLAS_STATUS_ALLOC_FAILED));
        return CUBLAS_STATUS_ALLOC_FAILED;
    }
}

cublasStatus_t blas(const char* function, cublasHandle_t handle,
                    const std::function<void(BlasContext&)>& body) {
    return blas(function, [&] { body(all<BlasContext>().at(handle)); });
}

} // namespace stagesim::tools::cudart

using namespace stagesim::tools::cudart;

const char* cublasGetStatusName(cublasStatus_t status) {
#define STAGESIM_NAME(name, code, message)                                                                   \
    case name:                                                                                               \
        return #name;
    switch (status) { __CUBLAS_STATUSES(STAGESIM_NAME) }
#undef STAGESIM_NAME
    return "<unknown>";
}

const char* cublasGetStatusString(cublasStatus_t status) {
#define STAGESIM_TEXT(name, code, message)                                                                   \
    case name:                                                                                               \
        return message;
    switch (status) { __CUBLAS_STATUSES(STAGESIM_TEXT) }
#undef STAGESIM_TEXT
    return "<unknown>";
}

cublasStatus_t cublasCreate(cublasHandle_t* result) {
    return blas(__func__, [&] { pointee(result) = all<BlasContext>().add({}); });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return blas(__func__, [&] {
        all<BlasContext>().remove(handle);
        // The real library frees its workspace, and so waits.
        wait_for_device();
    });
}

cublasStatus_t cublasGetVersion(cublasHandle_t, int* version) {
    return blas(__func__, [&] { pointee(version) = CUBLAS_VERSION; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return blas(__func__, handle, [&](BlasContext& context) { pointee(stream) = context.stream; });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return blas(__func__, handle, [&](BlasContext& context) { context.stream = stream; });
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
    return blas(__func__, handle, [&](BlasContext& context) { pointee(mode) = context.pointer_mode; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return blas(__func__, handle, [&](BlasContext& context) { context.pointer_mode = mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
    return blas(__func__, handle, [&](BlasContext& context) { pointee(mode) = context.math_mode; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    return blas(__func__, handle, [&](BlasContext& context) { context.math_mode = mode; });
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t) {
    return blas(__func__, handle, [](BlasContext&) {});
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void*, size_t) {
    return blas(__func__, handle, [](BlasContext&) {});
}
