// The variables of device code, as host code names them.
#include "tools/runtime/cuda/core/modules.hpp"
#include "tools/runtime/cuda/core/transfers.hpp"

using namespace stagesim::tools::cudart;

namespace {

void require_direction(cudaMemcpyKind kind, cudaMemcpyKind usual) {
    if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
        fail(cudaErrorInvalidMemcpyDirection, "the kind of copy puts the variable on the host");
    }
}

stagesim::tools::protocol::Box part_of_variable(const void* symbol, size_t offset, size_t bytes) {
    const Allocation& variable = variable_of(symbol);
    if (offset > variable.bytes) {
        fail(cudaErrorInvalidValue, "the offset is {}, and the variable has {} bytes", offset,
             variable.bytes);
    }
    return {variable.address + offset, bytes};
}

Transfer to_symbol(const void* symbol, const void* source, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    require_direction(kind, cudaMemcpyHostToDevice);
    return {part_of_variable(symbol, offset, bytes), bytes_at(source, bytes), kind};
}

Transfer from_symbol(void* target, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    require_direction(kind, cudaMemcpyDeviceToHost);
    return {bytes_at(target, bytes), part_of_variable(symbol, offset, bytes), kind};
}

} // namespace

cudaError_t cudaGetSymbolAddress(void** result, const void* symbol) {
    return api(__func__, [&] {
        const Allocation& variable = variable_of(symbol);
        pointee(result) = pointer_to(variable.is_managed() ? variable.host_address : variable.address);
    });
}

cudaError_t cudaGetSymbolSize(size_t* result, const void* symbol) {
    return api(__func__, [&] { pointee(result) = variable_of(symbol).bytes; });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    return api(__func__, [&] { copy(to_symbol(symbol, source, bytes, offset, kind), Form::synchronous); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return api(__func__,
               [&] { copy(to_symbol(symbol, source, bytes, offset, kind), Form::asynchronous, stream); });
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return api(__func__, [&] { copy(from_symbol(target, symbol, bytes, offset, kind), Form::synchronous); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return api(__func__,
               [&] { copy(from_symbol(target, symbol, bytes, offset, kind), Form::asynchronous, stream); });
}
