#include "tools/runtime/cuda/blas/operands.hpp"

#include "tools/runtime/cuda/core/streams.hpp"
#include "tools/runtime/cuda/core/transfers.hpp"

#include <algorithm>

namespace stagesim::tools::cudart {
namespace {

/// Calls the visitor with a value of the type's C++ counterpart.
template <class Visitor>
void visit_element(cudaDataType type, Visitor visit) {
    switch (type) {
    case CUDA_R_16F:
        return visit(Eigen::half{});
    case CUDA_R_16BF:
        return visit(Eigen::bfloat16{});
    case CUDA_R_32F:
        return visit(float{});
    case CUDA_R_64F:
        return visit(double{});
    case CUDA_R_8I:
        return visit(std::int8_t{});
    case CUDA_R_32I:
        return visit(std::int32_t{});
    default:
        refuse("cuBLAS on complex, unsigned or 8-bit floating-point numbers");
    }
}

void decode(cudaDataType type, const void* bytes, double* values, std::size_t count) {
    visit_element(type, [&]<class Element>(Element) {
        const auto* const elements = static_cast<const Element*>(bytes);
        std::transform(elements, elements + count, values,
                       [](Element element) { return static_cast<double>(element); });
    });
}

void encode(cudaDataType type, const double* values, void* bytes, std::size_t count) {
    visit_element(type, [&]<class Element>(Element) {
        std::transform(values, values + count, static_cast<Element*>(bytes),
                       [](double value) { return static_cast<Element>(value); });
    });
}

} // namespace

std::size_t bytes_of(cudaDataType type) {
    std::size_t bytes = 0;
    visit_element(type, [&](auto element) { bytes = sizeof element; });
    return bytes;
}

protocol::Box columns_at(const void* start, std::size_t element_bytes, int rows, int columns, int leading) {
    require(rows >= 0 && columns >= 0, "a size is negative");
    if (leading < std::max(rows, 1)) {
        fail(cudaErrorInvalidValue, "a leading dimension or an increment is {}, but must be at least {}",
             leading, std::max(rows, 1));
    }
    return leading == rows ? bytes_at(start, element_bytes * rows * columns)
                           : rows_at(start, element_bytes * leading, element_bytes * rows, columns);
}

Operand Operand::matrix(const void* start, cudaDataType type, int rows, int columns, int leading,
                        cublasOperation_t operation) {
    require(static_cast<unsigned>(operation) <= CUBLAS_OP_C, "an operation is no cublasOperation_t");
    Operand operand;
    operand.type_ = type;
    operand.is_transposed_ = operation != CUBLAS_OP_N;
    operand.stored_rows_ = operand.is_transposed_ ? columns : rows;
    operand.stored_columns_ = operand.is_transposed_ ? rows : columns;
    operand.box_ = columns_at(start, bytes_of(type), operand.stored_rows_, operand.stored_columns_, leading);
    return operand;
}

Operand Operand::vector(const void* start, cudaDataType type, int count, int increment) {
    if (increment == 0) {
        refuse("a cuBLAS vector with an increment of 0");
    }
    Operand operand = matrix(start, type, std::max(count, 0), 1, std::abs(increment), CUBLAS_OP_T);
    operand.is_reversed_ = increment < 0;
    return operand;
}

Operand Operand::moved_to(Address start) const {
    Operand moved = *this;
    moved.box_.address = start;
    return moved;
}

Matrix Operand::load(const Command& command) const {
    Matrix values(stored_rows_, stored_columns_);
    if (values.size() != 0) {
        std::vector<std::byte> bytes(packed_bytes(box_));
        read_rows(command, box_, bytes.data());
        decode(type_, bytes.data(), values.data(), values.size());
    }
    if (is_reversed_) {
        std::reverse(values.data(), values.data() + values.size());
    }
    return is_transposed_ ? Matrix(values.transpose()) : values;
}

Done Operand::store(const Command& command, const Matrix& values) const {
    if (values.size() == 0) {
        return place_mark(command);
    }
    // No function transposes a matrix that it writes, and a vector's order is the same either way.
    std::vector<double> ordered(values.data(), values.data() + values.size());
    if (is_reversed_) {
        std::reverse(ordered.begin(), ordered.end());
    }
    std::vector<std::byte> bytes(packed_bytes(box_));
    encode(type_, ordered.data(), bytes.data(), ordered.size());
    return write_rows(command, box_, bytes.data());
}

Done Operand::accumulate(const Command& command, const Matrix& values, double beta) const {
    return store(command, beta == 0 ? values : Matrix(values + beta * load(command)));
}

Factor::Factor(const BlasContext& context, const void* pointer, cudaDataType type) {
    require(pointer != nullptr, "the pointer to alpha or beta is null");
    if (context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
        on_device_ = Operand::vector(pointer, type, 1, 1);
    } else {
        decode(type, pointer, &value_, 1);
    }
}

double Factor::value(const Command& command) const {
    return on_device_ ? on_device_->load(command)(0) : value_;
}

void submit_work(const BlasContext& context, std::function<Done(const Command&)> work) {
    submit(stream_of(context.stream), {cudaGraphNodeTypeKernel, std::move(work)});
}

void submit_reduction(const BlasContext& context, void* result, cudaDataType type,
                      const std::function<double(const Command&)>& reduce) {
    require(result != nullptr, "the pointer for the result is null");
    if (context.pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
        submit_work(context, [=](const Command& command) {
            return Operand::vector(result, type, 1, 1)
                .store(command, Matrix::Constant(1, 1, reduce(command)));
        });
        return;
    }
    submit_work(context, [=](const Command& command) {
        const double value = reduce(command);
        encode(type, &value, result, 1);
        return place_mark(command);
    });
    wait_for(stream_of(context.stream));
}

} // namespace stagesim::tools::cudart
