// cuBLAS's copies between the host and the device.
#include "tools/runtime/cuda/core/transfers.hpp"

#include "tools/runtime/cuda/blas/context.hpp"
#include "tools/runtime/cuda/blas/operands.hpp"

using namespace stagesim::tools::cudart;

namespace {

/// A vector is a matrix of one row, whose leading dimension is its increment.
Transfer matrix_transfer(int rows, int columns, int element_bytes, const void* source, int source_leading,
                         void* target, int target_leading, cudaMemcpyKind kind) {
    require(element_bytes > 0, "an element has no bytes");
    return {columns_at(target, element_bytes, rows, columns, target_leading),
            columns_at(source, element_bytes, rows, columns, source_leading), kind};
}

} // namespace

cublasStatus_t cublasSetVector(int count, int element_bytes, const void* x, int incx, void* y, int incy) {
    return blas(__func__, [&] {
        copy(matrix_transfer(1, count, element_bytes, x, incx, y, incy, cudaMemcpyHostToDevice),
             Form::synchronous);
    });
}

cublasStatus_t cublasSetVectorAsync(int count, int element_bytes, const void* x, int incx, void* y, int incy,
                                    cudaStream_t stream) {
    return blas(__func__, [&] {
        copy(matrix_transfer(1, count, element_bytes, x, incx, y, incy, cudaMemcpyHostToDevice),
             Form::asynchronous, stream);
    });
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                               int ldb) {
    return blas(__func__, [&] {
        copy(matrix_transfer(rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyHostToDevice),
             Form::synchronous);
    });
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                                    int ldb, cudaStream_t stream) {
    return blas(__func__, [&] {
        copy(matrix_transfer(rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyHostToDevice),
             Form::asynchronous, stream);
    });
}

cublasStatus_t cublasGetVector(int count, int element_bytes, const void* x, int incx, void* y, int incy) {
    return blas(__func__, [&] {
        copy(matrix_transfer(1, count, element_bytes, x, incx, y, incy, cudaMemcpyDeviceToHost),
             Form::synchronous);
    });
}

cublasStatus_t cublasGetVectorAsync(int count, int element_bytes, const void* x, int incx, void* y, int incy,
                                    cudaStream_t stream) {
    return blas(__func__, [&] {
        copy(matrix_transfer(1, count, element_bytes, x, incx, y, incy, cudaMemcpyDeviceToHost),
             Form::asynchronous, stream);
    });
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                               int ldb) {
    return blas(__func__, [&] {
        copy(matrix_transfer(rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyDeviceToHost),
             Form::synchronous);
    });
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int element_bytes, const void* a, int lda, void* b,
                                    int ldb, cudaStream_t stream) {
    return blas(__func__, [&] {
        copy(matrix_transfer(rows, columns, element_bytes, a, lda, b, ldb, cudaMemcpyDeviceToHost),
             Form::asynchronous, stream);
    });
}
