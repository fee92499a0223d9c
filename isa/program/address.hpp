#pragma once

#include <cstdint>
#include <optional>

// A pointer remembers its array because the array's number is part of the address. Arrays lie a terabyte
// apart, out of reach of an overrun, and the number survives casts to integers and trips through memory.
// It is repeated in bits 24 to 31 for local addresses, which inline PTX cuts to 32 bits.
//
// A program numbers its arrays from 0. Local and private arrays keep those numbers when it runs. The others
// are bound to allocations in the device's memory, which have numbers of their own from `first_allocation`
// on.
//
// All those addresses lie above the host's, so a host pointer leads into no array. Only memory that the host
// can reach too, such as CUDA's managed memory, has addresses among the host's. Its allocations lie 4 GB
// apart.
namespace stagesim::isa {

using ArrayId = std::uint32_t;

inline constexpr unsigned array_shift = 40;
inline constexpr unsigned short_array_shift = 24;
/// Only the first arrays of a program can be named by a 32-bit address.
inline constexpr ArrayId short_address_arrays = 255;

/// A process's addresses have 47 bits, so they take up the room of this many arrays.
inline constexpr ArrayId host_arrays = 128;

inline constexpr ArrayId first_allocation = 1U << 20U;
/// No array has this number. It marks a pointer to local or private memory that has left its work-group.
inline constexpr ArrayId foreign_array = first_allocation - 1;
inline constexpr ArrayId most_arrays = foreign_array;
inline constexpr ArrayId last_allocation = (1U << (64 - array_shift)) - host_arrays - 2;
/// Offsets into an array must stay clear of the next array's addresses.
inline constexpr std::uint64_t largest_array = std::uint64_t{1} << (array_shift - 2);

/// No load or store of a card needs more alignment than this, so the layout of arrays matters only up to it.
inline constexpr std::uint32_t widest_alignment = 16;

/// Each stretch of the host's addresses has a number too, from this one on.
inline constexpr ArrayId first_host_stretch = 1U << (64 - array_shift);
inline constexpr unsigned host_stretch_shift = 32;
/// The stretches from 32 TB to 80 TB, where Linux puts nothing of its own accord.
inline constexpr ArrayId first_host_visible = first_host_stretch + 0x2000;
inline constexpr ArrayId last_host_visible = first_host_stretch + 0x4fff;
/// Such an allocation starts this far into its stretch, so that an underrun stays in it.
inline constexpr std::uint64_t host_visible_lead = std::uint64_t{1} << (host_stretch_shift - 4);
inline constexpr std::uint64_t largest_host_visible =
    (std::uint64_t{1} << host_stretch_shift) - 2 * host_visible_lead;

constexpr std::uint64_t base_address(ArrayId array) {
    if (array >= first_host_stretch) {
        return (std::uint64_t{array - first_host_stretch} << host_stretch_shift) + host_visible_lead;
    }
    const std::uint64_t number = std::uint64_t{array} + host_arrays;
    const std::uint64_t middle = std::uint64_t{1} << (array_shift - 1);
    const std::uint64_t short_number = array % short_address_arrays + 1;
    return (number << array_shift) + middle + (short_number << short_array_shift);
}

/// The number of the array that an address points into. A null or made-up pointer gives one that no array
/// has.
constexpr ArrayId array_of(std::uint64_t address) {
    const auto number = static_cast<ArrayId>(address >> array_shift);
    return number >= host_arrays ? number - host_arrays
                                 : first_host_stretch + static_cast<ArrayId>(address >> host_stretch_shift);
}

constexpr std::int64_t offset_of(std::uint64_t address) {
    return static_cast<std::int64_t>(address - base_address(array_of(address)));
}

/// Restores an address that was cut to 32 bits, and leaves any other alone.
constexpr std::uint64_t widen_address(std::uint64_t address) {
    constexpr std::uint64_t half_window = std::uint64_t{1} << (short_array_shift - 1);
    const std::uint64_t number = (address + half_window) >> short_array_shift;
    if (number == 0 || number > short_address_arrays) {
        return address;
    }
    return base_address(static_cast<ArrayId>(number - 1)) + (address - (number << short_array_shift));
}

inline constexpr unsigned largest_cluster = 16;
/// A work-group reaches the local arrays of its cluster through windows, one for each rank. They lie at fixed
/// distances past the array's own bytes, so an address in one can still be cut to 32 bits.
inline constexpr std::int64_t cluster_window_bytes = std::int64_t{1} << 18;
inline constexpr std::int64_t first_cluster_window = 8;

/// The rank into whose window the address of a local array points, if any.
constexpr std::optional<unsigned> rank_of(std::uint64_t address) {
    const std::int64_t rank = offset_of(address) / cluster_window_bytes - first_cluster_window;
    return rank >= 0 && rank <= largest_cluster ? std::optional(static_cast<unsigned>(rank)) : std::nullopt;
}

/// The address that the same byte has for the work-group that owns it.
constexpr std::uint64_t without_rank(std::uint64_t address) {
    const std::optional<unsigned> rank = rank_of(address);
    return rank ? address - (first_cluster_window + *rank) * cluster_window_bytes : address;
}

/// PTX's `mapa`. All ranks that no cluster has share one window.
constexpr std::uint64_t with_rank(std::uint64_t address, std::uint64_t rank) {
    const std::uint64_t window = first_cluster_window + (rank < largest_cluster ? rank : largest_cluster);
    return without_rank(address) + window * cluster_window_bytes;
}

} // namespace stagesim::isa
