#pragma once

#include <stagesim/detail/catch2.hpp>
#include <stagesim/report.hpp>

#include <functional>

// Matchers for Catch2, version 2 or 3. A failure prints the whole report.
//
//     REQUIRE_THAT(stagesim::run(kernel), IsClean() && StallsBelow(Stall::bank_conflict, 0.05));
namespace stagesim {

namespace detail {

class ReportMatcher : public Catch2MatcherBase<Report> {
public:
    ReportMatcher(std::string description, std::function<bool(const Report&)> test)
        : description_(std::move(description)), test_(std::move(test)) {}

    bool match(const Report& report) const override { return test_(report); }
    std::string describe() const override { return description_; }

private:
    std::string description_;
    std::function<bool(const Report&)> test_;
};

} // namespace detail

/// The kernel was checked to its end and has no error.
inline detail::ReportMatcher IsClean() {
    return {"is checked and clean", [](const Report& report) {
                return report.checked && report.is_clean();
            }};
}

/// The report is that of `verify`, and its outcome is `proved`.
inline detail::ReportMatcher IsProved() {
    return {"is proved for its whole range", [](const Report& report) {
                return report.verification && report.verification->outcome == Verification::Outcome::proved &&
                       report.is_clean();
            }};
}

/// A finding of this kind names the line, or any line for 0.
inline detail::ReportMatcher HasFinding(const std::string& kind, unsigned line = 0) {
    return {"has a finding of the kind " + kind + (line == 0 ? "" : " on line " + std::to_string(line)),
            [=](const Report& report) {
                return report.find(kind, line) != nullptr;
            }};
}

/// The report has a profile in which this stall reason takes less than `share` (0 to 1) of all
/// wavefront-cycles.
inline detail::ReportMatcher StallsBelow(Stall reason, double share) {
    return {"stalls on " + std::string(name_of(reason)) + " for a share below " + std::to_string(share),
            [=](const Report& report) {
                return report.profile && static_cast<double>(report.profile->total.stalls[reason]) <
                                             share * static_cast<double>(report.profile->resident_cycles);
            }};
}

/// The report has a profile, and the launch takes fewer than `cycles` cycles.
inline detail::ReportMatcher CyclesBelow(std::uint64_t cycles) {
    return {"takes fewer than " + std::to_string(cycles) + " cycles", [=](const Report& report) {
                return report.profile && report.profile->cycles < cycles;
            }};
}

} // namespace stagesim

template <>
struct Catch::StringMaker<stagesim::Report> {
    static std::string convert(const stagesim::Report& report) { return "\n" + stagesim::to_text(report); }
};
