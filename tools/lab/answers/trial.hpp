#pragma once

#include "tools/lab/course/rubric.hpp"

#include <stagesim/report.hpp>

namespace stagesim::tools::answers {

inline constexpr std::size_t most_elements = std::size_t{1} << 22U;

/// Labs are small, so an endless loop or a huge array is refused within moments.
inline constexpr Limits lab_limits{.instructions_per_wavefront = 1'000'000,
                                   .program_instructions = 100'000,
                                   .buffer_bytes = 64 << 20,
                                   .shadow_bytes = 256 << 20,
                                   .work_items = most_elements};

/// A case of a rubric with its formulas worked out.
struct Trial {
    struct Buffer {
        course::BufferRule rule;
        std::vector<double> initial;
        std::vector<double> expected;
    };

    course::Case origin;
    Launch launch;
    std::vector<Buffer> buffers;

    /// "n = 100", or "a hidden input".
    std::string name() const;
};

/// Throws an Error for a fault of the rubric.
Trial make_trial(const course::Rubric& rubric, const course::Case& origin);

struct WrongElement {
    /// "out[64]"
    std::string element;
    double actual = 0;
    double expected = 0;
    /// How many are wrong in this buffer.
    std::size_t count = 0;
    /// Who wrote it last, as in "work-item 3 of group 1"; empty if nothing did.
    std::string writer;
    FindingLocation place;
};

struct TrialResult {
    Report report;
    std::optional<WrongElement> first_wrong;

    bool is_right() const { return report.finished && !first_wrong; }
};

/// The launch, arguments and device are the rubric's, whatever the kernel declares. Throws an Error if the
/// kernel cannot be run with them.
TrialResult run_trial(const course::Rubric& rubric, const Trial& trial, const Kernel& kernel, bool profiles);

} // namespace stagesim::tools::answers
