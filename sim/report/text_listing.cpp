#include "sim/report/summary.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

#include <span>

namespace stagesim::sim {
namespace {

constexpr std::size_t most_lines_listed = 10;
constexpr std::size_t most_instructions_listed = 4;
/// Below this share of the kernel's wavefront-cycles, a line or an instruction is not worth its room.
constexpr double least_listed_share = 0.004;
constexpr std::size_t listing_text_width = 56;

std::uint64_t wavefront_cycles(const Counters& counters) {
    return counters.issued + counters.stalls.total();
}

/// The costliest few, still in their order.
template <class Row>
std::vector<const Row*> costliest(std::vector<const Row*> rows, std::size_t most,
                                  std::uint64_t least_cycles) {
    std::erase_if(rows, [=](const Row* row) { return wavefront_cycles(*row) <= least_cycles; });
    std::ranges::sort(rows, [](const Row* a, const Row* b) {
        return std::pair(wavefront_cycles(*b), a) < std::pair(wavefront_cycles(*a), b);
    });
    rows.resize(std::min(rows.size(), most));
    std::ranges::sort(rows);
    return rows;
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
    const auto cause = std::ranges::find(waiting.causes, reason, &StallCause::reason);
    if (cause == waiting.causes.end() || cause->index == waiting.index ||
        cause->index >= profile.instructions.size()) {
        return {};
    }
    const InstructionProfile& awaited = profile.instructions[cause->index];
    return fmt::format(" for #{} {} (line {})", awaited.index, awaited.opcode, awaited.line);
}

/// What an instruction waited for, and what it wasted.
std::vector<std::string> remarks(const Profile& profile, const InstructionProfile& instruction,
                                 bool is_full) {
    const double least_share = is_full ? 0 : 0.1;
    std::vector<std::string> result;
    for (const Stall reason : largest_first(instruction.stalls)) {
        if (share_of(instruction.stalls[reason], instruction.stalls.total()) > least_share) {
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

} // namespace

void write_listing(Terminal& out, const Profile& profile, const TextOptions& options) {
    const std::vector<LineProfile> lines = line_profiles(profile);
    const auto least_cycles =
        static_cast<std::uint64_t>(least_listed_share * static_cast<double>(wavefront_cycles(profile.total)));
    std::vector<const LineProfile*> listed(lines.size());
    std::ranges::transform(lines, listed.begin(), [](const LineProfile& line) { return &line; });
    if (!options.is_full) {
        listed = costliest(listed, most_lines_listed, least_cycles);
    }

    const std::string* file = nullptr;
    std::size_t instructions_listed = 0;
    for (const LineProfile* line : listed) {
        if (file == nullptr || *file != line->file) {
            file = &line->file;
            out.gap();
            out.write(fitted(file->substr(file->rfind('/') + 1), listing_text_width), Ink::strong);
            out.write(columns("executed", "stalled", "hidden"), Ink::strong).end_line();
        }
        const std::string source =
            line->line == 0 ? "       (no source line)" : fmt::format("{:>4} | {}", line->line, line->source);
        // A line has no count of its own, so its source may run on into that column.
        const std::string counts = count_columns(*line, "").substr(std::string_view("executed").size());
        out.write(fitted(source, terminal_columns - counts.size()) + counts, Ink::strong).end_line();
        for (const InstructionProfile* instruction :
             options.is_full ? line->instructions
                             : costliest(line->instructions, most_instructions_listed, least_cycles)) {
            write_instruction(out, profile, *instruction, options.is_full);
            ++instructions_listed;
        }
    }
    out.gap();
    std::string legend =
        "'executed' counts wavefronts, 'stalled' their cycles of waiting, and 'hidden' the part "
        "that other wavefronts filled.";
    if (instructions_listed < profile.instructions.size()) {
        legend += fmt::format(" These are the costliest {} of {}; --full lists them all.",
                              instructions_listed, counted(profile.instructions.size(), "instruction"));
    }
    out.wrap(legend, Ink::faint);
}

} // namespace stagesim::sim
