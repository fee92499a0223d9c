#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// Holds profiles against Nsight Compute's readings. docs/reference/accuracy.md defines the figures.
namespace stagesim::test {

struct KernelScore {
    /// FAMILY__VARIANT
    std::string name;
    double measured_cycles = 0;
    double predicted_cycles = 0;
    /// The share that the two distributions of stalls have in common.
    double reasons = 0;
    double lines = 0;
    bool passes_agree = false;
    bool sectors_agree = false;
    bool occupancy_agrees = false;
    bool is_in_range = false;

    double error() const { return predicted_cycles / measured_cycles - 1; }
};

/// Means over the kernels of a set; `pairs` is over the pairs within each family.
struct SetScore {
    double error = 0;
    double pairs = 0;
    double reasons = 0;
    double lines = 0;
    double passes = 0;
    double sectors = 0;
    double occupancy = 0;
    double in_range = 0;
};

/// Profiles those kernels of a folder in tests/h100 whose names match the regular expression. Readings
/// without lines, such as all those of `h200`, give only cycles and occupancy.
std::vector<KernelScore> score_kernels(const std::string& set, const std::string& names = "",
                                       const std::string& device = "h100");

SetScore summarize(std::span<const KernelScore> kernels);

/// A row for each kernel, and one for all.
std::string table_of(std::span<const KernelScore> kernels);

} // namespace stagesim::test
