#include "tools/runtime/server/allocations.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/report/wording.hpp"

#include <stagesim/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

namespace stagesim::tools::server {
namespace {

/// A mapping starts at a page, and no system's pages are larger.
constexpr std::uint64_t largest_page = 65536;

std::uint64_t mapped_bytes(std::uint64_t bytes) {
    return (bytes / largest_page + 1) * largest_page;
}

/// A kernel that reaches the memory through a stored pointer knows no name and no type for it.
isa::Array nameless_label() {
    return {.name = "bytes", .element = {.bytes = 1}, .shape = {0}};
}

sim::memory::Permission permission_of(protocol::Permission permission) {
    using sim::memory::Permission;
    if (permission == protocol::Permission::read_write) {
        return Permission::read_write;
    }
    return permission == protocol::Permission::read_only ? Permission::read_only : Permission::write_only;
}

} // namespace

Allocations::Allocations(Process& process)
    : process_(process), shared_descriptor_(memfd_create("stagesim", MFD_CLOEXEC)) {}

Allocations::~Allocations() {
    for (const auto& [number, origin] : origins_) {
        if (origin.file_offset) {
            munmap(process_.context->memory.find(isa::base_address(number))->bytes.data(),
                   mapped_bytes(origin.bytes));
        }
    }
    close(shared_descriptor_);
}

protocol::Address Allocations::allocate_shared(const isa::Array& label, Origin& origin) {
    const std::uint64_t length = mapped_bytes(origin.bytes);
    if (origin.bytes > isa::largest_host_visible ||
        ftruncate(shared_descriptor_, static_cast<off_t>(shared_bytes_ + length)) != 0) {
        return 0;
    }
    void* const start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, shared_descriptor_,
                             static_cast<off_t>(shared_bytes_));
    if (start == MAP_FAILED) {
        return 0;
    }
    origin.file_offset = std::exchange(shared_bytes_, shared_bytes_ + length);
    return process_.context->memory.borrow_host_visible({static_cast<std::byte*>(start), origin.bytes},
                                                        label);
}

protocol::Allocated Allocations::allocate(const protocol::Allocate& request) {
    sim::memory::DeviceMemory& memory = process_.context->memory;
    Origin origin{.allocated = request.site, .bytes = request.bytes};
    protocol::Address address = 0;
    if (request.bytes > process_.options.limits.buffer_bytes - used_bytes_) {
        process_.verdict.add_note(
            fmt::format("An allocation failed at the limit of {} for all buffers: raise it with {}.",
                        sim::report::counted(process_.options.limits.buffer_bytes, "byte"),
                        isa::name_of(isa::Setting::buffer_limit)));
    } else if (request.is_host_visible) {
        address = allocate_shared(nameless_label(), origin);
    } else {
        address = memory.allocate(request.bytes, nameless_label());
        memory.track_unwritten_bytes(address);
    }
    if (address == 0) {
        return {};
    }
    memory.find(address)->permission = permission_of(request.permission);
    used_bytes_ += request.bytes;
    origins_[isa::array_of(address)] = origin;
    return {address, origin.file_offset.value_or(0)};
}

protocol::Allocated Allocations::allocate(const protocol::AllocateView& request) {
    origins_[holder_of({request.start, request.bytes}).number].has_parts = true;
    const protocol::Address address =
        process_.context->memory.borrow_part(request.start, request.bytes, nameless_label());
    process_.context->memory.find(address)->permission = permission_of(request.permission);
    origins_[isa::array_of(address)] = {.allocated = request.site, .bytes = request.bytes};
    return {address};
}

void Allocations::free(protocol::Address address, protocol::Site site) {
    const sim::memory::Allocation& allocation = holder_of({address});
    Origin& origin = origins_.at(allocation.number);
    origin.freed = site;
    used_bytes_ -= allocation.parent == nullptr ? origin.bytes : 0;
    if (const std::optional<std::uint64_t> offset = std::exchange(origin.file_offset, std::nullopt)) {
        munmap(allocation.bytes.data(), mapped_bytes(origin.bytes));
        fallocate(shared_descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(*offset),
                  static_cast<off_t>(mapped_bytes(origin.bytes)));
    }
    process_.context->memory.free(address);
}

sim::memory::Allocation& Allocations::holder_of(const protocol::Box& box) const {
    sim::memory::Allocation* const allocation = process_.context->memory.find(box.address);
    if (allocation == nullptr ||
        spanned_bytes(box) > process_.context->memory.bytes_from(box.address).size()) {
        throw Error("the program's runtime asked for memory that is not there: the program may have "
                    "overwritten the runtime's data");
    }
    return *allocation;
}

void Allocations::note_all_written(sim::memory::Allocation& allocation) {
    // A sub-buffer shares its parent's record of what is unwritten.
    if (allocation.unwritten != nullptr && allocation.parent == nullptr &&
        !origins_[allocation.number].has_parts) {
        process_.context->memory.free(std::exchange(allocation.unwritten, nullptr)->address());
    }
}

std::string Allocations::describe(protocol::Address address) const {
    const auto origin = origins_.find(isa::array_of(address));
    if (origin != origins_.end() && origin->second.allocated != 0) {
        return fmt::format("the {} from {}", sim::report::counted(origin->second.bytes, "byte"),
                           process_.sites.describe(origin->second.allocated));
    }
    const sim::memory::Allocation* const variable = process_.context->memory.find(address);
    return variable == nullptr
               ? "no allocation"
               : fmt::format("the {} of {}", sim::report::counted(variable->bytes.size(), "byte"),
                             variable->label.name);
}

void Allocations::add_locations(protocol::Address address, std::vector<FindingLocation>& locations) const {
    if (const auto origin = origins_.find(isa::array_of(address)); origin != origins_.end()) {
        process_.sites.add_location(origin->second.allocated, "allocate", locations);
        process_.sites.add_location(origin->second.freed, "free", locations);
    }
}

} // namespace stagesim::tools::server
