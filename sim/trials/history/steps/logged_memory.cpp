#include "sim/trials/history/steps/logged_memory.hpp"

#include "isa/program/builder.hpp"

#include <cstring>

namespace stagesim::sim::history {
namespace {

/// Copies as much as overlaps, where `from` starts `distance` bytes after `to`.
void copy_overlap(std::span<std::byte> to, std::span<const std::byte> from, std::int64_t distance) {
    const std::int64_t begin = std::max<std::int64_t>(distance, 0);
    const std::int64_t end = std::min(distance + std::ssize(from), std::ssize(to));
    if (begin < end) {
        std::memcpy(&to[begin], &from[begin - distance], end - begin);
    }
}

} // namespace

std::uint32_t LoggedMemory::number_of(isa::ArrayId position, isa::Type type) {
    const auto [entry, is_new] = numbers_.try_emplace(position, arrays_.size());
    if (!is_new) {
        return entry->second;
    }
    const launch::BoundArray& bound = space_[position];
    const isa::Array& declared = *bound.declaration;
    const bool is_raw =
        declared.element.is_opaque || declared.element.fields.empty() ||
        (declared.element.bytes == 1 && declared.storage == isa::Array::Storage::dynamic_local);
    const std::uint64_t bytes =
        bound.allocation != nullptr ? bound.bytes - std::max<std::int64_t>(bound.start, 0) : bound.bytes;
    arrays_.push_back({declared.name, bound.space, is_raw ? isa::element_type(type) : declared.element,
                       is_raw ? std::vector<std::uint64_t>{0} : declared.shape, bytes});
    std::ranges::sort(arrays_.back().element.fields, {}, &isa::Field::offset);
    contents_.push_back({&bound, std::vector<std::byte>(bound.space == isa::Space::local ? bound.bytes : 0)});
    return entry->second;
}

std::optional<LoggedMemory::Place> LoggedMemory::place_of(std::uint64_t address, isa::Type type) {
    const isa::ArrayId position = space_.position_of(address);
    if (position == launch::AddressSpace::none) {
        return std::nullopt;
    }
    return Place{number_of(position, type), isa::offset_of(address) - space_[position].start};
}

LoggedMemory::Place LoggedMemory::place_of(isa::ArrayId position, std::uint64_t offset) {
    return {number_of(position, isa::Type::i32), static_cast<std::int64_t>(offset) - space_[position].start};
}

std::vector<std::byte> LoggedMemory::read(Place place, std::size_t size) const {
    const auto& [bound, local] = contents_[place.array];
    std::vector<std::byte> bytes(size);
    if (bound->allocation != nullptr) {
        copy_overlap(bytes, bound->allocation->bytes, -bound->start - place.offset);
    } else {
        copy_overlap(bytes, local, -place.offset);
    }
    return bytes;
}

void LoggedMemory::write(Place place, std::span<const std::byte> bytes) {
    copy_overlap(contents_[place.array].local, bytes, place.offset);
}

std::vector<std::pair<std::int64_t, std::uint64_t>>
LoggedMemory::cells_with(Place place, std::span<const std::byte> bytes) {
    std::vector<std::pair<std::int64_t, std::uint64_t>> cells;
    const std::int64_t last = arrays_[place.array].cell_at(place.offset + std::ssize(bytes) - 1);
    for (std::int64_t cell = arrays_[place.array].cell_at(place.offset); cell <= last; ++cell) {
        const std::int64_t offset = arrays_[place.array].offset_of(cell);
        const isa::Type type = arrays_[place.array].field_of(cell).type;
        std::vector<std::byte> own = read({place.array, offset}, isa::size_of(type));
        copy_overlap(own, bytes, place.offset - offset);
        std::uint64_t bits = 0;
        std::memcpy(&bits, own.data(), own.size());
        cells.emplace_back(cell, logged_value(type, bits));
    }
    return cells;
}

std::uint64_t LoggedMemory::logged_value(isa::Type type, std::uint64_t bits) {
    if (type != isa::Type::pointer) {
        return bits;
    }
    const std::optional<Place> place = place_of(bits, isa::Type::i32);
    return place ? isa::base_address(place->array) + place->offset : 0;
}

} // namespace stagesim::sim::history
