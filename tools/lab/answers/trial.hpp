#pragma once

#include "isa/program/program.hpp"
#include "tools/lab/course/course.hpp"

namespace stagesim::tools::answers {

inline constexpr std::size_t most_elements = std::size_t{1} << 22U;

/// Labs are small, so an endless loop or a huge array is refused within moments.
inline constexpr Limits lab_limits{.instructions_per_wavefront = 1'000'000,
                                   .program_instructions = 100'000,
                                   .buffer_bytes = 64 << 20,
                                   .shadow_bytes = 256 << 20,
                                   .work_items = most_elements};

using Bytes = std::vector<std::byte>;

/// A buffer of a rubric, with its formulas worked out.
struct TrialBuffer {
    course::BufferRule rule;
    isa::ElementType element;
    Bytes initial;
    Bytes expected;

    /// The number of scalars, over which a formula's `i` runs.
    std::size_t size() const { return initial.size() / element.bytes * element.fields.size(); }
    const isa::Field& field(std::size_t scalar) const {
        return element.fields[scalar % element.fields.size()];
    }
    std::uint64_t bits(const Bytes& contents, std::size_t scalar) const;
    double number(const Bytes& contents, std::size_t scalar) const;
};

/// One input on which an answer is run.
struct Trial {
    course::Case origin;
    /// It has the first case's numbers, and other values. So an answer that was learnt by heart fails it.
    bool is_twin = false;
    std::vector<TrialBuffer> buffers;
    /// What a whole program must print.
    std::string expected_output;

    /// "n = 100", or "a hidden input".
    std::string name() const;
};

/// One for each case, a few for each range, and the twin; the visible ones first. What is to be as the
/// solution gives it is left empty. Throws an Error for a fault of the rubric.
std::vector<Trial> make_trials(const course::Lab& lab);

} // namespace stagesim::tools::answers
