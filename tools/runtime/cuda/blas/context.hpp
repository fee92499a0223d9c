#pragma once

#include "tools/runtime/cuda/core/handles.hpp"

#include <stagesim/host/blas.h>

#include <functional>

namespace stagesim::tools::cudart {

struct BlasContext {
    using Handle = cublasHandle_t;
    static constexpr const char* noun = "cuBLAS handle";

    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

/// Runs the body of a function of cuBLAS, and turns a Failure into one of that library's statuses.
cublasStatus_t blas(const char* function, const std::function<void()>& body);
cublasStatus_t blas(const char* function, cublasHandle_t handle,
                    const std::function<void(BlasContext&)>& body);

} // namespace stagesim::tools::cudart
