#pragma once

#include "sim/launch/address_space.hpp"
#include "sim/trials/history/steps/step_log.hpp"

namespace stagesim::sim::history {

/// Turns the bytes that a work-group moves into cells and their values. An observer cannot see local memory,
/// so this keeps a copy of it.
class LoggedMemory {
public:
    /// Some bytes of one of the log's arrays. The offset counts from its element 0.
    struct Place {
        std::uint32_t array = 0;
        std::int64_t offset = 0;
    };

    LoggedMemory(const launch::AddressSpace& space, std::vector<LoggedArray>& arrays)
        : space_(space), arrays_(arrays) {}

    /// An array without a type of its own takes `type` at its first use. Nothing for a stray address.
    std::optional<Place> place_of(std::uint64_t address, isa::Type type);
    Place place_of(isa::ArrayId position, std::uint64_t offset);

    /// What lies there now; zeros outside the array, and in a private one.
    std::vector<std::byte> read(Place place, std::size_t size) const;
    void write(Place place, std::span<const std::byte> bytes);

    /// Each cell that these bytes touch, with the value that it has once they lie there.
    std::vector<std::pair<std::int64_t, std::uint64_t>> cells_with(Place place,
                                                                   std::span<const std::byte> bytes);
    /// See Effect::values.
    std::uint64_t logged_value(isa::Type type, std::uint64_t bits);

private:
    struct Contents {
        const launch::BoundArray* bound = nullptr;
        std::vector<std::byte> local;
    };

    std::uint32_t number_of(isa::ArrayId position, isa::Type type);

    const launch::AddressSpace& space_;
    std::vector<LoggedArray>& arrays_;
    std::vector<Contents> contents_;
    /// By position in the address space.
    std::map<isa::ArrayId, std::uint32_t> numbers_;
};

} // namespace stagesim::sim::history
