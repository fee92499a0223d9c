#include "sim/checks/fault.hpp"

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

std::vector<FindingLocation> calls_to(const CheckedLaunch& launch, std::uint32_t instruction) {
    std::vector<FindingLocation> calls;
    const std::vector<isa::Location>& places = launch.program.locations;
    for (auto caller = places[launch.instructions[instruction]->location].caller; caller;
         caller = places[*caller].caller) {
        calls.push_back(launch.location(*caller, "call"));
    }
    return calls;
}

FindingLocation location_of(const CheckedLaunch& launch, const Site& site) {
    return launch.location(launch.instructions[site.instruction]->location, std::string(site.role));
}

/// The lines to quote for a fault, each once, with the calls that led to them last.
std::vector<FindingLocation> quoted_lines(const CheckedLaunch& launch, const Fault& fault) {
    std::vector<FindingLocation> lines;
    const auto add = [&](const FindingLocation& location) {
        const auto repeats = [&](const FindingLocation& earlier) {
            return earlier.file == location.file && earlier.line == location.line &&
                   (earlier.role == location.role || location.role == "call" || location.role == "helper");
        };
        if (std::ranges::none_of(lines, repeats)) {
            lines.push_back(location);
        }
    };
    for (const Site& site : fault.sites) {
        add(launch.location(launch.leading_location(site.instruction), std::string(site.role)));
    }
    for (const Site& site : fault.sites) {
        add(location_of(launch, {site.instruction, "helper"}));
    }
    for (const Site& site : fault.sites) {
        std::ranges::for_each(calls_to(launch, site.instruction), add);
    }
    const auto is_unknown = [](const FindingLocation& location) {
        return location.line == 0;
    };
    if (!std::ranges::all_of(lines, is_unknown)) {
        std::erase_if(lines, is_unknown);
    }
    return lines;
}

/// A loop is located at the first source line that has one of its exit or back branches.
FindingLocation location_of(const CheckedLaunch& launch, const DecodedLoop& loop) {
    FindingLocation first;
    for (const std::uint32_t branch : loop.branches) {
        if (const std::uint32_t line = launch.line(branch);
            line != 0 && (first.line == 0 || line < first.line)) {
            first = location_of(launch, Site{branch, "loop"});
        }
    }
    return first;
}

Participant participant_of(const CheckedLaunch& launch, const Party& party) {
    Participant participant{location_of(launch, party.site), calls_to(launch, party.site.instruction)};
    if (party.group) {
        participant.group = launch::coordinates(*party.group, launch.range.groups());
    }
    if (party.actor && *party.actor < actors::whole_group) {
        participant.work_item =
            launch::coordinates(*party.actor, launch::group_size(launch.range, party.group.value_or(0)));
    }
    for (const auto& [loop, passes] : party.passes) {
        const FindingLocation place = location_of(launch, *loop);
        participant.loops.push_back({place.file, place.line, passes});
    }
    return participant;
}

} // namespace

LoopPasses passes_now(const WorkGroup& group, std::uint32_t instruction, std::uint32_t item) {
    const Wavefront& wavefront = group.wavefront_of(item);
    LoopPasses passes;
    for (auto loop = group.code.loop_of_instruction[instruction]; loop;
         loop = group.code.loops[*loop].parent) {
        const PassCount& count = wavefront.pass_counts[*loop];
        const std::optional<Slot>& counter = group.code.loops[*loop].pass_counter;
        const unsigned lane = item - wavefront.first_item;
        if (!counter && !has_lane(count.lanes, lane)) {
            return {};
        }
        passes.emplace(passes.begin(), &group.code.loops[*loop],
                       counter ? wavefront.registers.narrow(*counter)[lane] : count.passes);
    }
    return passes;
}

Finding to_finding(const CheckedLaunch& launch, const Fault& fault) {
    const Description& description = fault.description;
    Finding finding = finding_of(fault.kind);
    finding.message = description.message;
    finding.explanation =
        description.explanation + (fault.crosses_wavefronts ? "" : description.if_within_wavefront);
    finding.count = fault.count;
    finding.locations = quoted_lines(launch, fault);
    finding.witness.kernel = launch.program.name;
    for (const Party& party : description.parties) {
        finding.witness.participants.push_back(participant_of(launch, party));
    }
    if (description.address) {
        finding.witness.element = launch.element_at(*description.address);
        finding.witness.address = launch.invocation.has_host ? *description.address : 0;
    }
    return finding;
}

} // namespace stagesim::sim::checks
