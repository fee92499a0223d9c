#include "sim/session/launch_history.hpp"

#include "sim/checks/checked_launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::sim::session {
namespace {

auto fields_of(const Extent& extent) {
    return std::tuple(extent.x, extent.y, extent.z);
}

std::string key_of(const checks::CheckedLaunch& launch, const machine::ExecutionOptions& options) {
    const Launch& range = launch.range;
    std::string key =
        fmt::format("{}", std::tuple(fields_of(range.global), fields_of(range.local), fields_of(range.offset),
                                     fields_of(range.cluster), range.dynamic_local_bytes, range.dimensions,
                                     options.wavefront_width, options.runs_in_lockstep));
    for (std::size_t index = 0; index < launch.program.parameters.size(); ++index) {
        const launch::Binding& argument = launch.invocation.arguments[index];
        const isa::Parameter& parameter = launch.program.parameters[index];
        // A struct gets new memory for each launch.
        if (parameter.kind == isa::Parameter::Kind::aggregate) {
            const std::span bytes = launch.invocation.memory->bytes_from(argument.address);
            key.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        } else {
            key += fmt::format("{}", std::tuple(argument.bits, argument.address, argument.local_bytes));
        }
        key.append(reinterpret_cast<const char*>(&argument.image),
                   parameter.image ? sizeof argument.image : 0);
    }
    for (isa::ArrayId id = 0; id < launch.space.arrays().size(); ++id) {
        const memory::Allocation* const allocation = launch.space[id].allocation;
        if (allocation != nullptr && !isa::is_aggregate(launch.program, id)) {
            key += fmt::format("{}", std::tuple(allocation->number, allocation->bytes.size(),
                                                static_cast<int>(allocation->permission)));
        }
    }
    return key;
}

bool is_clean(const checks::Outcome& outcome) {
    return outcome.finished && !outcome.interrupted &&
           std::ranges::count(outcome.findings, Severity::error, &Finding::severity) == 0;
}

std::vector<Finding> as_asked_for(std::vector<Finding> findings, const trials::CheckOptions& options) {
    std::erase_if(findings, [&](const Finding& finding) {
        const findings::Kind kind = findings::kind_of(finding);
        return !options.advises &&
               (kind == findings::Kind::redundant_barrier || kind == findings::Kind::redundant_fence_flag);
    });
    return findings;
}

} // namespace

void LaunchHistory::forget_the_oldest() {
    constexpr std::size_t most_entries = 8;
    if (entries_.size() > most_entries) {
        entries_.pop_back();
    }
    std::uint64_t bytes = 0;
    for (Entry& entry : entries_) {
        bytes += entry.effects ? entry.effects->bytes() : 0;
        if (bytes > LaunchEffects::most_bytes) {
            entry.effects.reset();
        }
    }
}

checks::Outcome LaunchHistory::check(const decoding::Executable& executable, launch::Invocation invocation,
                                     const trials::CheckOptions& options,
                                     const HoldsForAllData& holds_for_all_data) {
    const checks::CheckedLaunch launch(executable, invocation);
    Entry entry{key_of(launch, options.execution)};
    if (const auto earlier = std::ranges::find(entries_, entry.key, &Entry::key); earlier != entries_.end()) {
        entry = earlier->was_advised || !options.advises ? std::move(*earlier) : std::move(entry);
        entries_.erase(earlier);
    }
    if (entry.effects && entry.effects->repeat(launch)) {
        runs_ = 0;
        checks::Outcome outcome = entries_.emplace_front(std::move(entry)).outcome;
        outcome.findings = as_asked_for(std::move(outcome.findings), options);
        return outcome;
    }
    entry.effects.reset();

    // Keeping the effects takes time too, so a kernel whose launches never repeat does it less and less
    // often.
    const bool keeps_effects = std::has_single_bit(++runs_) && LaunchEffects::can_be_kept(launch);
    memory::TouchLog own_touches;
    std::optional<memory::Snapshot> inputs;
    if (keeps_effects) {
        invocation.touches = invocation.touches != nullptr ? invocation.touches : &own_touches;
        inputs.emplace(*invocation.memory);
    }
    std::optional<checks::Outcome> outcome;
    if (entry.holds_for_all_data) {
        outcome = trials::repeat_without_watch(executable, invocation, options, entry.outcome);
    }
    if (outcome) {
        outcome->findings = as_asked_for(entry.outcome.findings, options);
    } else {
        outcome = trials::check_launch(executable, invocation, options);
        if (!is_clean(*outcome)) {
            return std::move(*outcome);
        }
        entry = {std::move(entry.key), *outcome, options.advises, holds_for_all_data(*outcome)};
    }
    if (keeps_effects && outcome->printed.empty()) {
        entry.effects = LaunchEffects::of(launch, *inputs);
        entry.outcome.branches = outcome->branches;
    }
    entry.outcome.printed.clear();
    entries_.push_front(std::move(entry));
    forget_the_oldest();
    return std::move(*outcome);
}

} // namespace stagesim::sim::session
