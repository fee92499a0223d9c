#pragma once

#include "isa/program/program.hpp"
#include "sim/verification/range.hpp"

#include <span>

namespace stagesim::sim::verification {

/// How a free buffer is filled, whatever its size. The simplest come first.
enum class Pattern : std::uint8_t {
    zeros,
    /// One of the telling values everywhere.
    equal,
    ascending,
    /// As the recipe `random`, or else evenly within the bounds.
    random,
    descending,
    /// Two to four values in any order, and the same sorted.
    ties,
    sorted_ties,
    /// Nearly all are one value.
    skewed,
    telling,
    /// One of the kernel's constants everywhere.
    constant,
    /// Small numbers of either sign.
    small,
    /// Numbers of every magnitude.
    wide,
    /// The ends of the type, infinities and NaN.
    extreme,
};

inline constexpr unsigned pattern_count = static_cast<unsigned>(Pattern::extreme) + 1;

struct Contents {
    Pattern pattern = Pattern::random;
    std::uint64_t seed = 1;
    /// Each is the seed of a change to some neighbouring values.
    std::vector<std::uint64_t> changes{};

    /// Whether sums of them come out alike in any order.
    bool are_moderate() const { return pattern < Pattern::wide; }
    bool operator==(const Contents&) const = default;
};

struct TellingValues {
    /// Those that the kernel compares with what it loads, or was given.
    std::vector<double> compared;
    /// All that its code holds. They serve where a value is changed before it is compared.
    std::vector<double> constants;
};

/// Fills zeroed memory.
void fill(std::span<std::byte> memory, const isa::ElementType& element, const FreeBuffer& buffer,
          const Contents& contents, const TellingValues& telling);

/// The shortest argument that gives the buffer these bytes; nothing if it takes a file.
std::optional<std::string> recipe_for(std::span<const std::byte> memory, const isa::Parameter& slot,
                                      const FreeBuffer& buffer, const Contents& contents);

} // namespace stagesim::sim::verification
