#include "sim/trials/left_out/blame.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace stagesim::sim::left_out {
namespace {

using findings::Kind;
using inputs::Contents;
using Lines = std::set<std::pair<std::string, unsigned>>;

Lines lines_of(const Finding& finding) {
    Lines lines;
    for (const FindingLocation& place : finding.locations) {
        if (place.role != "call") {
            lines.emplace(place.file, place.line);
        }
    }
    return lines;
}

/// A run whose findings can be looked up, since a long kernel may have thousands.
struct IndexedRun : Run {
    explicit IndexedRun(const Run& run) : Run(run) {
        for (const Finding& finding : outcome.findings) {
            positions.try_emplace({finding.kind, lines_of(finding)}, &finding - outcome.findings.data());
        }
    }

    std::map<std::pair<std::string, Lines>, std::size_t> positions;
};

const Finding* find_in(const IndexedRun& run, const Finding& finding) {
    const auto found = run.positions.find({finding.kind, lines_of(finding)});
    return found == run.positions.end() ? nullptr : &run.outcome.findings[found->second];
}

/// Whether a made-up operand of this instruction can be the whole cause of such a finding.
bool can_cause(const isa::Instruction& instruction, Kind kind) {
    const isa::Unit unit = isa::info(instruction.opcode).unit;
    if (kind == Kind::division_by_zero) {
        return isa::has_trait(instruction.opcode, isa::Trait::divides);
    }
    if (kind == Kind::assertion_failure) {
        return instruction.opcode == isa::Opcode::trap;
    }
    if (kind == Kind::deadlock) {
        return isa::is_terminator(instruction.opcode);
    }
    const bool follows_address = kind == Kind::out_of_bounds || kind == Kind::misaligned_access ||
                                 kind == Kind::invalid_copy || kind == Kind::uninitialized_read;
    return follows_address &&
           (unit == isa::Unit::memory || unit == isa::Unit::copy || unit == isa::Unit::mbarrier);
}

/// One line may hold a made-up index into one array, and the kernel's own overrun of another.
bool may_be_witness(const Runner& runner, std::size_t instruction, const Finding& finding) {
    const std::vector<isa::ArrayId>& targets = runner.influence().targets[instruction];
    if (findings::kind_of(finding) != Kind::out_of_bounds || !finding.witness.element || targets.empty()) {
        return true;
    }
    return std::ranges::any_of(targets, [&](isa::ArrayId array) {
        return runner.launch().space[array].declaration->name == finding.witness.element->array;
    });
}

Sources sources_of(const Runner& runner, const Finding& finding) {
    const checks::CheckedLaunch& launch = runner.launch();
    const Kind kind = findings::kind_of(finding);
    const Lines lines = lines_of(finding);
    Sources sources;
    for (std::size_t index = 0; index < launch.instructions.size(); ++index) {
        const Sources& own = runner.influence().of_instruction[index];
        const isa::Location& place = launch.program.locations[launch.instructions[index]->location];
        if (own.any() != 0 && place.line != 0 && can_cause(*launch.instructions[index], kind) &&
            lines.contains({launch.program.files[place.file].path, place.line}) &&
            may_be_witness(runner, index, finding)) {
            sources |= own;
        }
    }
    // An element also stays unwritten if made-up indices sent the writes elsewhere.
    for (isa::ArrayId array = 0; kind == Kind::uninitialized_read && array < launch.space.arrays().size();
         ++array) {
        if (finding.witness.element &&
            finding.witness.element->array == launch.space[array].declaration->name) {
            sources |= runner.influence().of_writes[array];
        }
    }
    return sources;
}

/// Whether the run went to its end without the finding.
bool is_free_of(const IndexedRun& run, const Finding& finding) {
    return run.outcome.finished && run.failure.empty() && find_in(run, finding) == nullptr;
}

bool is_only_made_up(const Finding& finding, const Sources& sources, std::span<const IndexedRun> runs) {
    // An assertion on the contents says what the real ones are like, and none that were tried may be so.
    if (findings::kind_of(finding) == Kind::assertion_failure) {
        return sources.any() != 0;
    }
    return std::ranges::any_of(runs, [&](const IndexedRun& run) {
        // A fault that shows with the tamest values is the kernel's own, though others may branch around it.
        const bool is_tame = run.contents == Contents::counting || run.contents == Contents::ones ||
                             run.contents == Contents::end_marks;
        return (sources.data != 0 || (sources.control != 0 && is_tame)) && is_free_of(run, finding);
    });
}

void name_contents(Finding& finding, const std::vector<std::string>& names, Contents contents) {
    const bool is_one = names.size() == 1;
    finding.message +=
        fmt::format(", if {} {} {}", report::listed(names), is_one ? "holds" : "hold", words_for(contents));
    finding.explanation +=
        fmt::format(" Those contents are made up, since {} left out. {}ive the real ones with {}.",
                    is_one ? "the buffer was" : "the buffers were",
                    finding.severity == Severity::error ? "If they cannot occur, g"
                                                        : "To see whether the fault is real, g",
                    isa::name_of(isa::Setting::argument));
}

void make_warning(Finding& finding, const std::vector<std::string>& names, Contents contents) {
    finding.severity = Severity::warning;
    finding.fix.reset();
    name_contents(finding, names, contents);
}

bool needs_uncleared_counters(const Runner& runner, const Finding& finding,
                              std::span<const IndexedRun> runs) {
    const auto zeros = std::ranges::find(runs, Contents::zeros, &IndexedRun::contents);
    return finding.severity == Severity::error &&
           runner.influence().steering == runner.influence().counters && zeros != runs.end() &&
           is_free_of(*zeros, finding);
}

/// The finding as the report gives it; nothing if it does not hold.
std::optional<Finding> judge(const Runner& runner, Finding finding, const IndexedRun& origin,
                             std::span<const IndexedRun> runs) {
    const bool needs_contents =
        std::ranges::any_of(runs, [&](const IndexedRun& run) { return is_free_of(run, finding); });
    if (finding.severity == Severity::warning && findings::calls_redundant(findings::kind_of(finding))) {
        const auto shows = [&](const IndexedRun& run) {
            return find_in(run, finding) != nullptr;
        };
        return std::ranges::all_of(runs, shows) ? std::optional(finding) : std::nullopt;
    }
    const Sources sources = sources_of(runner, finding);
    if (is_only_made_up(finding, sources, runs)) {
        // A later run's witness on the same line may be the kernel's own fault.
        for (const IndexedRun& later : runs.subspan(&origin - runs.data() + 1)) {
            const Finding* const again = find_in(later, finding);
            if (again != nullptr && !is_only_made_up(*again, sources_of(runner, *again), runs)) {
                return judge(runner, *again, later, runs);
            }
        }
        make_warning(finding, names_in(runner, sources.any()), origin.contents);
    } else if (needs_uncleared_counters(runner, finding, runs)) {
        make_warning(finding, names_in(runner, runner.influence().counters), origin.contents);
    } else if (needs_contents || &origin != runs.data()) {
        name_contents(finding, names_in(runner, runner.influence().steering), origin.contents);
    } else if (const auto zeros = std::ranges::find(runs, Contents::zeros, &IndexedRun::contents);
               sources.data != 0 && zeros != runs.end()) {
        // The first witness may be a made-up index on the same line as the real fault.
        const Finding* const plainer = find_in(*zeros, finding);
        finding = plainer != nullptr ? *plainer : finding;
    }
    return finding;
}

} // namespace

std::string_view words_for(Contents contents) {
    switch (contents) {
    case Contents::counting:
        return "values that count up";
    case Contents::zeros:
        return "zeros";
    case Contents::ones:
        return "equal values, all 1";
    case Contents::tested:
        return "the values that the kernel tests for";
    case Contents::end_marks:
        return "the least value that the kernel tests for";
    case Contents::random:
        break;
    }
    return "random values";
}

bool is_same_fault(const Finding& one, const Finding& other) {
    return one.kind == other.kind && lines_of(one) == lines_of(other);
}

std::vector<std::string> names_in(const Runner& runner, BufferSet set) {
    std::vector<std::string> names;
    for (std::size_t buffer = 0; buffer < runner.buffers().size(); ++buffer) {
        if ((set & only(buffer)) != 0) {
            names.push_back(runner.buffers()[buffer].name);
        }
    }
    return names;
}

std::vector<Finding> judge_runs(const Runner& runner, std::span<const Run> plain_runs) {
    const std::vector<IndexedRun> runs(plain_runs.begin(), plain_runs.end());
    std::vector<Finding> judged;
    for (const IndexedRun& run : runs) {
        for (const Finding& finding : run.outcome.findings) {
            const auto has_shown_it = [&](const IndexedRun& earlier) {
                return find_in(earlier, finding) != nullptr;
            };
            if (std::any_of(runs.data(), &run, has_shown_it)) {
                continue;
            }
            if (std::optional<Finding> kept = judge(runner, finding, run, runs)) {
                const auto place =
                    std::ranges::upper_bound(judged, findings::kind_of(*kept), {}, findings::kind_of);
                judged.insert(place, std::move(*kept));
            }
        }
    }
    return judged;
}

} // namespace stagesim::sim::left_out
