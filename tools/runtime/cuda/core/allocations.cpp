#include "tools/runtime/cuda/core/allocations.hpp"

namespace stagesim::tools::cudart {
namespace {

/// No process has memory at or above this address.
constexpr Address end_of_host_addresses = Address{1} << 56U;

/// The entry with the greatest key that is not above the address.
template <class Map>
auto entry_at_or_before(Map& map, Address address) {
    const auto next = map.upper_bound(address);
    return next == map.begin() ? nullptr : &*std::prev(next);
}

/// A program may pass any sizes, such as a negative one, so the sum must not wrap around.
std::uint64_t saturated_span(const protocol::Box& rows) {
    using Wide = unsigned __int128;
    const auto saturated = [](Wide value) {
        return std::min<Wide>(value, UINT64_MAX);
    };
    return saturated(saturated(Wide{rows.slices - 1} * rows.slice_pitch) +
                     saturated(Wide{rows.rows - 1} * rows.row_pitch) + rows.row_bytes);
}

[[noreturn]] void fail_at(Address address, std::uint64_t bytes, const std::string& cause) {
    Failure failure(cudaErrorInvalidValue, cause);
    failure.bad_address = address;
    failure.bad_bytes = bytes;
    throw Failure(failure);
}

client::HostRows mirrored_rows(const Allocation& allocation, const protocol::Box& rows) {
    return {pointer_to(allocation.host_address + (rows.address - allocation.address)), rows.row_pitch,
            rows.slice_pitch};
}

} // namespace

Allocation& Allocations::allocate(std::uint64_t bytes, MemoryKind kind, cudaMemPool_t pool) {
    const bool is_host_visible = kind == MemoryKind::pinned || kind == MemoryKind::managed;
    const std::uint64_t limit = simulator().device().memory_bytes;
    const Address address = bytes > limit ? 0 : simulator().allocate({site(), bytes, is_host_visible});
    if (address == 0) {
        fail(cudaErrorMemoryAllocation, "{} bytes do not fit: the limit is {}, and {} are in use", bytes,
             limit, used_bytes_);
    }
    return adopt({.address = address, .bytes = bytes, .kind = kind, .pool = pool});
}

Allocation& Allocations::adopt(const Allocation& allocation) {
    // The address of a freed allocation may be given out again.
    by_address_.erase(by_address_.lower_bound(allocation.address),
                      by_address_.lower_bound(allocation.address + allocation.bytes));
    used_bytes_ += allocation.bytes;
    used_bytes_by_pool_[allocation.pool] += allocation.bytes;
    return by_address_[allocation.address] = allocation;
}

Done Allocations::free(Allocation& allocation, const Command& command) {
    allocation.is_freed = true;
    used_bytes_ -= allocation.bytes;
    used_bytes_by_pool_[allocation.pool] -= allocation.bytes;
    mirrors_by_host_address_.erase(allocation.host_address);
    exposed_.erase(&allocation);
    // A variable belongs to its module.
    const bool is_variable =
        allocation.kind == MemoryKind::variable || allocation.kind == MemoryKind::managed_variable;
    return is_variable ? Done{} : simulator().free({command, allocation.address});
}

void Allocations::free_all() {
    for (auto& [address, allocation] : by_address_) {
        if (!allocation.is_freed) {
            free(allocation, {site()});
        }
    }
}

void Allocations::mirror(Allocation& allocation, Address host_address) {
    allocation.host_address = host_address;
    mirrors_by_host_address_[host_address] = &allocation;
}

bool Allocations::overlaps_mirror(Address host_address, std::uint64_t bytes) const {
    const auto* const last = entry_at_or_before(mirrors_by_host_address_, host_address + bytes - 1);
    return last != nullptr && last->first + last->second->bytes > host_address;
}

void Allocations::expose(const Allocation& allocation) {
    if (allocation.host_address != 0 && !allocation.is_freed) {
        exposed_.insert(&allocation);
    }
}

void Allocations::update_exposed_mirrors() {
    for (const Allocation* const allocation : exposed_) {
        update_mirror(*allocation, {allocation->address, allocation->bytes});
    }
}

void Allocations::update_from_exposed_mirrors() {
    for (const Allocation* const allocation : exposed_) {
        update_from_mirror(*allocation, {allocation->address, allocation->bytes});
    }
}

Location Allocations::find(Address pointer) {
    if (const auto* const mirror = entry_at_or_before(mirrors_by_host_address_, pointer);
        mirror != nullptr && pointer - mirror->first < mirror->second->bytes) {
        return {mirror->second, mirror->second->address + (pointer - mirror->first)};
    }
    auto* const entry = entry_at_or_before(by_address_, pointer);
    const bool is_inside = entry != nullptr && pointer - entry->first <= entry->second.bytes;
    return {is_inside ? &entry->second : nullptr, pointer};
}

Location Allocations::locate(const protocol::Box& rows) {
    require(rows.address != 0, "a pointer is null");
    const Location location = find(rows.address);
    const std::uint64_t bytes = saturated_span(rows);
    if (location.allocation == nullptr) {
        if (rows.address >= end_of_host_addresses) {
            fail_at(rows.address, bytes, fmt::format("{:#x} lies in no allocation", rows.address));
        }
        require(bytes < end_of_host_addresses, "the size is larger than any memory");
        return location;
    }
    const Allocation& allocation = *location.allocation;
    const std::uint64_t offset = location.address - allocation.address;
    if (allocation.is_freed) {
        fail_at(location.address, bytes, "the memory has been freed");
    }
    if (bytes > allocation.bytes - offset) {
        fail_at(location.address, bytes,
                fmt::format("{} bytes from offset {} do not fit an allocation of {}", bytes, offset,
                            allocation.bytes));
    }
    return location;
}

Location Allocations::locate_on_device(const protocol::Box& rows) {
    const Location location = locate(rows);
    require(location.allocation != nullptr,
            "a pointer that must lead to the device's memory leads to the host's");
    return location;
}

Allocation& Allocations::starting_at(const void* pointer) {
    const auto [allocation, address] = find(address_of(pointer));
    require(allocation != nullptr, "the pointer does not come from an allocation of CUDA's");
    require(!allocation->is_freed, "the memory has been freed already");
    require(address == allocation->address, "the pointer is not the start of its allocation");
    return *allocation;
}

void update_mirror(const Allocation& allocation, const protocol::Box& rows) {
    if (allocation.host_address != 0) {
        simulator().write({.target = rows}, mirrored_rows(allocation, rows));
    }
}

void update_from_mirror(const Allocation& allocation, const protocol::Box& rows) {
    const bool is_read_only =
        allocation.kind == MemoryKind::registered && (allocation.flags & cudaHostRegisterReadOnly) != 0;
    if (allocation.host_address != 0 && !is_read_only) {
        simulator().read({.source = rows, .may_be_unwritten = true}, mirrored_rows(allocation, rows));
    }
}

} // namespace stagesim::tools::cudart
