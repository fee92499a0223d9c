#pragma once

#include "tools/runtime/cuda/core/operation.hpp"

// Copying and setting rows of memory, wherever it lies.
namespace stagesim::tools::cudart {

/// The boxes have one shape, and hold the program's pointers as their addresses.
struct Transfer {
    protocol::Box target;
    protocol::Box source;
    cudaMemcpyKind kind = cudaMemcpyDefault;
};

/// Whether the program called the plain function, or its twin that takes a stream.
enum class Form : std::uint8_t { synchronous, asynchronous };

protocol::Box bytes_at(const void* start, std::uint64_t bytes);
/// Fails if the rows overlap.
protocol::Box rows_at(const void* start, std::uint64_t pitch, std::uint64_t row_bytes, std::uint64_t rows);

// These fail if the memory is not what the operation needs, and so does running it later.
Operation copy_operation(const Transfer& transfer);
Operation fill_operation(const protocol::Box& target, const std::string& pattern);

// These submit the operation, and block the host where CUDA does.
void copy(const Transfer& transfer, Form form, cudaStream_t stream = nullptr);
void set_bytes(const protocol::Box& target, int value, Form form, cudaStream_t stream = nullptr);

// For work that the host does in the device's place. The bytes are the rows, packed.
Done read_rows(const Command& command, const protocol::Box& source, void* bytes);
Done write_rows(const Command& command, const protocol::Box& target, const void* bytes);

} // namespace stagesim::tools::cudart
