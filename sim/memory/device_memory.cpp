#include "sim/memory/device_memory.hpp"

#include "sim/memory/snapshot.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::sim::memory {
namespace {

ZeroedArray<std::byte> storage_for(std::uint64_t bytes, const isa::Array& label) {
    if (bytes > isa::largest_array) {
        throw Error(fmt::format("'{}' has {} bytes, and no array can pass {}; make it smaller", label.name,
                                bytes, isa::largest_array));
    }
    try {
        return ZeroedArray<std::byte>(bytes);
    } catch (const std::bad_alloc&) {
        throw Error(
            fmt::format("this machine has no room for a buffer of {} bytes: use a smaller one", bytes));
    }
}

std::vector<std::atomic<std::uint64_t>> epochs_for(std::uint64_t bytes) {
    return std::vector<std::atomic<std::uint64_t>>((bytes + Allocation::page_bytes - 1) /
                                                   Allocation::page_bytes);
}

} // namespace

std::span<std::byte> Allocation::page(std::uint64_t index) const {
    const std::uint64_t begin = index * page_bytes;
    return bytes.subspan(begin, std::min(page_bytes, bytes.size() - begin));
}

std::uint64_t DeviceMemory::allocate(std::uint64_t bytes, isa::Array label) {
    ZeroedArray<std::byte> storage = storage_for(bytes, label);
    const std::uint64_t address = borrow({storage.data(), bytes}, std::move(label));
    find(address)->storage = std::move(storage);
    return address;
}

std::span<std::byte> DeviceMemory::renew(std::uint64_t address, std::uint64_t bytes) {
    Allocation& allocation = *find(address);
    allocation.storage = storage_for(bytes, allocation.label);
    allocated_bytes_ += bytes - allocation.bytes.size();
    allocation.bytes = {allocation.storage.data(), bytes};
    allocation.page_epochs = epochs_for(bytes);
    for (Snapshot* snapshot : snapshots_) {
        snapshot->saved_.erase(allocation.number);
    }
    return allocation.bytes;
}

void DeviceMemory::track_unwritten_bytes(std::uint64_t address) {
    Allocation& allocation = *find(address);
    allocation.unwritten = find(allocate(allocation.bytes.size(), allocation.label));
    std::ranges::fill(allocation.unwritten->bytes, ~std::byte{0});
}

std::uint64_t DeviceMemory::borrow(std::span<std::byte> bytes, isa::Array label) {
    return add(device_numbers_, bytes, std::move(label));
}

std::uint64_t DeviceMemory::borrow_host_visible(std::span<std::byte> bytes, isa::Array label) {
    return add(host_visible_numbers_, bytes, std::move(label));
}

std::uint64_t DeviceMemory::borrow_part(std::uint64_t start, std::uint64_t bytes, isa::Array label) {
    const Allocation& parent = *find(start);
    const std::uint64_t offset = isa::offset_of(start);
    Allocation& part = *find(borrow(parent.bytes.subspan(offset, bytes), label));
    part.parent = &parent;
    if (parent.unwritten != nullptr) {
        part.unwritten = find(borrow(parent.unwritten->bytes.subspan(offset, bytes), std::move(label)));
    }
    return part.address();
}

bool DeviceMemory::was_freed(std::uint64_t address) const {
    const isa::ArrayId number = isa::array_of(address);
    const auto was_handed_out = [&](const Numbers& numbers) {
        return number >= numbers.first && number <= numbers.last &&
               number - numbers.first < numbers.handed_out;
    };
    return (was_handed_out(device_numbers_) || was_handed_out(host_visible_numbers_)) &&
           !allocations_.contains(number);
}

std::uint64_t DeviceMemory::add(Numbers& numbers, std::span<std::byte> bytes, isa::Array label) {
    // Numbers are reused as late as possible, so that a dangling pointer does not lead into another
    // allocation.
    const std::uint64_t count = numbers.last - numbers.first + 1;
    const std::uint64_t full_round = numbers.handed_out + count;
    isa::ArrayId number = 0;
    do {
        if (numbers.handed_out == full_round) {
            throw Error(fmt::format("the device cannot have more than {} such buffers: free some", count));
        }
        number = numbers.first + numbers.handed_out++ % count;
    } while (allocations_.contains(number));

    Allocation& allocation = allocations_[number];
    allocation.number = number;
    allocation.bytes = bytes;
    allocation.label = std::move(label);
    allocation.page_epochs = epochs_for(bytes.size());
    allocated_bytes_ += bytes.size();
    return allocation.address();
}

void DeviceMemory::free(std::uint64_t address) {
    if (const auto freed = allocations_.extract(isa::array_of(address))) {
        allocated_bytes_ -= freed.mapped().bytes.size();
        if (const Allocation* flags = freed.mapped().unwritten) {
            free(flags->address());
        }
    }
}

Allocation* DeviceMemory::find(std::uint64_t address) {
    const auto found = allocations_.find(isa::array_of(address));
    return found == allocations_.end() ? nullptr : &found->second;
}

std::span<std::byte> DeviceMemory::bytes_from(std::uint64_t address) {
    const Allocation* allocation = find(address);
    const auto offset = static_cast<std::uint64_t>(isa::offset_of(address));
    return allocation != nullptr && offset <= allocation->bytes.size() ? allocation->bytes.subspan(offset)
                                                                       : std::span<std::byte>();
}

void DeviceMemory::prepare_write(Allocation& allocation, const Access& access) {
    if (access.hull.end - access.hull.begin <= most_lanes * Allocation::page_bytes) {
        prepare_write(allocation, access.hull);
        return;
    }
    for (const unsigned lane : EachLane(access.lanes)) {
        prepare_write(allocation, ByteRange{access.offsets[lane], access.offsets[lane] + access.bytes});
    }
}

void DeviceMemory::prepare_write(Allocation& allocation, ByteRange range) {
    for (std::uint64_t page = range.begin / Allocation::page_bytes; page * Allocation::page_bytes < range.end;
         ++page) {
        if (allocation.page_epochs[page].load(std::memory_order_acquire) != epoch_) {
            save_page(allocation, page);
        }
    }
}

void DeviceMemory::save_page(Allocation& allocation, std::uint64_t page) {
    const std::scoped_lock lock(saving_);
    for (Snapshot* snapshot : snapshots_) {
        snapshot->keep(allocation, page);
        if (allocation.unwritten != nullptr) {
            snapshot->keep(*allocation.unwritten, page);
        }
    }
    allocation.page_epochs[page] = epoch_;
}

} // namespace stagesim::sim::memory
