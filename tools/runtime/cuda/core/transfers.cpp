#include "tools/runtime/cuda/core/transfers.hpp"

#include "tools/runtime/cuda/core/allocations.hpp"
#include "tools/runtime/cuda/core/streams.hpp"

#include <cstring>

namespace stagesim::tools::cudart {
namespace {

/// One end of a transfer.
struct End {
    /// Null for pageable memory.
    const Allocation* allocation = nullptr;
    protocol::Box rows;

    bool is_pageable() const { return allocation == nullptr; }
    bool is_on_host() const { return is_pageable() || allocation->is_host_memory(); }
    bool is_device_only() const { return !is_pageable() && allocation->is_device_only(); }
    client::HostRows host_rows() const {
        return {pointer_to(rows.address), rows.row_pitch, rows.slice_pitch};
    }
};

struct Route {
    End target;
    End source;
};

bool is_empty(const protocol::Box& rows) {
    return rows.row_bytes == 0 || rows.rows == 0 || rows.slices == 0;
}

End end_at(protocol::Box rows, bool must_be_on_device) {
    auto& allocations = the<Allocations>();
    const Location location =
        must_be_on_device ? allocations.locate_on_device(rows) : allocations.locate(rows);
    rows.address = location.address;
    return {location.allocation, rows};
}

/// Addresses are unified, so a pointer that is said to be the host's may lead anywhere.
Route route_of(const Transfer& transfer) {
    const cudaMemcpyKind kind = transfer.kind;
    if (static_cast<unsigned>(kind) > cudaMemcpyDefault) {
        fail(cudaErrorInvalidMemcpyDirection, "{} is no cudaMemcpyKind", static_cast<int>(kind));
    }
    const End target =
        end_at(transfer.target, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
    try {
        return {target,
                end_at(transfer.source, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice)};
    } catch (Failure& failure) {
        if (!target.is_pageable()) {
            failure.unwritten = {target.rows.address};
        }
        throw;
    }
}

void copy_on_host(const protocol::Box& target, const protocol::Box& source) {
    for (std::uint64_t slice = 0; slice < target.slices; ++slice) {
        for (std::uint64_t row = 0; row < target.rows; ++row) {
            const auto row_of = [&](const protocol::Box& box) {
                return pointer_to(box.address + slice * box.slice_pitch + row * box.row_pitch);
            };
            std::memmove(row_of(target), row_of(source), target.row_bytes);
        }
    }
}

Done move_bytes(const Command& command, const End& target, const End& source) {
    if (target.is_pageable() && source.is_pageable()) {
        copy_on_host(target.rows, source.rows);
        return place_mark(command);
    }
    if (source.is_pageable()) {
        return simulator().write({command, target.rows}, source.host_rows());
    }
    if (target.is_pageable()) {
        return simulator().read({command, source.rows}, target.host_rows());
    }
    return simulator().ask(protocol::Copy{command, source.rows, target.rows});
}

Done run_transfer(const Command& command, const Transfer& transfer) {
    const auto [target, source] = route_of(transfer);
    if (!source.is_pageable()) {
        update_mirror(*source.allocation, source.rows);
    }
    const Done done = move_bytes(command, target, source);
    if (!target.is_pageable()) {
        update_from_mirror(*target.allocation, target.rows);
    }
    return done;
}

/// The rules of the runtime's manual, under "API synchronization behavior". A plain copy from pageable memory
/// counts as complete here, although a card may still be moving its last bytes.
bool blocks_host(const Route& route, Form form) {
    if (form == Form::synchronous) {
        return !route.target.is_device_only() || !route.source.is_device_only();
    }
    return route.target.is_pageable() || (route.target.is_on_host() && route.source.is_on_host());
}

protocol::Box packed_like(const protocol::Box& rows, const void* bytes) {
    return {address_of(bytes), rows.row_bytes, rows.rows,
            rows.slices,       rows.row_bytes, rows.row_bytes * rows.rows};
}

} // namespace

protocol::Box bytes_at(const void* start, std::uint64_t bytes) {
    return {address_of(start), bytes};
}

protocol::Box rows_at(const void* start, std::uint64_t pitch, std::uint64_t row_bytes, std::uint64_t rows) {
    if (row_bytes > pitch && rows > 1) {
        fail(cudaErrorInvalidPitchValue, "a row has {} bytes, but the pitch is only {}", row_bytes, pitch);
    }
    return {.address = address_of(start), .row_bytes = row_bytes, .rows = rows, .row_pitch = pitch};
}

Operation copy_operation(const Transfer& transfer) {
    if (is_empty(transfer.target)) {
        return empty_operation(cudaGraphNodeTypeMemcpy);
    }
    route_of(transfer);
    return {cudaGraphNodeTypeMemcpy, [transfer](const Command& command) {
                return run_transfer(command, transfer);
            }};
}

Operation fill_operation(const protocol::Box& target, const std::string& pattern) {
    if (is_empty(target)) {
        return empty_operation(cudaGraphNodeTypeMemset);
    }
    end_at(target, true);
    return {cudaGraphNodeTypeMemset, [target, pattern](const Command& command) {
                const End end = end_at(target, true);
                const Done done = simulator().ask(protocol::Fill{command, end.rows, pattern});
                update_from_mirror(*end.allocation, end.rows);
                return done;
            }};
}

void copy(const Transfer& transfer, Form form, cudaStream_t stream) {
    Stream& chosen = stream_of(stream);
    if (is_empty(transfer.target)) {
        return;
    }
    const Operation operation = copy_operation(transfer);
    if (blocks_host(route_of(transfer), form)) {
        submit_and_wait(chosen, operation);
    } else {
        submit(chosen, operation);
    }
}

void set_bytes(const protocol::Box& target, int value, Form form, cudaStream_t stream) {
    Stream& chosen = stream_of(stream);
    if (is_empty(target)) {
        return;
    }
    const Operation operation = fill_operation(target, {static_cast<char>(value)});
    if (form == Form::synchronous && !end_at(target, true).is_device_only()) {
        submit_and_wait(chosen, operation);
    } else {
        submit(chosen, operation);
    }
}

Done read_rows(const Command& command, const protocol::Box& source, void* bytes) {
    return run_transfer(command, {packed_like(source, bytes), source, cudaMemcpyDeviceToHost});
}

Done write_rows(const Command& command, const protocol::Box& target, const void* bytes) {
    return run_transfer(command, {target, packed_like(target, bytes), cudaMemcpyHostToDevice});
}

} // namespace stagesim::tools::cudart
