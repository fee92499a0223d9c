#include "sim/report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

namespace stagesim::sim::report {
namespace {

/// Formats a value to three significant digits in the smallest unit that fits. Each unit is 1000 times the
/// last.
std::string with_unit(double value, std::span<const std::string_view> units) {
    constexpr double rounds_to_thousand = 999.5;
    while (value >= rounds_to_thousand && units.size() > 1) {
        value /= 1000;
        units = units.subspan(1);
    }
    const int decimals = (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
    return fmt::format("{:.{}f}{}", value, decimals, units.front());
}

} // namespace

std::string grouped(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string compact(std::uint64_t number) {
    constexpr std::uint64_t largest_exact = 9'999;
    constexpr std::array<std::string_view, 7> units{"", "k", "M", "G", "T", "P", "E"};
    return number <= largest_exact ? grouped(number) : with_unit(static_cast<double>(number), units);
}

std::string counted(std::uint64_t number, std::string_view noun) {
    const char* const ending = noun.ends_with('s') || noun.ends_with("ch") ? "es" : "s";
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : ending);
}

std::string listed(const std::vector<std::string>& items) {
    if (items.size() < 2) {
        return items.empty() ? "" : items.front();
    }
    return fmt::format("{} and {}", fmt::join(std::span(items).first(items.size() - 1), ", "), items.back());
}

std::string range_text(double low_seconds, double high_seconds) {
    return fmt::format("{} to {}", duration_text(low_seconds), duration_text(high_seconds));
}

std::string range_text(const Profile& profile) {
    return range_text(profile.range.low * profile.seconds, profile.range.high * profile.seconds);
}

std::string duration_text(double seconds) {
    constexpr std::array<std::string_view, 4> units{" ns", " us", " ms", " s"};
    return with_unit(seconds * 1e9, units);
}

std::string percent(double share) {
    return share > 0 && share < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * share);
}

double share_of(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string extent_text(const Extent& extent) {
    if (extent.z != 1) {
        return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
    }
    return extent.y != 1 ? fmt::format("{}x{}", extent.x, extent.y) : std::to_string(extent.x);
}

std::string launch_text(const Launch& launch, bool is_cuda) {
    const std::string item = is_cuda ? "thread" : "work-item";
    const bool is_flat = launch.global.x == launch.global.count();
    const std::string items =
        is_flat ? counted(launch.global.x, item) : fmt::format("{} {}s", extent_text(launch.global), item);
    const Extent& first = launch.offset;
    return fmt::format("{} in {} of {}{}", items, is_cuda ? "blocks" : "groups", extent_text(launch.local),
                       launch.has_offset() ? fmt::format(", from ({},{},{})", first.x, first.y, first.z)
                                           : "");
}

std::string gain_text(const Gain& gain) {
    return fmt::format("{:.2f} times as fast, {}", gain.speedup(), counted(gain.cycles, "cycle"));
}

std::string acks_text(const Acknowledgements& acks) {
    std::vector<std::string> parts;
    for (const auto& [count, place] :
         {std::pair(acks.before_reads, " before reads"), std::pair(acks.before_barriers, " before barriers"),
          std::pair(acks.in_source, " from the source")}) {
        if (count > 0) {
            parts.push_back(grouped(count) + place);
        }
    }
    return parts.empty() ? ""
                         : fmt::format("{} executed: {}. {}", grouped(acks.executed()), listed(parts),
                                       acks.explanation);
}

std::string_view awaited(Stall reason) {
    constexpr std::array<std::string_view, stall_reasons.size()> phrases{
        "loads from global memory",
        "a copy to finish",
        "their writes to be acknowledged",
        "loads from local memory, or shuffles",
        "the extra passes of bank conflicts",
        "room in the local-memory queue",
        "room in the global-memory queue",
        "the rest of their work-group",
        "the results of arithmetic",
        "a busy arithmetic unit",
        "their next instruction",
        "their turn to issue",
    };
    return phrases[static_cast<unsigned>(reason)];
}

std::string_view name_of(Severity severity) {
    return severity == Severity::error ? "error" : "warning";
}

} // namespace stagesim::sim::report
