#include "sim/report/figures.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/report/summary.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::sim::report {
namespace {

std::string against_ideal(std::uint64_t actual, std::uint64_t ideal) {
    constexpr double rounds_to_one = 1.005;
    const double ratio = share_of(actual, ideal);
    if (ratio < rounds_to_one) {
        return "none wasted";
    }
    return fmt::format("{:.2f} times the ideal {}", ratio, grouped(ideal));
}

std::string occupancy_text(const Occupancy& occupancy) {
    std::string limit = occupancy.limit == "launch" ? occupancy.resource_limit : occupancy.limit;
    std::ranges::replace(limit, '_', ' ');
    std::string cause = fmt::format("{} a unit, limited by {}", counted(occupancy.groups, "group"), limit);
    if (occupancy.limit == "launch") {
        cause = (occupancy.theoretical < 1 ? cause + "; and " : "") + "too few groups to fill the device";
    }
    return fmt::format("{} achieved, {} possible: {}", percent(occupancy.achieved),
                       percent(occupancy.theoretical), cause);
}

std::string resources_text(const Occupancy& occupancy) {
    std::string text = fmt::format("about {} an item", counted(occupancy.registers, "register"));
    if (occupancy.local_bytes != 0) {
        text += fmt::format(", {} of local memory a group", counted(occupancy.local_bytes, "byte"));
    }
    if (occupancy.barriers > 1) {
        text += fmt::format(", {} a group", counted(occupancy.barriers, "barrier"));
    }
    return text;
}

std::string private_memory_text(const Profile& profile) {
    std::string text;
    for (const PrivateMemory& part : profile.private_memory) {
        text +=
            part.array.empty()
                ? fmt::format("about {} an item are spilled to memory: more values are live than {} hold\n",
                              counted(part.bytes, "byte"), counted(profile.occupancy.registers, "register"))
                : fmt::format("line {}: {}, {} an item, lies in memory: not all its indices are constants\n",
                              part.line, part.array, counted(part.bytes, "byte"));
    }
    return text;
}

std::string bandwidth_text(const Bandwidth& bandwidth) {
    constexpr double giga = 1e9;
    const double peak = bandwidth.peak_bytes_per_second;
    return fmt::format("{:.1f} GB/s, {} of the peak of {:.0f} GB/s", bandwidth.bytes_per_second / giga,
                       percent(peak > 0 ? bandwidth.bytes_per_second / peak : 0), peak / giga);
}

std::string utilization_text(const std::vector<Utilization>& utilization) {
    constexpr double least_share = 0.01;
    std::vector<std::string> parts;
    for (const Utilization& part : utilization) {
        if (part.share >= least_share) {
            parts.push_back(fmt::format("{} {}", part.resource, percent(part.share)));
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string stalls_text(const Profile& profile) {
    constexpr double least_share = 0.02;
    std::string text = "issuing " + percent(share_of(profile.total.issued, profile.resident_cycles));
    for (const Stall reason : largest_first(profile.total.stalls)) {
        if (const double share = share_of(profile.total.stalls[reason], profile.resident_cycles);
            share >= least_share) {
            text += fmt::format(", {} {}", name_of(reason), percent(share));
        }
    }
    return text;
}

std::string copies_text(const std::vector<CopyProfile>& copies) {
    constexpr std::size_t most_shown = 6;
    std::string text;
    for (std::size_t index = 0; index < std::min(copies.size(), most_shown); ++index) {
        const CopyProfile& copy = copies[index];
        text += fmt::format("line {}: {}\n", copy.line,
                            copy.is_blocking ? "a blocking loop on this device, so none of it is overlapped"
                                             : percent(copy.overlap) + " overlapped with other work");
    }
    return copies.size() > most_shown ? text + "and " + counted(copies.size() - most_shown, "more line")
                                      : text;
}

std::string sampling_text(const Sampling& sampling) {
    if (!sampling.is_sampled()) {
        return {};
    }
    return fmt::format("{} of {} timed{}, and scaled up; {} times all", grouped(sampling.timed_groups),
                       counted(sampling.total_groups, "group"), sampling.is_truncated ? " in part" : "",
                       isa::name_of(isa::Setting::times_all_groups));
}

} // namespace

std::vector<Figure> launch_figures(const Report& report) {
    std::vector<Figure> figures;
    const auto row = [&](std::string_view label, const std::string& text) {
        if (!text.empty()) {
            figures.push_back({label, text});
        }
    };
    const Profile& profile = *report.profile;
    const Counters& total = profile.total;
    row("Launch", launch_text(report.launch, report.is_cuda));
    row("Resources", resources_text(profile.occupancy));
    row("Private", private_memory_text(profile));
    row("Occupancy", occupancy_text(profile.occupancy));
    row("Wavefronts", stalls_text(profile));
    row("Lanes",
        fmt::format("{} of {} active on average", percent(profile.lane_use), profile.wavefront_width));
    row("Acks", acks_text(profile.acks));
    if (total.local_passes > 0) {
        row("Local", fmt::format("{} through the banks, {}", counted(total.local_passes, "pass"),
                                 against_ideal(total.local_passes, total.ideal_local_passes)));
    }
    if (total.global_transactions > 0) {
        row("Global", fmt::format("{}, {}", counted(total.global_transactions, "transaction"),
                                  against_ideal(total.global_transactions, total.ideal_global_transactions)));
        row("Bandwidth", bandwidth_text(profile.bandwidth));
    }
    row("Busy", utilization_text(profile.utilization));
    row("Copies", copies_text(profile.copies));
    row("Sampled", sampling_text(profile.sampling));
    row("Caution", profile.sampling.caveat);
    row("Range", fmt::format("{}, from the errors measured on {}", range_text(profile), profile.range.basis));
    row("Model", fmt::format("{}. {}", name_of(profile.validation), profile.validation_note));
    return figures;
}

} // namespace stagesim::sim::report
