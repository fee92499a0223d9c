// cuBLAS's functions of vectors.
#include "tools/runtime/cuda/blas/operands.hpp"

#include <algorithm>

using namespace stagesim::tools::cudart;

namespace {

/// A vector as the program passes it.
struct Strided {
    template <class Real>
    Strided(const Real* start, int increment) : start(start), type(type_of<Real>), increment(increment) {}

    Operand operand(int count) const { return Operand::vector(start, type, count, increment); }

    const void* start;
    cudaDataType type;
    int increment;
};

cublasStatus_t axpy(const char* function, cublasHandle_t handle, int n, const void* alpha, Strided x,
                    Strided y) {
    return blas(function, handle, [&](BlasContext& context) {
        submit_work(context, [=, factor = Factor(context, alpha, x.type)](const Command& command) {
            return y.operand(n).accumulate(command, factor.value(command) * x.operand(n).load(command), 1);
        });
    });
}

cublasStatus_t scale(const char* function, cublasHandle_t handle, int n, const void* alpha, Strided x) {
    return blas(function, handle, [&](BlasContext& context) {
        submit_work(context, [=, factor = Factor(context, alpha, x.type)](const Command& command) {
            return x.operand(n).store(command, factor.value(command) * x.operand(n).load(command));
        });
    });
}

cublasStatus_t copy_vector(const char* function, cublasHandle_t handle, int n, Strided x, Strided y) {
    return blas(function, handle, [&](BlasContext& context) {
        submit_work(context, [=](const Command& command) {
            return y.operand(n).store(command, x.operand(n).load(command));
        });
    });
}

cublasStatus_t dot(const char* function, cublasHandle_t handle, int n, Strided x, Strided y, void* result) {
    return blas(function, handle, [&](BlasContext& context) {
        submit_reduction(context, result, x.type, [=](const Command& command) {
            return x.operand(n).load(command).cwiseProduct(y.operand(n).load(command)).sum();
        });
    });
}

template <class Result>
cublasStatus_t measure(const char* function, cublasHandle_t handle, int n, Strided x, Result* result,
                       double (*of_magnitudes)(const Eigen::VectorXd&)) {
    return blas(function, handle, [&](BlasContext& context) {
        submit_reduction(context, result, type_of<Result>, [=](const Command& command) {
            return n <= 0 ? 0 : of_magnitudes(x.operand(n).load(command).cwiseAbs());
        });
    });
}

double length(const Eigen::VectorXd& magnitudes) {
    return magnitudes.norm();
}

double total(const Eigen::VectorXd& magnitudes) {
    return magnitudes.sum();
}

// Positions count from 1, as in Fortran.
double position_of_largest(const Eigen::VectorXd& magnitudes) {
    return std::max_element(magnitudes.begin(), magnitudes.end()) - magnitudes.begin() + 1;
}

double position_of_smallest(const Eigen::VectorXd& magnitudes) {
    return std::min_element(magnitudes.begin(), magnitudes.end()) - magnitudes.begin() + 1;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STAGESIM_VECTOR_FUNCTIONS(letter, lower_case, Real)                                                  \
    cublasStatus_t cublas##letter##axpy(cublasHandle_t handle, int n, const Real* alpha, const Real* x,      \
                                        int incx, Real* y, int incy) {                                       \
        return axpy(__func__, handle, n, alpha, {x, incx}, {y, incy});                                       \
    }                                                                                                        \
    cublasStatus_t cublas##letter##scal(cublasHandle_t handle, int n, const Real* alpha, Real* x,            \
                                        int incx) {                                                          \
        return scale(__func__, handle, n, alpha, {x, incx});                                                 \
    }                                                                                                        \
    cublasStatus_t cublas##letter##copy(cublasHandle_t handle, int n, const Real* x, int incx, Real* y,      \
                                        int incy) {                                                          \
        return copy_vector(__func__, handle, n, {x, incx}, {y, incy});                                       \
    }                                                                                                        \
    cublasStatus_t cublas##letter##dot(cublasHandle_t handle, int n, const Real* x, int incx, const Real* y, \
                                       int incy, Real* result) {                                             \
        return dot(__func__, handle, n, {x, incx}, {y, incy}, result);                                       \
    }                                                                                                        \
    cublasStatus_t cublas##letter##nrm2(cublasHandle_t handle, int n, const Real* x, int incx,               \
                                        Real* result) {                                                      \
        return measure(__func__, handle, n, {x, incx}, result, length);                                      \
    }                                                                                                        \
    cublasStatus_t cublas##letter##asum(cublasHandle_t handle, int n, const Real* x, int incx,               \
                                        Real* result) {                                                      \
        return measure(__func__, handle, n, {x, incx}, result, total);                                       \
    }                                                                                                        \
    cublasStatus_t cublasI##lower_case##amax(cublasHandle_t handle, int n, const Real* x, int incx,          \
                                             int* result) {                                                  \
        return measure(__func__, handle, n, {x, incx}, result, position_of_largest);                         \
    }                                                                                                        \
    cublasStatus_t cublasI##lower_case##amin(cublasHandle_t handle, int n, const Real* x, int incx,          \
                                             int* result) {                                                  \
        return measure(__func__, handle, n, {x, incx}, result, position_of_smallest);                        \
    }

STAGESIM_VECTOR_FUNCTIONS(S, s, float)
STAGESIM_VECTOR_FUNCTIONS(D, d, double)
// NOLINTEND(bugprone-macro-parentheses)

#undef STAGESIM_VECTOR_FUNCTIONS
