#include "sim/report/page/page_data.hpp"

#include "isa/program/listing.hpp"
#include "sim/launch/invocation.hpp"
#include "sim/report/figures.hpp"
#include "sim/report/json.hpp"
#include "sim/report/page/steps_data.hpp"
#include "sim/report/scope.hpp"
#include "sim/report/wording.hpp"
#include "sim/trials/history/inspection.hpp"

#include <fmt/format.h>

#include <utility>

namespace stagesim::sim::page {
namespace {

constexpr std::size_t findings_bytes = 200'000;
constexpr std::size_t listing_bytes = 600'000;
constexpr std::size_t accesses_bytes = 400'000;
constexpr std::size_t arrays_bytes = 50'000;
constexpr std::size_t most_blocks_named = 5'000;
constexpr std::size_t most_causes_linked = 3;

/// JSON with every "<" escaped, so that it cannot contain "</script>" or "<!--".
std::string script_text(const report::Json& json) {
    std::string text;
    for (const char letter : report::json_text(json, -1)) {
        text += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
    }
    return text;
}

/// The first items that fit, and how many did not.
template <class Items, class Convert>
report::Json as_many_as_fit(const Items& items, std::size_t bytes, Convert convert) {
    report::Json shown = report::Json::array();
    for (const auto& item : items) {
        report::Json json = convert(item);
        const std::size_t size = script_text(json).size();
        if (size > bytes) {
            break;
        }
        bytes -= size;
        shown.push_back(std::move(json));
    }
    const std::size_t omitted = items.size() - shown.size();
    return {{"items", std::move(shown)}, {"omitted", omitted}};
}

/// A file's position among the page's sources, by which the page refers to it.
std::ptrdiff_t file_number(const Report& report, const std::string& path) {
    const isa::Program* program = program_of(report);
    return program == nullptr
               ? 0
               : std::ranges::find(program->files, path, &isa::SourceFile::path) - program->files.begin();
}

report::Json profiled_listing(const Report& report) {
    std::vector<const InstructionProfile*> worst_first;
    for (const InstructionProfile& instruction : report.profile->instructions) {
        worst_first.push_back(&instruction);
    }
    std::ranges::sort(worst_first, std::greater(), [](const InstructionProfile* instruction) {
        return std::pair(instruction->issued + instruction->stalls.total(), instruction->index);
    });
    return as_many_as_fit(worst_first, listing_bytes, [&](const InstructionProfile* instruction) {
        std::vector<StallCause> causes = instruction->causes;
        if (const auto* most = report::most_awaited_instruction(*report.profile, *instruction,
                                                                instruction->stalls.largest())) {
            const auto chief = std::ranges::find(causes, most->index, &StallCause::index);
            std::rotate(causes.begin(), chief, chief + 1);
        }
        causes.resize(std::min(causes.size(), most_causes_linked));
        return report::Json{{"index", instruction->index},
                            {"text", instruction->text},
                            {"note", instruction->note},
                            {"file", file_number(report, instruction->file)},
                            {"line", instruction->line},
                            {"executed", instruction->executed},
                            {"issued", instruction->issued},
                            {"stalls", instruction->stalls.cycles},
                            {"exposed", instruction->exposed.cycles},
                            {"causes", report::json_array(causes, [](const StallCause& cause) {
                                 return report::Json{{"index", cause.index},
                                                     {"reason", cause.reason},
                                                     {"cycles", cause.cycles}};
                             })}};
    });
}

report::Json written_listing(const isa::Program& program) {
    std::vector<std::pair<const isa::Block*, const isa::Instruction*>> instructions;
    for (const isa::Block& block : program.blocks) {
        for (const isa::Instruction& instruction : block.instructions) {
            instructions.emplace_back(&block, &instruction);
        }
    }
    std::uint32_t index = 0;
    return as_many_as_fit(instructions, listing_bytes, [&](const auto& entry) {
        const isa::Location& location = program.locations[entry.second->location];
        return report::Json{{"index", index++},
                            {"text", isa::instruction_text(program, *entry.first, *entry.second)},
                            {"file", location.file},
                            {"line", location.line}};
    });
}

/// The index of each block's first instruction, which is where branches lead.
std::vector<std::size_t> block_starts(const isa::Program& program) {
    std::vector<std::size_t> starts;
    std::size_t index = 0;
    for (const isa::Block& block :
         std::span(program.blocks).first(std::min(program.blocks.size(), most_blocks_named))) {
        starts.push_back(std::exchange(index, index + block.instructions.size()));
    }
    return starts;
}

/// An interval is four numbers in a row's list: the gap before it, its length, its instruction and its
/// reason.
report::Json timeline_json(const Timeline& timeline) {
    const auto row_json = [](const Timeline::Wavefront& row) {
        std::vector<std::int64_t> numbers;
        std::uint64_t now = 0;
        for (const Timeline::Interval& interval : row.intervals) {
            numbers.insert(
                numbers.end(),
                {static_cast<std::int64_t>(interval.begin - now),
                 static_cast<std::int64_t>(interval.end - interval.begin), interval.index,
                 interval.reason ? static_cast<int>(*interval.reason) : std::ssize(stall_reasons)});
            now = interval.end;
        }
        return report::Json::array({row.group, row.wavefront, numbers});
    };
    const auto flight_json = [](const Timeline::Copy& copy) {
        return report::Json::array({copy.group, copy.wavefront, copy.index, copy.begin, copy.end});
    };
    return {{"rows", report::json_array(timeline.wavefronts, row_json)},
            {"copies", report::json_array(timeline.copies, flight_json)},
            {"truncated", timeline.is_truncated}};
}

report::Json figures_json(const Report& report) {
    const Profile& profile = *report.profile;
    const report::MainCause cause = report::main_cause(profile);
    const auto place = [](const report::LineProfile& line) {
        return report::Json{{"file", line.file}, {"line", line.line}};
    };
    return {{"time", report::duration_text(profile.seconds)},
            {"range", report::range_text(profile)},
            {"cycles", profile.cycles},
            {"overheadCycles", profile.overhead_cycles},
            {"residentCycles", profile.resident_cycles},
            {"issued", profile.total.issued},
            {"stalls", profile.total.stalls.cycles},
            {"exposed", profile.total.exposed.cycles},
            {"cause",
             {{"name", cause.name()},
              {"share", cause.share},
              {"runnerUp", cause.runner_up ? name_of(*cause.runner_up) : ""},
              {"runnerUpShare", cause.runner_up_share},
              {"bottleneck", report::bottleneck(profile)},
              {"waiting", place(cause.waiting)},
              {"awaited", place(cause.awaited)}}},
            {"width", profile.wavefront_width},
            {"validation", name_of(profile.validation)},
            {"figures", json_array(report::launch_figures(report),
                                   [](const report::Figure& figure) {
                                       return report::Json::array({figure.label, figure.text});
                                   })},
            {"timeline", timeline_json(profile.timeline)}};
}

std::string_view use_name(isa::Opcode opcode) {
    if (opcode == isa::Opcode::atomic) {
        return "atomic on";
    }
    return opcode == isa::Opcode::load ? "read of" : "write to";
}

/// A stretch of memory is a list: its first byte's offset in the array, its size, and its lanes.
report::Json service_json(const trace::Service& service) {
    std::vector<unsigned> lanes;
    for (const unsigned lane : memory::EachLane(service.lanes)) {
        lanes.push_back(lane);
    }
    return report::Json::array({isa::offset_of(service.address), service.bytes, lanes});
}

report::Json access_json(const history::AccessSample& access) {
    const auto offset_json = [](const std::optional<std::int64_t>& offset) {
        return offset ? report::Json(*offset) : report::Json();
    };
    const auto pass_json = [](const trace::Pass& pass) {
        return report::Json{{"words", report::json_array(pass.words, service_json)},
                            {"isExtra", pass.is_extra}};
    };
    return {{"index", access.index},
            {"use", use_name(access.opcode)},
            {"array", access.array},
            {"wavefront", access.wavefront},
            {"banked", access.is_banked},
            {"bytes", access.bytes},
            {"count", access.count},
            {"ideal", access.ideal},
            {"offsets", report::json_array(access.offsets, offset_json)},
            {"passes", report::json_array(access.passes, pass_json)},
            {"repeats", access.repeats},
            {"transactions", report::json_array(access.transactions, service_json)}};
}

report::Json accesses_json(const history::Inspection& inspection) {
    std::vector<history::AccessSample> worst_first = inspection.accesses;
    std::ranges::sort(worst_first, {}, [](const history::AccessSample& access) {
        return std::pair(std::int64_t{access.ideal} - access.count, access.index);
    });
    report::Json json = as_many_as_fit(worst_first, accesses_bytes, access_json);
    json.update({{"banks", inspection.banks},
                 {"bankBytes", inspection.bank_bytes},
                 {"segmentBytes", inspection.segment_bytes},
                 {"lanesInOrder", inspection.lanes_in_order}});
    return json;
}

/// "5", or "(2,1)" in a grid of more dimensions.
std::string group_text(const Report& report) {
    const Extent groups = report.launch.groups();
    const Position id = launch::coordinates(report.inspection->group, groups);
    if (groups.z > 1) {
        return fmt::format("({},{},{})", id[0], id[1], id[2]);
    }
    return groups.y > 1 ? fmt::format("({},{})", id[0], id[1]) : std::to_string(id[0]);
}

/// A cell is a list: array, element, three numbers each for writers and readers, 1 if it is read
/// unwritten or 2 if out of bounds, and perhaps three numbers for each side of a race.
report::Json phase_json(const history::Phase& phase) {
    report::Json cells = report::Json::array();
    for (const auto& [place, cell] : phase.cells) {
        std::vector<std::int64_t> numbers{place.first,
                                          place.second,
                                          cell.writers.first,
                                          cell.writers.line,
                                          cell.writers.count,
                                          cell.readers.first,
                                          cell.readers.line,
                                          cell.readers.count,
                                          (cell.is_read_unwritten ? 1 : 0) + (cell.is_out_of_bounds ? 2 : 0)};
        if (cell.race) {
            for (const history::CellRace::Access& side : {cell.race->first, cell.race->second}) {
                numbers.insert(numbers.end(), {side.item, side.line, side.writes ? 1 : 0});
            }
        }
        cells.push_back(numbers);
    }
    return {{"barrier", phase.barrier_line}, {"cells", std::move(cells)}};
}

report::Json local_json(const history::Inspection& inspection) {
    const history::LocalHistory& history = inspection.local;
    const auto array_json = [&](const auto& size) {
        const isa::Array& array = inspection.kernel.program().arrays[size.first];
        return report::Json{
            {"id", size.first}, {"name", array.name}, {"shape", array.shape}, {"size", size.second}};
    };
    return {{"arrays", as_many_as_fit(history.sizes, arrays_bytes, array_json)["items"]},
            {"phases", report::json_array(history.phases, phase_json)},
            {"truncated", history.is_truncated}};
}

report::Json shown_finding_json(Finding finding) {
    finding.locations = report::distinct_places(finding);
    return report::finding_json(finding);
}

report::Json reasons_json() {
    report::Json reasons = report::Json::array();
    for (const Stall reason : stall_reasons) {
        reasons.push_back({{"name", name_of(reason)}, {"awaited", report::awaited(reason)}});
    }
    return reasons;
}

std::string extent_text(const Report& report) {
    if (report::has_several_launches(report)) {
        return "The kernels are listed below";
    }
    return report::has_no_launch(report) ? "No launch" : report::launch_text(report.launch, report.is_cuda);
}

report::Json kernels_json(const Report& report) {
    const std::vector<const Report*> details = detailed_launches(report);
    const auto kernel_json = [&](const LaunchSummary& summary) {
        const auto detail = std::ranges::find(details, summary.first.get());
        return report::Json{{"name", summary.kernel},
                            {"text", report::launches_text(summary, report)},
                            {"hasError", summary.first && summary.first->count(Severity::error) != 0},
                            {"page", detail == details.end() ? 0 : detail - details.begin() + 1}};
    };
    return as_many_as_fit(report::has_several_launches(report) ? report.launches
                                                               : std::vector<LaunchSummary>(),
                          findings_bytes, kernel_json);
}

std::vector<std::string> notes_of(const Report& report) {
    std::vector<std::string> notes;
    if (const std::optional<Verification>& verification = report.verification) {
        for (const report::ScopeRow& row : report::verification_rows(*verification)) {
            notes.push_back(fmt::format("{}: {}", row.label, row.text));
        }
        if (verification->counterexample && !verification->counterexample->command.empty()) {
            notes.push_back("Reproduce: " + verification->counterexample->command);
        }
    }
    notes.insert(notes.end(), report.notes.begin(), report.notes.end());
    std::ranges::move(report::scope_notes(report), std::back_inserter(notes));
    return notes;
}

/// By the path of each file.
report::Json unreached_json(const Coverage& coverage) {
    report::Json files = report::Json::object();
    for (const auto& [file, lines] : coverage.files) {
        files[file] = {{"lines", coverage.unreached_lines(file)},
                       {"barriers", coverage.unreached_barriers(file)}};
    }
    return files;
}

} // namespace

std::vector<const Report*> detailed_launches(const Report& report) {
    constexpr std::size_t most_details = 24;
    std::vector<LaunchSummary> costliest_first = report.launches;
    std::ranges::stable_sort(costliest_first, std::greater{}, &LaunchSummary::seconds);
    std::ranges::stable_partition(costliest_first, [](const LaunchSummary& summary) {
        return summary.first && summary.first->count(Severity::error) != 0;
    });
    std::vector<const Report*> details;
    for (const LaunchSummary& summary : costliest_first) {
        if (summary.first && details.size() < most_details && report::has_several_launches(report)) {
            details.push_back(summary.first.get());
        }
    }
    return details;
}

std::size_t steps_bytes(const Report& report) {
    return report.inspection ? script_text(steps_json(report.inspection->steps)).size() : 0;
}

const isa::Program* program_of(const Report& report) {
    if (report.inspection) {
        return &report.inspection->kernel.program();
    }
    return report.profile && report.profile->lowered ? &report.profile->lowered->program() : nullptr;
}

std::string page_data(const Report& report, bool has_steps) {
    const Extent& local = report.launch.local;
    report::Json json{{"kernel", report.kernel},
                      {"device", report.device},
                      {"launch", extent_text(report)},
                      {"kernels", kernels_json(report)},
                      {"ending", report.program_ending},
                      {"groupShape", report::Json::array({local.x, local.y, local.z})},
                      {"verdict", report::verdict(report)},
                      {"condition", report::condition_of_verdict(report)},
                      {"hasSeveralLaunches", report::has_several_launches(report)},
                      {"checked", report.checked},
                      {"holdsForAllData", report.holds_for_all_data},
                      {"finished", report.finished},
                      {"errors", report.count(Severity::error)},
                      {"refusal", report.device_refusal},
                      {"findings", as_many_as_fit(report.findings, findings_bytes, shown_finding_json)},
                      {"advised", report.advised},
                      {"advice", as_many_as_fit(report.advice, findings_bytes, report::advice_json)["items"]},
                      {"notes", notes_of(report)},
                      {"unreached", unreached_json(report.coverage)},
                      {"reasons", reasons_json()}};
    if (report.profile) {
        json["profile"] = figures_json(report);
        json["listing"] = profiled_listing(report);
        json["blocks"] = report.profile->lowered ? block_starts(report.profile->lowered->program())
                                                 : std::vector<std::size_t>();
    } else if (report.inspection) {
        json["listing"] = written_listing(report.inspection->kernel.program());
        json["blocks"] = block_starts(report.inspection->kernel.program());
    }
    if (report.inspection) {
        json["accesses"] = accesses_json(*report.inspection);
        json["localMemory"] = local_json(*report.inspection);
        json["group"] = group_text(report);
    }
    if (report.inspection && has_steps) {
        json["steps"] = steps_json(report.inspection->steps);
    }
    return script_text(json);
}

} // namespace stagesim::sim::page
