#include "sim/timing/time_range.hpp"

#include <cmath>

namespace stagesim::sim::timing {
namespace {

/// A resource that is busier than this sets the speed.
constexpr double saturated = 0.7;
/// Accesses of a kind matter if they are this share of the executed instructions.
constexpr double notable_share = 0.005;

bool often_executes(const Profile& profile, std::initializer_list<std::string_view> opcodes) {
    double executed = 0;
    for (const InstructionProfile& row : profile.instructions) {
        if (std::ranges::any_of(opcodes,
                                [&](std::string_view start) { return row.opcode.starts_with(start); })) {
            executed += static_cast<double>(row.executed);
        }
    }
    return executed > notable_share * static_cast<double>(profile.total.executed);
}

bool is_bound_by(const Profile& profile, std::initializer_list<std::string_view> resources) {
    return !profile.utilization.empty() && profile.utilization.front().share > saturated &&
           std::ranges::count(resources, profile.utilization.front().resource) != 0;
}

struct Kind {
    std::string_view kernels_that;
    bool (*fits)(const Profile&);
    /// The measured time over the predicted one.
    double low;
    double high;
    double tie_margin;
};

/// The first row that fits holds. docs/reference/accuracy.md says how the figures were measured.
constexpr auto kinds = std::to_array<Kind>({
    {"keep private data in memory",
     [](const Profile& profile) { return often_executes(profile, {"ld.private", "st.private"}); }, 0.55, 1.45,
     0.1},
    {"rely on global atomics",
     [](const Profile& profile) { return often_executes(profile, {"atomic.global"}); }, 0.75, 1.45, 0.1},
    {"are bound by memory bandwidth",
     [](const Profile& profile) { return is_bound_by(profile, {"dram", "l2"}); }, 0.8, 1.3, 0.05},
    {"keep the compute units busy",
     [](const Profile& profile) { return is_bound_by(profile, {"issue", "load_store", "dispatch"}); }, 0.85,
     1.3, 0.05},
    {"mostly wait for latencies", [](const Profile& /*profile*/) { return true; }, 0.8, 1.3, 0.05},
});

/// How far the device's own figures may be off, as a factor either way. These are estimates: the first is the
/// worst miss of a published figure, and the second a guess.
constexpr double error_of_fitted_device = 1.25;
constexpr double error_of_estimated_device = 1.6;
/// The same for a sample that cannot vouch for the groups that it left out. It is a guess too.
constexpr double error_of_doubtful_sample = 2;

/// Independent errors add as squares.
void widen(TimeRange& range, double factor, std::string_view reason) {
    range.low = std::exp(-std::hypot(std::log(range.low), std::log(factor)));
    range.high = std::exp(std::hypot(std::log(range.high), std::log(factor)));
    range.basis += reason;
}

} // namespace

TimeRange time_range(const Profile& profile) {
    const Kind& kind = *std::ranges::find_if(kinds, [&](const Kind& each) { return each.fits(profile); });
    TimeRange range{kind.low, kind.high, "kernels that " + std::string(kind.kernels_that), kind.tie_margin};
    if (profile.validation != Validation::measured) {
        widen(range,
              profile.validation == Validation::fitted ? error_of_fitted_device : error_of_estimated_device,
              ", widened for a device that was not measured");
    }
    if (!profile.sampling.caveat.empty()) {
        widen(range, error_of_doubtful_sample, ", widened for the sampling");
    }
    return range;
}

} // namespace stagesim::sim::timing
