// cuBLAS's functions of matrices.
#include "tools/runtime/cuda/blas/operands.hpp"
#include "tools/runtime/cuda/core/transfers.hpp"

using namespace stagesim::tools::cudart;

namespace {

/// The matrices that one parameter of a GEMM stands for.
struct Batch {
    /// The first matrix, or else a table of pointers to all of them, in the device's memory.
    const void* start = nullptr;
    cudaDataType type = CUDA_R_32F;
    int leading = 0;
    /// In elements. A table has none.
    std::optional<long long> stride = 0;

    Address address_of_matrix(const Command& command, int index) const {
        if (stride) {
            return address_of(start) + index * *stride * bytes_of(type);
        }
        Address address = 0;
        read_rows(command, {address_of(start) + index * sizeof address, sizeof address}, &address);
        return address;
    }
};

template <class Element>
Batch in_table(Element* const* table, cudaDataType type, int leading) {
    return {static_cast<const void*>(table), type, leading, std::nullopt};
}

/// C = alpha * op(A) * op(B) + beta * C, where op(A) has m rows and k columns, and C has n columns.
struct Gemm {
    cublasOperation_t a_operation, b_operation;
    int m, n, k;
    const void *alpha, *beta;
    Batch a, b, c;
    cudaDataType factor_type = CUDA_R_32F;
    int count = 1;
};

cublasStatus_t gemm(const char* function, cublasHandle_t handle, const Gemm& call) {
    return blas(function, handle, [&](BlasContext& context) {
        require(call.count >= 0, "the number of matrices is negative");
        const auto a =
            Operand::matrix(nullptr, call.a.type, call.m, call.k, call.a.leading, call.a_operation);
        const auto b =
            Operand::matrix(nullptr, call.b.type, call.k, call.n, call.b.leading, call.b_operation);
        const auto c = Operand::matrix(nullptr, call.c.type, call.m, call.n, call.c.leading);
        const Factor alpha(context, call.alpha, call.factor_type);
        const Factor beta(context, call.beta, call.factor_type);
        submit_work(context, [=](const Command& command) {
            for (int index = 0; index < call.count; ++index) {
                const auto at = [&](const Operand& operand, const Batch& batch) {
                    return operand.moved_to(batch.address_of_matrix(command, index));
                };
                const Matrix product = at(a, call.a).load(command) * at(b, call.b).load(command);
                at(c, call.c).accumulate(command, alpha.value(command) * product, beta.value(command));
            }
            return place_mark(command);
        });
    });
}

/// The type of alpha and beta.
cudaDataType factor_type_of(cublasComputeType_t computation) {
    switch (computation) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
        return CUDA_R_16F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
        return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
        return CUDA_R_32I;
    default:
        return CUDA_R_32F;
    }
}

template <class Real>
cublasStatus_t gemv(const char* function, cublasHandle_t handle, cublasOperation_t operation, int m, int n,
                    const Real* alpha, const Real* a, int lda, const Real* x, int incx, const Real* beta,
                    Real* y, int incy) {
    return blas(function, handle, [&](BlasContext& context) {
        require(incx != 0 && incy != 0, "an increment is 0");
        // Here m and n are the sizes before the operation.
        const int rows = operation == CUBLAS_OP_N ? m : n;
        const int columns = operation == CUBLAS_OP_N ? n : m;
        const auto matrix = Operand::matrix(a, type_of<Real>, rows, columns, lda, operation);
        const auto input = Operand::vector(x, type_of<Real>, columns, incx);
        const auto output = Operand::vector(y, type_of<Real>, rows, incy);
        const Factor product_factor(context, alpha, type_of<Real>);
        const Factor output_factor(context, beta, type_of<Real>);
        submit_work(context, [=](const Command& command) {
            const Matrix product = matrix.load(command) * input.load(command);
            return output.accumulate(command, product_factor.value(command) * product,
                                     output_factor.value(command));
        });
    });
}

template <class Real>
cublasStatus_t geam(const char* function, cublasHandle_t handle, cublasOperation_t a_operation,
                    cublasOperation_t b_operation, int m, int n, const Real* alpha, const Real* a, int lda,
                    const Real* beta, const Real* b, int ldb, Real* c, int ldc) {
    return blas(function, handle, [&](BlasContext& context) {
        const std::array terms{std::pair(Factor(context, alpha, type_of<Real>),
                                         Operand::matrix(a, type_of<Real>, m, n, lda, a_operation)),
                               std::pair(Factor(context, beta, type_of<Real>),
                                         Operand::matrix(b, type_of<Real>, m, n, ldb, b_operation))};
        const auto output = Operand::matrix(c, type_of<Real>, m, n, ldc);
        submit_work(context, [=](const Command& command) {
            Matrix sum = Matrix::Zero(m, n);
            for (const auto& [factor, operand] : terms) {
                // A matrix with a factor of 0 may be null.
                if (const double value = factor.value(command); value != 0) {
                    sum += value * operand.load(command);
                }
            }
            return output.store(command, sum);
        });
    });
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
/// The parameters with which each GEMM starts, and the members of a Gemm that they give.
#define STAGESIM_SHAPE                                                                                       \
    cublasHandle_t handle, cublasOperation_t a_operation, cublasOperation_t b_operation, int m, int n, int k
#define STAGESIM_HEAD a_operation, b_operation, m, n, k, alpha, beta

#define STAGESIM_GEMMS(letter, Real)                                                                         \
    cublasStatus_t cublas##letter##gemm(STAGESIM_SHAPE, const Real* alpha, const Real* a, int lda,           \
                                        const Real* b, int ldb, const Real* beta, Real* c, int ldc) {        \
        constexpr cudaDataType type = type_of<Real>;                                                         \
        return gemm(__func__, handle,                                                                        \
                    {STAGESIM_HEAD, {a, type, lda}, {b, type, ldb}, {c, type, ldc}, type});                  \
    }                                                                                                        \
    cublasStatus_t cublas##letter##gemmBatched(STAGESIM_SHAPE, const Real* alpha, const Real* const* a,      \
                                               int lda, const Real* const* b, int ldb, const Real* beta,     \
                                               Real* const* c, int ldc, int count) {                         \
        constexpr cudaDataType type = type_of<Real>;                                                         \
        return gemm(__func__, handle,                                                                        \
                    {STAGESIM_HEAD, in_table(a, type, lda), in_table(b, type, ldb), in_table(c, type, ldc),  \
                     type, count});                                                                          \
    }                                                                                                        \
    cublasStatus_t cublas##letter##gemmStridedBatched(                                                       \
        STAGESIM_SHAPE, const Real* alpha, const Real* a, int lda, long long a_stride, const Real* b,        \
        int ldb, long long b_stride, const Real* beta, Real* c, int ldc, long long c_stride, int count) {    \
        constexpr cudaDataType type = type_of<Real>;                                                         \
        return gemm(__func__, handle,                                                                        \
                    {STAGESIM_HEAD,                                                                          \
                     {a, type, lda, a_stride},                                                               \
                     {b, type, ldb, b_stride},                                                               \
                     {c, type, ldc, c_stride},                                                               \
                     type,                                                                                   \
                     count});                                                                                \
    }

#define STAGESIM_GEMV_AND_GEAM(letter, Real)                                                                 \
    cublasStatus_t cublas##letter##gemv(cublasHandle_t handle, cublasOperation_t operation, int m, int n,    \
                                        const Real* alpha, const Real* a, int lda, const Real* x, int incx,  \
                                        const Real* beta, Real* y, int incy) {                               \
        return gemv(__func__, handle, operation, m, n, alpha, a, lda, x, incx, beta, y, incy);               \
    }                                                                                                        \
    cublasStatus_t cublas##letter##geam(cublasHandle_t handle, cublasOperation_t a_operation,                \
                                        cublasOperation_t b_operation, int m, int n, const Real* alpha,      \
                                        const Real* a, int lda, const Real* beta, const Real* b, int ldb,    \
                                        Real* c, int ldc) {                                                  \
        return geam(__func__, handle, a_operation, b_operation, m, n, alpha, a, lda, beta, b, ldb, c, ldc);  \
    }
// NOLINTEND(bugprone-macro-parentheses)

STAGESIM_GEMMS(S, float)
STAGESIM_GEMMS(D, double)
STAGESIM_GEMMS(H, __half)
STAGESIM_GEMV_AND_GEAM(S, float)
STAGESIM_GEMV_AND_GEAM(D, double)

cublasStatus_t cublasSgemmEx(STAGESIM_SHAPE, const float* alpha, const void* a, cudaDataType a_type, int lda,
                             const void* b, cudaDataType b_type, int ldb, const float* beta, void* c,
                             cudaDataType c_type, int ldc) {
    return gemm(__func__, handle, {STAGESIM_HEAD, {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}});
}

cublasStatus_t cublasGemmEx(STAGESIM_SHAPE, const void* alpha, const void* a, cudaDataType a_type, int lda,
                            const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                            cudaDataType c_type, int ldc, cublasComputeType_t computation, cublasGemmAlgo_t) {
    return gemm(
        __func__, handle,
        {STAGESIM_HEAD, {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}, factor_type_of(computation)});
}

cublasStatus_t cublasGemmBatchedEx(STAGESIM_SHAPE, const void* alpha, const void* const* a,
                                   cudaDataType a_type, int lda, const void* const* b, cudaDataType b_type,
                                   int ldb, const void* beta, void* const* c, cudaDataType c_type, int ldc,
                                   int count, cublasComputeType_t computation, cublasGemmAlgo_t) {
    return gemm(__func__, handle,
                {STAGESIM_HEAD, in_table(a, a_type, lda), in_table(b, b_type, ldb), in_table(c, c_type, ldc),
                 factor_type_of(computation), count});
}

cublasStatus_t cublasGemmStridedBatchedEx(STAGESIM_SHAPE, const void* alpha, const void* a,
                                          cudaDataType a_type, int lda, long long a_stride, const void* b,
                                          cudaDataType b_type, int ldb, long long b_stride, const void* beta,
                                          void* c, cudaDataType c_type, int ldc, long long c_stride,
                                          int count, cublasComputeType_t computation, cublasGemmAlgo_t) {
    return gemm(__func__, handle,
                {STAGESIM_HEAD,
                 {a, a_type, lda, a_stride},
                 {b, b_type, ldb, b_stride},
                 {c, c_type, ldc, c_stride},
                 factor_type_of(computation),
                 count});
}

#undef STAGESIM_GEMV_AND_GEAM
#undef STAGESIM_GEMMS
#undef STAGESIM_HEAD
#undef STAGESIM_SHAPE
