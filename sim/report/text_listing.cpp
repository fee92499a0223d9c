#include "isa/program/setting_names.hpp"
#include "sim/report/summary.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

#include <set>

namespace stagesim::sim::report {
namespace {

constexpr std::size_t costly_lines_listed = 6;
constexpr std::size_t costly_instructions_listed = 12;
/// Below this share of the kernel's wavefront-cycles, a line or an instruction is not listed.
constexpr double least_listed_share = 0.01;
constexpr std::size_t listing_text_width = 56;

/// Leaves out `not_selected` stalls, which only mean that other wavefronts had work to do.
std::uint64_t wavefront_cycles(const Counters& counters) {
    return counters.issued + counters.stalls.total() - counters.stalls[Stall::not_selected];
}

template <class Row>
std::set<const Row*> costliest(const std::vector<Row>& rows, std::size_t most, const Profile& profile) {
    std::vector<const Row*> costly;
    for (const Row& row : rows) {
        if (share_of(wavefront_cycles(row), wavefront_cycles(profile.total)) >= least_listed_share) {
            costly.push_back(&row);
        }
    }
    std::ranges::sort(costly, [](const Row* a, const Row* b) {
        return std::pair(wavefront_cycles(*b), a) < std::pair(wavefront_cycles(*a), b);
    });
    costly.resize(std::min(costly.size(), most));
    return {costly.begin(), costly.end()};
}

/// The costliest instructions, and the instruction that each of them waited for most.
std::set<const InstructionProfile*> notable_instructions(const Profile& profile) {
    const auto costly = costliest(profile.instructions, costly_instructions_listed, profile);
    auto notable = costly;
    for (const InstructionProfile* instruction : costly) {
        if (const auto* cause =
                most_awaited_instruction(profile, *instruction, instruction->stalls.largest())) {
            notable.insert(cause);
        }
    }
    return notable;
}

std::string columns(std::string_view executed, std::string_view stalled, std::string_view hidden) {
    return fmt::format("{:>9}{:>8}{:>7}", executed, stalled, hidden);
}

std::string count_columns(const Counters& counters, std::string_view executed) {
    const std::uint64_t stalled = counters.stalls.total();
    if (stalled == 0) {
        return columns(executed, "0", "");
    }
    const std::uint64_t hidden = stalled - std::min(stalled, counters.exposed.total());
    return columns(executed, compact(stalled), percent(share_of(hidden, stalled)));
}

std::string cause_text(const Profile& profile, const InstructionProfile& waiting, Stall reason) {
    const InstructionProfile* cause = most_awaited_instruction(profile, waiting, reason);
    if (cause == nullptr || cause->index == waiting.index) {
        return {};
    }
    return fmt::format(" for #{} {} (line {})", cause->index, cause->opcode, cause->line);
}

/// What an instruction waited for, and what it wasted.
std::vector<std::string> remarks(const Profile& profile, const InstructionProfile& instruction,
                                 bool is_full) {
    const double least_share = is_full ? 0 : 0.1;
    const bool is_costly =
        share_of(wavefront_cycles(instruction), wavefront_cycles(profile.total)) >= least_listed_share;
    std::vector<std::string> result;
    for (const Stall reason : largest_first(instruction.stalls)) {
        if ((is_full || is_costly) &&
            share_of(instruction.stalls[reason], instruction.stalls.total()) > least_share) {
            result.push_back(fmt::format("{} {}{}", name_of(reason), compact(instruction.stalls[reason]),
                                         cause_text(profile, instruction, reason)));
        }
    }
    const auto note_waste = [&](std::uint64_t actual, std::uint64_t ideal, std::string_view unit) {
        if (ideal > 0 && share_of(actual, ideal) > 1 + least_share) {
            result.push_back(fmt::format("{} {} where {} would do", compact(actual), unit, compact(ideal)));
        }
    };
    note_waste(instruction.local_passes, instruction.ideal_local_passes, "passes");
    note_waste(instruction.global_transactions, instruction.ideal_global_transactions, "transactions");
    return result;
}

void write_instruction(Terminal& out, const Profile& profile, const InstructionProfile& instruction,
                       bool is_full) {
    const std::string text = fmt::format("{:>9} {}", fmt::format("#{}", instruction.index), instruction.text);
    out.write(fitted(text, listing_text_width));
    out.write(count_columns(instruction, compact(instruction.executed))).end_line();
    for (const std::string& remark : remarks(profile, instruction, is_full)) {
        out.write("            ").wrap(remark, Ink::cyan);
    }
}

void write_source_line(Terminal& out, const LineProfile& line) {
    const std::string source =
        line.line == 0 ? "       (no source line)" : fmt::format("{:>4} | {}", line.line, line.source);
    // A source line has no execution count, so its text may extend into that column.
    const std::string counts = count_columns(line, "").substr(std::string_view("executed").size());
    out.write(fitted(source, terminal_columns - counts.size()) + counts, Ink::strong).end_line();
}

} // namespace

void write_listing(Terminal& out, const Profile& profile, const TextOptions& options) {
    const std::vector<LineProfile> lines = line_profiles(profile);
    const auto costly_lines = costliest(lines, costly_lines_listed, profile);
    const auto notable = notable_instructions(profile);
    const auto is_listed = [&](const InstructionProfile* row) {
        return options.is_full || notable.contains(row);
    };

    const std::string* file = nullptr;
    bool has_extra = false;
    for (const LineProfile& line : lines) {
        if (!costly_lines.contains(&line) && std::ranges::none_of(line.instructions, is_listed)) {
            continue;
        }
        if (file == nullptr || *file != line.file) {
            file = &line.file;
            out.gap();
            out.write(fitted(file->substr(file->rfind('/') + 1), listing_text_width), Ink::strong);
            out.write(columns("executed", "stalled", "hidden"), Ink::strong).end_line();
        }
        write_source_line(out, line);
        for (const InstructionProfile* instruction : line.instructions) {
            if (is_listed(instruction)) {
                write_instruction(out, profile, *instruction, options.is_full);
                has_extra = has_extra || instruction->opcode == "extra";
            }
        }
    }
    out.gap();
    std::string legend =
        "'executed' counts wavefronts, 'stalled' their cycles of waiting, and 'hidden' the part "
        "that other wavefronts filled.";
    if (has_extra) {
        legend += " An 'extra' is a step that the device's compiler adds, and that the source does not show.";
    }
    if (!options.is_full && notable.size() < profile.instructions.size()) {
        legend += fmt::format(" These are the {} of {} that matter most; {} lists them all.", notable.size(),
                              counted(profile.instructions.size(), "instruction"),
                              isa::name_of(isa::Setting::full_text));
    }
    out.wrap(legend, Ink::faint);
}

} // namespace stagesim::sim::report
