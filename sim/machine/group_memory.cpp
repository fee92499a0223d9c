#include "sim/machine/group_memory.hpp"

#include <cstring>

namespace stagesim::sim::machine {
namespace {

/// All work-groups write a global array, so none can count its unwritten bytes. This count never reaches 0.
constexpr std::uint64_t never_all_written = std::uint64_t{1} << 63;

std::uint64_t in_whole_lines(std::uint64_t bytes) {
    return (bytes + sizeof(Code::Line) - 1) / sizeof(Code::Line) * sizeof(Code::Line);
}

} // namespace

std::uint64_t Region::unwritten_bits(std::uint64_t position, unsigned size) const {
    std::uint64_t bits = 0;
    if (unwritten_count != 0) {
        std::memcpy(&bits, unwritten + position, size);
    }
    return bits;
}

void Region::set_unwritten_bits(std::uint64_t position, unsigned size, std::uint64_t bits) {
    unwritten_count += count_nonzero_bytes(bits) - count_nonzero_bytes(unwritten_bits(position, size));
    std::memcpy(unwritten + position, &bits, size);
}

void Region::mark_written(std::uint64_t position, std::uint64_t size) {
    if (unwritten_count != 0) {
        std::uint8_t* const flags = unwritten + position;
        std::uint64_t done = 0;
        for (std::uint64_t word = 0; done + sizeof word <= size; done += sizeof word) {
            std::memcpy(&word, flags + done, sizeof word);
            unwritten_count -= count_nonzero_bytes(word);
        }
        unwritten_count -= count_nonzero_bytes(unwritten_bits(position + done, size - done));
        std::memset(flags, 0, size);
    }
}

void Region::mark_unwritten(std::uint64_t position, std::uint64_t size) {
    mark_written(position, size);
    std::memset(unwritten + position, ~0, size);
    unwritten_count += size;
}

std::uint64_t GroupMemory::bytes_in_group(const Region& region) const {
    if (region.space == isa::Space::private_memory) {
        return region.bytes * items_;
    }
    return region.space == isa::Space::local ? std::max(region.bytes, region.member_stride * pack_size_) : 0;
}

GroupMemory::GroupMemory(const KernelLaunch& launch, unsigned pack_size)
    : space_(launch.space), device_(*launch.invocation.memory), items_(launch.range.local.count()),
      pack_size_(pack_size) {
    std::uint64_t total = 0;
    for (const launch::BoundArray& array : space_.arrays()) {
        Region region{.position = static_cast<isa::ArrayId>(regions_.size()),
                      .space = array.space,
                      .base = array.base,
                      .data = array.allocation != nullptr ? array.allocation->bytes.data() : nullptr,
                      .bytes = array.bytes,
                      .allocation = array.allocation};
        region.skew = array.declaration->skew;
        if (array.declaration->is_packed) {
            region.promised_alignment = array.declaration->alignment;
        }
        region.item_stride = region.space == isa::Space::private_memory ? region.bytes : 0;
        region.member_stride =
            region.space == isa::Space::local && pack_size > 1 ? member_stride(region.bytes) : 0;
        if (array.allocation != nullptr && array.allocation->unwritten != nullptr) {
            region.unwritten = reinterpret_cast<std::uint8_t*>(array.allocation->unwritten->bytes.data());
            region.unwritten_count = never_all_written;
        }
        total += in_whole_lines(bytes_in_group(region));
        regions_.push_back(region);
    }
    storage_.resize(total == 0 ? 0 : (total + 2 * row_margin) / sizeof(Code::Line));
    unwritten_.resize(total);
    std::uint64_t position = 0;
    for (Region& region : regions_) {
        if (const std::uint64_t bytes = bytes_in_group(region); bytes != 0) {
            region.data = reinterpret_cast<std::byte*>(storage_.data()) + row_margin + position;
            region.unwritten = &unwritten_[position];
            position += in_whole_lines(bytes);
        }
    }
}

void GroupMemory::reset() {
    if (storage_.empty()) {
        return;
    }
    // Leftovers would make a faulty kernel's results depend on which thread ran which group.
    std::memset(storage_.data(), 0, std::span(storage_).size_bytes());
    std::memset(unwritten_.data(), ~0, unwritten_.size());
    for (Region& region : regions_) {
        if (region.allocation == nullptr) {
            region.unwritten_count = bytes_in_group(region) - region.skew;
        }
        region.is_published = false;
    }
}

void GroupMemory::reset_for_replay() {
    for (Region& region : regions_) {
        if (region.space == isa::Space::local) {
            std::fill_n(region.data, bytes_in_group(region), std::byte{0});
            region.unwritten_count = 0;
        }
    }
}

} // namespace stagesim::sim::machine
