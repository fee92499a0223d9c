#pragma once

#include <stagesim/advice.hpp>
#include <stagesim/launch.hpp>
#include <stagesim/profile.hpp>

// How every format spells numbers and names.
namespace stagesim::sim::report {

/// "1,234,567"
std::string grouped(std::uint64_t number);
/// At most six characters: "9,999", "12.3k", "1.23M".
std::string compact(std::uint64_t number);
/// "1 error", "2 errors"
std::string counted(std::uint64_t number, std::string_view noun);
/// "a", "a and b", "a, b and c"
std::string listed(const std::vector<std::string>& items);
/// "24.1 us"
std::string duration_text(double seconds);
/// "12.1 us to 15.0 us"
std::string range_text(double low_seconds, double high_seconds);
std::string range_text(const Profile& profile);
/// "61%", for a share from 0 to 1.
std::string percent(double share);
/// `part / whole`, or 0 if `whole` is 0.
double share_of(std::uint64_t part, std::uint64_t whole);
/// "256" or "16x16".
std::string extent_text(const Extent& extent);
/// "5,120 work-items in groups of 64", or "5,120 threads in blocks of 64".
std::string launch_text(const Launch& launch, bool is_cuda);

/// "3.1 times as fast, 12,000 cycles"
std::string gain_text(const Gain& gain);

/// "2,720 executed: 2,560 before reads and 160 before barriers.", and why; empty if there are none.
std::string acks_text(const Acknowledgements& acks);

/// Words for a stall reason that complete the sentence "wavefronts wait for ...".
std::string_view awaited(Stall reason);
std::string_view name_of(Severity severity);

} // namespace stagesim::sim::report
