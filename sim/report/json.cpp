#include "sim/report/json.hpp"

#include "sim/report/summary.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

namespace stagesim::sim::report {
namespace {

constexpr int report_schema_version = 1;

Json location_json(const FindingLocation& location) {
    return {{"file", location.file},
            {"line", location.line},
            {"kernel_line", location.kernel_line},
            {"role", location.role},
            {"source", location.source}};
}

Json loop_pass_json(const LoopPass& loop) {
    return {{"file", loop.file}, {"line", loop.line}, {"pass", loop.pass}};
}

Json position_json(const std::optional<Position>& position) {
    return position ? Json(*position) : Json();
}

Json participant_json(const Participant& participant) {
    return {{"location", location_json(participant.location)},
            {"calls", json_array(participant.calls, location_json)},
            {"group", position_json(participant.group)},
            {"work_item", position_json(participant.work_item)},
            {"loops", json_array(participant.loops, loop_pass_json)}};
}

Json witness_json(const Witness& witness) {
    Json json{{"kernel", witness.kernel},
              {"participants", json_array(witness.participants, participant_json)},
              {"element", nullptr}};
    if (const std::optional<ArrayElement>& element = witness.element) {
        json["element"] = {{"array", element->array},
                           {"space", element->space},
                           {"indices", element->indices},
                           {"byte_offset", element->byte_offset}};
    }
    return json;
}

Json stalls_json(const Stalls& stalls) {
    Json json;
    for (const Stall reason : stall_reasons) {
        json[std::string(name_of(reason))] = stalls[reason];
    }
    return json;
}

Json counters_json(const Counters& counters) {
    return {{"executed", counters.executed},
            {"active_lanes", counters.active_lanes},
            {"issued", counters.issued},
            {"stalls", stalls_json(counters.stalls)},
            {"exposed", stalls_json(counters.exposed)},
            {"local_passes", counters.local_passes},
            {"ideal_local_passes", counters.ideal_local_passes},
            {"global_transactions", counters.global_transactions},
            {"ideal_global_transactions", counters.ideal_global_transactions},
            {"global_bytes", counters.global_bytes}};
}

Json stall_cause_json(const StallCause& cause) {
    return {{"index", cause.index}, {"reason", name_of(cause.reason)}, {"cycles", cause.cycles}};
}

Json instruction_json(const InstructionProfile& instruction) {
    Json json{{"index", instruction.index}, {"opcode", instruction.opcode},
              {"text", instruction.text},   {"file", instruction.file},
              {"line", instruction.line},   {"kernel_line", instruction.kernel_line}};
    if (!instruction.note.empty()) {
        json["note"] = instruction.note;
    }
    json.update(counters_json(instruction));
    json["causes"] = json_array(instruction.causes, stall_cause_json);
    return json;
}

Json main_cause_json(const MainCause& cause) {
    return {{"reason", cause.name()},
            {"share", cause.share},
            {"file", cause.waiting.file},
            {"line", cause.waiting.line},
            {"awaited_file", cause.awaited.file},
            {"awaited_line", cause.awaited.line}};
}

Json occupancy_json(const Occupancy& occupancy) {
    return {{"groups", occupancy.groups},
            {"wavefronts", occupancy.wavefronts},
            {"limit", occupancy.limit},
            {"theoretical", occupancy.theoretical},
            {"achieved", occupancy.achieved},
            {"registers", occupancy.registers},
            {"local_bytes", occupancy.local_bytes},
            {"barriers", occupancy.barriers}};
}

Json bandwidth_json(const Bandwidth& bandwidth) {
    return {{"read_bytes", bandwidth.read_bytes},
            {"written_bytes", bandwidth.written_bytes},
            {"bytes_per_second", bandwidth.bytes_per_second},
            {"peak_bytes_per_second", bandwidth.peak_bytes_per_second}};
}

Json utilization_json(const Utilization& part) {
    return {{"resource", part.resource}, {"share", part.share}};
}

Json copy_json(const CopyProfile& copy) {
    return {
        {"file", copy.file}, {"line", copy.line}, {"blocking", copy.is_blocking}, {"overlap", copy.overlap}};
}

Json acks_json(const Acknowledgements& acks) {
    return {{"executed", acks.executed()},
            {"before_reads", acks.before_reads},
            {"before_barriers", acks.before_barriers},
            {"in_source", acks.in_source},
            {"explanation", acks.explanation}};
}

Json sampling_json(const Sampling& sampling) {
    return {{"sampled", sampling.is_sampled()},
            {"timed_groups", sampling.timed_groups},
            {"total_groups", sampling.total_groups},
            {"truncated", sampling.is_truncated},
            {"caveat", sampling.caveat.empty() ? Json() : Json(sampling.caveat)}};
}

Json range_json(const Profile& profile) {
    const TimeRange& range = profile.range;
    const auto cycles = static_cast<double>(profile.cycles);
    return {{"low_cycles", std::llround(range.low * cycles)},
            {"high_cycles", std::llround(range.high * cycles)},
            {"low_seconds", range.low * profile.seconds},
            {"high_seconds", range.high * profile.seconds},
            {"basis", range.basis},
            {"tie_margin", range.tie_margin}};
}

Json private_memory_json(const PrivateMemory& part) {
    if (part.array.empty()) {
        return {{"kind", "spills"}, {"bytes", part.bytes}};
    }
    return {{"kind", "array"},
            {"bytes", part.bytes},
            {"array", part.array},
            {"file", part.file},
            {"line", part.line}};
}

Json profile_json(const Profile& profile) {
    return {{"cycles", profile.cycles},
            {"seconds", profile.seconds},
            {"range", range_json(profile)},
            {"overhead_cycles", profile.overhead_cycles},
            {"resident_cycles", profile.resident_cycles},
            {"main_cause", main_cause_json(main_cause(profile))},
            {"validation", name_of(profile.validation)},
            {"validation_note", profile.validation_note},
            {"wavefront_width", profile.wavefront_width},
            {"transaction_bytes", profile.transaction_bytes},
            {"lane_use", profile.lane_use},
            {"occupancy", occupancy_json(profile.occupancy)},
            {"private_memory", json_array(profile.private_memory, private_memory_json)},
            {"bandwidth", bandwidth_json(profile.bandwidth)},
            {"utilization", json_array(profile.utilization, utilization_json)},
            {"copies", json_array(profile.copies, copy_json)},
            {"acks", acks_json(profile.acks)},
            {"sampling", sampling_json(profile.sampling)},
            {"total", counters_json(profile.total)},
            {"instructions", json_array(profile.instructions, instruction_json)}};
}

Json launch_json(const Launch& launch) {
    const auto extent = [](const Extent& size) {
        return Json::array({size.x, size.y, size.z});
    };
    Json json{{"global", extent(launch.global)},
              {"local", extent(launch.local)},
              {"shared_bytes", launch.dynamic_local_bytes}};
    if (launch.has_clusters()) {
        json["cluster"] = extent(launch.cluster);
    }
    if (launch.has_offset()) {
        json["offset"] = extent(launch.offset);
    }
    return json;
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json need_json(const Need& need) {
    return {{"buffer", need.buffer},
            {"elements", need.elements},
            {"bytes", need.bytes},
            {"follows_contents", need.follows_contents}};
}

Json launch_summary_json(const LaunchSummary& summary) {
    Json json{{"kernel", summary.kernel},
              {"file", summary.file},
              {"launch", launch_json(summary.launch)},
              {"count", summary.count}};
    if (summary.profiled > 0) {
        json.update({{"profiled", summary.profiled},
                     {"cycles", summary.cycles},
                     {"seconds", summary.seconds},
                     {"low_seconds", summary.low_seconds},
                     {"high_seconds", summary.high_seconds},
                     {"acks", summary.acks}});
    }
    return json;
}

} // namespace

Json coverage_json(const Coverage& coverage) {
    Json files = Json::array();
    for (const auto& [file, lines] : coverage.files) {
        files.push_back({{"file", file},
                         {"unreached_lines", coverage.unreached_lines(file)},
                         {"unreached_barriers", coverage.unreached_barriers(file)}});
    }
    return files;
}

Json verification_json(const Verification& verification) {
    Json json{{"outcome", name_of(verification.outcome)},
              {"range", verification.range},
              {"launches", verification.launches},
              {"launches_run", verification.launches_run},
              {"runs", verification.runs},
              {"reason", verification.reason},
              {"shard", verification.shard.first + 1},
              {"shards", verification.shard.count},
              {"question", fmt::format("{:016x}", verification.question)}};
    if (const std::optional<Counterexample>& example = verification.counterexample) {
        json["counterexample"] = {
            {"values", example->values}, {"arguments", example->arguments}, {"command", example->command}};
    }
    return json;
}

Json finding_json(const Finding& finding) {
    Json json{{"kind", finding.kind},       {"severity", name_of(finding.severity)},
              {"message", finding.message}, {"explanation", finding.explanation},
              {"count", finding.count},     {"locations", json_array(finding.locations, location_json)}};
    json["witness"] = witness_json(finding.witness);
    if (finding.fix) {
        json["fix"] = {{"message", finding.fix->message}, {"location", location_json(finding.fix->location)}};
    }
    return json;
}

Json advice_json(const Advice& advice) {
    Json json{{"kind", advice.kind},
              {"message", advice.message},
              {"file", advice.location.file},
              {"line", advice.location.line},
              {"kernel_line", advice.location.kernel_line},
              {"source", advice.location.source},
              {"simulated", advice.gain.has_value()}};
    if (advice.gain) {
        json["cycles"] = advice.gain->cycles;
        json["cycles_saved"] = advice.gain->cycles_saved;
        json["speedup"] = advice.gain->speedup();
    }
    return json;
}

} // namespace stagesim::sim::report

std::string stagesim::to_json(const Report& report) {
    using namespace sim::report;
    Json json{{"schema_version", report_schema_version},
              {"kernel", report.kernel},
              {"file", report.file},
              {"device", text_or_null(report.device)},
              {"launch", launch_json(report.launch)},
              {"checked", report.checked},
              {"finished", report.finished},
              {"interrupted", report.interrupted},
              {"findings", json_array(report.findings, finding_json)},
              {"suppressed", json_array(report.suppressed, finding_json)},
              {"notes", report.notes},
              {"printed", report.printed}};
    if (report.checked) {
        json["holds_for_all_data"] = report.holds_for_all_data;
        json["coverage"] = coverage_json(report.coverage);
    }
    if (const std::optional<DataDependence>& dependence = report.data_dependence) {
        json["data_dependence"] = {{"location", location_json(dependence->location)},
                                   {"message", dependence->message}};
    }
    if (report.verification) {
        json["verification"] = verification_json(*report.verification);
    }
    if (!report.needs.empty()) {
        json["needs"] = json_array(report.needs, need_json);
    }
    if (!report.program_ending.empty()) {
        json["program_ending"] = report.program_ending;
    }
    if (!report.launches.empty()) {
        json["launches"] = json_array(report.launches, launch_summary_json);
    }
    if (!report.passed_limit.empty()) {
        json["passed_limit"] = report.passed_limit;
    }
    if (!report.device_refusal.empty()) {
        json["device_refusal"] = report.device_refusal;
    }
    if (report.profile) {
        json["profile"] = profile_json(*report.profile);
    }
    if (report.advised) {
        json["advice"] = json_array(report.advice, advice_json);
    }
    return json_text(json);
}
