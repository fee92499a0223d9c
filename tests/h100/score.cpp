#include "tests/h100/score.hpp"

#include "sim/session/simulate.hpp"
#include "tests/support/launch_line.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <regex>

namespace stagesim::test {
namespace {

/// Variants that are closer than this on the card are not ranked.
constexpr double distinct_ratio = 1.1;
constexpr double count_tolerance = 0.02;
/// The readings are rounded.
constexpr double occupancy_tolerance = 0.005;

using Distribution = std::map<std::string, double>;

/// Reasons that mean the same in stagesim's words and in Nsight Compute's.
std::string class_of(std::string_view reason) {
    constexpr std::array global{"global_memory", "async_copy",      "global_queue",
                                "wait_ack",      "long_scoreboard", "lg_throttle",
                                "tex_throttle",  "membar",          "drain"};
    constexpr std::array local{"local_memory", "bank_conflict", "local_queue", "short_scoreboard",
                               "mio_throttle"};
    if (std::ranges::count(global, reason) != 0) {
        return "global";
    }
    if (std::ranges::count(local, reason) != 0) {
        return "local";
    }
    return reason == "barrier" ? "barrier" : "other";
}

struct StallShares {
    Distribution by_reason;
    /// Without barriers, whose wait the card charges to whatever comes next.
    Distribution by_line;

    void add(const std::string& line, std::string_view reason, double amount) {
        by_reason[class_of(reason)] += amount;
        by_line[line] += reason == "barrier" ? 0 : amount;
    }
};

double total_of(const Distribution& distribution) {
    double total = 0;
    for (const auto& [key, amount] : distribution) {
        total += amount;
    }
    return total;
}

double overlap(const Distribution& ours, Distribution theirs) {
    const double our_total = total_of(ours);
    const double their_total = total_of(theirs);
    double common = 0;
    for (const auto& [key, amount] : ours) {
        common += std::min(amount / our_total, theirs[key] / their_total);
    }
    return common;
}

Profile profile_of(const std::string& path, const std::string& device) {
    const auto launches = test_support::texts_after(sim::inputs::read_text(path), "// launch:");
    tools::request::Request request =
        test_support::request_for(path, launches.begin()->second + " --device " + device);
    request.options.advises = false;
    const tools::request::LoadedKernel loaded = tools::request::load_kernel(request);
    const sim::inputs::Inputs inputs =
        tools::request::make_inputs(request, loaded, tools::request::choose_launch(request, loaded));
    return sim::session::simulate(Task::profile, loaded.kernel, inputs, request.options)
        .profile.value_or(Profile{});
}

KernelScore compare(const std::string& name, const Profile& profile, const nlohmann::json& measured) {
    const double cycles = measured.at("cycles");
    const auto predicted = static_cast<double>(profile.cycles);
    KernelScore score{name, cycles, predicted};
    score.occupancy_agrees =
        std::abs(profile.occupancy.theoretical - measured.at("occupancy_theoretical").get<double>()) <
        occupancy_tolerance;
    score.is_in_range = profile.range.low * predicted <= cycles && cycles <= profile.range.high * predicted;
    if (!measured.contains("lines")) {
        return score;
    }
    StallShares ours;
    for (const InstructionProfile& row : profile.instructions) {
        for (const Stall reason : stall_reasons) {
            ours.add(std::to_string(row.line), name_of(reason), static_cast<double>(row.stalls[reason]));
        }
    }
    StallShares theirs;
    for (const auto& line : measured.at("lines").items()) {
        for (const auto& stall : line.value().at("stalls").items()) {
            if (stall.key() != "selected") {
                theirs.add(line.key(), stall.key(), stall.value());
            }
        }
    }
    const auto agrees = [&](std::uint64_t count, const char* field) {
        const double wanted = measured.at(field);
        return std::abs(static_cast<double>(count) - wanted) <= count_tolerance * wanted;
    };
    score.reasons = overlap(ours.by_reason, theirs.by_reason);
    score.lines = overlap(ours.by_line, theirs.by_line);
    score.passes_agree = agrees(profile.total.local_passes, "shared_wavefronts");
    score.sectors_agree = agrees(profile.total.global_transactions, "global_sectors");
    return score;
}

std::string family_of(const KernelScore& kernel) {
    return kernel.name.substr(0, kernel.name.find("__"));
}

double share_of_pairs_in_order(std::span<const KernelScore> kernels) {
    double pairs = 0;
    double right = 0;
    for (const KernelScore& fast : kernels) {
        for (const KernelScore& slow : kernels) {
            if (family_of(fast) == family_of(slow) &&
                slow.measured_cycles > distinct_ratio * fast.measured_cycles) {
                pairs += 1;
                right += fast.predicted_cycles < slow.predicted_cycles ? 1 : 0;
            }
        }
    }
    return pairs == 0 ? 1 : right / pairs;
}

} // namespace

std::vector<KernelScore> score_kernels(const std::string& set, const std::string& names,
                                       const std::string& device) {
    const std::string folder = "tests/h100/" + set;
    const std::string file = device == "h100" ? "/measured.json" : "/measured_" + device + ".json";
    const nlohmann::json readings = nlohmann::json::parse(std::ifstream(folder + file));
    const std::regex wanted(names);
    std::vector<KernelScore> scores;
    for (const auto& kernel : readings.at("kernels").items()) {
        if (std::regex_search(kernel.key(), wanted)) {
            const Profile profile = profile_of(fmt::format("{}/kernels/{}.cu", folder, kernel.key()), device);
            scores.push_back(compare(kernel.key(), profile, kernel.value()));
        }
    }
    return scores;
}

SetScore summarize(std::span<const KernelScore> kernels) {
    const double each = 1 / static_cast<double>(kernels.size());
    SetScore score{.pairs = share_of_pairs_in_order(kernels)};
    for (const KernelScore& kernel : kernels) {
        score.error += each * std::abs(kernel.error());
        score.reasons += each * kernel.reasons;
        score.lines += each * kernel.lines;
        score.passes += kernel.passes_agree ? each : 0;
        score.sectors += kernel.sectors_agree ? each : 0;
        score.occupancy += kernel.occupancy_agrees ? each : 0;
        score.in_range += kernel.is_in_range ? each : 0;
    }
    return score;
}

std::string table_of(std::span<const KernelScore> kernels) {
    const SetScore all = summarize(kernels);
    const bool has_lines = all.reasons != 0;
    std::string table = "kernel                      measured predicted   error reasons lines\n";
    for (const KernelScore& kernel : kernels) {
        table += fmt::format("{:26} {:9.0f} {:9.0f} {:+6.1f}%", kernel.name, kernel.measured_cycles,
                             kernel.predicted_cycles, 100 * kernel.error());
        if (has_lines) {
            table += fmt::format(" {:6.0f}% {:4.0f}%{}{}", 100 * kernel.reasons, 100 * kernel.lines,
                                 kernel.passes_agree ? "" : " passes off",
                                 kernel.sectors_agree ? "" : " sectors off");
        }
        table += fmt::format("{}{}\n", kernel.occupancy_agrees ? "" : " occupancy off",
                             kernel.is_in_range ? "" : " out of range");
    }
    table += fmt::format("{} kernels: error {:.1f}%, in range {:.1f}%, pairs {:.1f}%, occupancy {:.1f}%",
                         kernels.size(), 100 * all.error, 100 * all.in_range, 100 * all.pairs,
                         100 * all.occupancy);
    if (has_lines) {
        table += fmt::format(", reasons {:.1f}%, lines {:.1f}%, passes {:.1f}%, sectors {:.1f}%",
                             100 * all.reasons, 100 * all.lines, 100 * all.passes, 100 * all.sectors);
    }
    return table + "\n";
}

} // namespace stagesim::test
