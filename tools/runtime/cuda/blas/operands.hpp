#pragma once

#include "tools/runtime/cuda/blas/context.hpp"
#include "tools/runtime/cuda/core/operation.hpp"

#include <Eigen/Core>

#include <optional>

// The matrices, vectors and scalars of cuBLAS's functions. The host computes in double precision, whatever
// their type, and rounds each result once.
namespace stagesim::tools::cudart {

using Matrix = Eigen::MatrixXd;

template <class Element>
inline constexpr cudaDataType type_of = std::is_same_v<Element, float>    ? CUDA_R_32F
                                        : std::is_same_v<Element, double> ? CUDA_R_64F
                                        : std::is_same_v<Element, int>    ? CUDA_R_32I
                                                                          : CUDA_R_16F;

std::size_t bytes_of(cudaDataType type);

/// The columns of a column-major matrix. Fails if a size is negative, or if they overlap.
protocol::Box columns_at(const void* start, std::size_t element_bytes, int rows, int columns, int leading);

/// A matrix or a vector in the device's memory.
class Operand {
public:
    /// The sizes are those after the operation.
    static Operand matrix(const void* start, cudaDataType type, int rows, int columns, int leading,
                          cublasOperation_t operation = CUBLAS_OP_N);
    /// It is loaded as a column.
    static Operand vector(const void* start, cudaDataType type, int count, int increment);

    Operand moved_to(Address start) const;

    Matrix load(const Command& command) const;
    Done store(const Command& command, const Matrix& values) const;
    /// Stores `values + beta * itself`. With a beta of 0 it is not read, and may be unwritten.
    Done accumulate(const Command& command, const Matrix& values, double beta) const;

private:
    protocol::Box box_;
    cudaDataType type_ = CUDA_R_32F;
    int stored_rows_ = 0;
    int stored_columns_ = 0;
    bool is_transposed_ = false;
    bool is_reversed_ = false;
};

/// An alpha or a beta. On the host it is read during the call, and on the device when the work runs.
class Factor {
public:
    Factor(const BlasContext& context, const void* pointer, cudaDataType type);

    double value(const Command& command) const;

private:
    double value_ = 0;
    std::optional<Operand> on_device_;
};

/// Puts work into the handle's stream, where it stands for the library's kernel.
void submit_work(const BlasContext& context, std::function<Done(const Command&)> work);
/// The same, for work that gives one number. If that is for the host, the host waits.
void submit_reduction(const BlasContext& context, void* result, cudaDataType type,
                      const std::function<double(const Command&)>& reduce);

} // namespace stagesim::tools::cudart
