#include "sim/machine/replay/recorder.hpp"

#include "isa/program/opcode_families.hpp"
#include "sim/machine/replay/values.hpp"
#include "sim/machine/work_group.hpp"

#include <utility>

namespace stagesim::sim::machine {
namespace {

/// A run of steps ends with a loop's pass once it is this long, so that later passes can share it.
constexpr std::size_t shortest_run = 128;
/// The most runs of one recording.
constexpr std::size_t most_runs = std::size_t{1} << 20;

/// The position of the operand that carries a value from one work-item to another.
constexpr std::size_t value_in_lane_function = 1;
constexpr std::size_t value_in_group_function = 0;

bool exchanges_in_group(const Decoded& operation) {
    return !operation.results.empty() && operation.instruction->opcode != isa::Opcode::group_copy;
}

} // namespace

Recorder::Recorder(Replay& replay, Pool& pool, Openness openness)
    : group_(replay.group), openness_(openness), recording_{.group_size = group_.size()},
      writer_(replay, pool, recording_), accesses_(writer_, openness), copies_(writer_, accesses_),
      regions_(writer_, accesses_), executed_before_(group_.totals.executed),
      work_before_(group_.totals.work) {}

void Recorder::give_up_unless(bool can_go_on) {
    if (!can_go_on) {
        group_.recorder = nullptr;
    }
}

bool Recorder::leave_region(const Wavefront& wavefront, std::uint32_t position) {
    // Lanes that loop for very long make way for other lanes, which a replay would not do.
    give_up_unless(&wavefront == last_wavefront_ &&
                   wavefront.yielded.size() + wavefront.spinning.size() == parked_);
    if (position < region_->end) {
        return false;
    }
    region_ = nullptr;
    executed_before_ = group_.totals.executed - 1;
    work_before_ = group_.totals.work - group_.code.operations[position].weight;
    return true;
}

void Recorder::reach(Wavefront& wavefront, Batch batch, LaneMask unguarded) {
    if (region_ != nullptr && !leave_region(wavefront, batch.position)) {
        return;
    }
    copies_.flush();
    const Decoded& operation = group_.code.operations[batch.position];
    const bool ends_pass = operation.action == Action::latch && writer_.steps.size() >= shortest_run;
    if (std::exchange(last_wavefront_, &wavefront) != &wavefront || ends_pass) {
        writer_.end_run();
    }
    if (operation.is_guarded) {
        writer_.choose(wavefront, batch.lanes);
        writer_.guard(operation.guard);
    }
    if (operation.action != Action::latch && unguarded != 0) {
        writer_.choose(wavefront, unguarded);
        give_up_unless(record(operation, batch.position));
    }
    give_up_unless(writer_.pool.bytes() + writer_.steps.size() * sizeof(RecordedStep) < Pool::most_bytes &&
                   recording_.runs.size() < most_runs);
}

void Recorder::guard_all(const Decoded& operation, std::optional<std::size_t> except) {
    for (std::size_t position = 0; position < operation.operands.size(); ++position) {
        if (position != except) {
            writer_.guard(operation.operands[position]);
        }
    }
    for (const Slot result : std::span(operation.results).first(except ? 0 : operation.results.size())) {
        writer_.note_result(operation, result, {});
    }
}

void Recorder::record_branch(const Decoded& operation, std::uint32_t position) {
    if (openness_.opens(writer_.variation(operation.inputs[0]))) {
        region_ = regions_.record(position);
    }
    if (region_ == nullptr) {
        writer_.guard(operation.inputs[0]);
        return;
    }
    recording_.totals.executed += group_.totals.executed - executed_before_;
    recording_.totals.work += group_.totals.work - work_before_;
    parked_ = writer_.wavefront().yielded.size() + writer_.wavefront().spinning.size();
}

bool Recorder::record_other(const Decoded& operation) {
    using enum isa::OtherOpcode;
    switch (isa::as<isa::OtherOpcode>(operation.instruction->opcode)) {
    case decode_texel:
    case encode_texel:
        // The format decides how unwritten bits spread.
        writer_.guard(operation.operands[0]);
        writer_.guard(operation.operands[1]);
        return record_value(writer_, operation);
    case begin_group_copy:
        for (const Slot operand : operation.operands) {
            writer_.guard_agreement(operand);
        }
        return true;
    case undefined:
    case declare:
    case set_registers:
        guard_all(operation);
        return true;
    case prefetch:
    case marker:
        return true;
    case print:
    case image_fault:
    case image_read:
    case image_write:
    case texture_read:
    case texture_property:
    case matrix_load:
    case matrix_store:
        break;
    }
    return false;
}

bool Recorder::record(const Decoded& operation, std::uint32_t position) {
    const isa::Opcode opcode = operation.instruction->opcode;
    if (isa::starts_copy(opcode)) {
        const bool can_be_held = copies_.prepare(operation);
        for (const Slot event : operation.results) {
            writer_.note_result(operation, event, {});
        }
        return can_be_held;
    }
    switch (isa::family_of(opcode)) {
    case isa::Family::arithmetic:
    case isa::Family::conversion:
    case isa::Family::query:
        return record_value(writer_, operation);
    case isa::Family::access:
        return accesses_.record(operation).has_value();
    case isa::Family::control:
        if (operation.action == Action::branch) {
            record_branch(operation, position);
        }
        return true;
    case isa::Family::lane_function:
        prepare_lane_function(operation);
        return true;
    case isa::Family::group_function:
        guard_all(operation,
                  exchanges_in_group(operation) ? std::optional(value_in_group_function) : std::nullopt);
        return opcode != isa::Opcode::wait_event_list || has_fixed_events(operation);
    case isa::Family::matrix:
        return prepare_product(operation);
    case isa::Family::fence:
    case isa::Family::named_barrier:
    case isa::Family::item_copy:
    case isa::Family::mbarrier:
    case isa::Family::cluster_barrier:
        guard_all(operation);
        return true;
    case isa::Family::other:
        break;
    }
    return record_other(operation);
}

void Recorder::prepare_lane_function(const Decoded& operation) {
    // A shuffle's source may vary, unless the lanes must agree on it.
    constexpr std::size_t source_of_shuffle = 2;
    const bool has_open_source = operation.operands.size() > source_of_shuffle &&
                                 !operation.instruction->attributes.is_aligned &&
                                 openness_.opens(writer_.variation(operation.operands[source_of_shuffle]));
    for (std::size_t position = 0; position < operation.operands.size(); ++position) {
        const bool is_value = position == value_in_lane_function && !operation.results.empty();
        if (!is_value && (position != source_of_shuffle || !has_open_source)) {
            writer_.guard(operation.operands[position]);
        }
    }
}

bool Recorder::prepare_product(const Decoded& operation) {
    if (operation.instruction->opcode == isa::Opcode::warpgroup_multiply) {
        // Whether it adds, and the descriptors.
        const std::size_t count = isa::has_descriptor_of_a(*operation.instruction) ? 3 : 2;
        for (const Slot operand : std::span(operation.operands).first(count)) {
            writer_.guard(operand);
        }
        return std::ranges::none_of(accesses_.arrays,
                                    [](const ArrayUse& use) { return use.maybe_written.end != 0; });
    }
    if (operation.results.empty()) {
        guard_all(operation);
    }
    return true;
}

bool Recorder::has_fixed_events(const Decoded& wait) {
    const std::uint64_t* const lists = writer_.wavefront().registers.wide(wait.operands[1]);
    bool are_fixed = true;
    for (const unsigned lane : EachLane(writer_.lanes())) {
        const Region* const region = group_.memory.find(lists[lane]);
        are_fixed = are_fixed && region != nullptr && region->allocation == nullptr &&
                    accesses_.arrays[region->position].contents.is_fixed();
    }
    return are_fixed;
}

void Recorder::meet(Wavefront& wavefront, std::span<const Batch> batches, const LaneNumbers* sources) {
    const Decoded& operation = group_.code.operations[batches.front().position];
    if (operation.results.empty()) {
        return;
    }
    copies_.flush();
    writer_.choose(wavefront, batches.front().lanes);
    give_up_unless(batches.size() == 1);
    if (sources != nullptr) {
        give_up_unless(record_shuffle(writer_, operation, *sources));
    } else {
        record_exchange(writer_, operation);
    }
}

void Recorder::meet(const Arrivals& arrivals) {
    if (exchanges_in_group(group_.code.operations[arrivals.position])) {
        copies_.flush();
        record_group_exchange(writer_, arrivals);
    }
}

void Recorder::hear(const Event& event) {
    if (const auto* const started = std::get_if<OperationStarted>(&event)) {
        const Operation& operation = started->operation;
        give_up_unless(operation.destination.footprint.empty() || copies_.add(operation));
    } else if (std::holds_alternative<BarrierPassed>(event)) {
        writer_.forget_agreements();
    } else if (std::holds_alternative<GroupSuspended>(event)) {
        give_up_unless(false);
    }
}

std::optional<Recording> Recorder::finish() {
    copies_.flush();
    writer_.end_run();
    recording_.totals.executed += group_.totals.executed - executed_before_;
    recording_.totals.work += group_.totals.work - work_before_;
    // Toward its limits, the interpreter counts a loop's work up to twice.
    constexpr std::uint64_t margin = 2;
    const std::uint64_t limit =
        std::min(group_.options.limits.instructions_per_wavefront, group_.configuration.work_cap);
    recording_.open_work_limit = (limit - std::min(limit, group_.progress.work)) / margin;
    return accesses_.fit_together() ? std::optional(std::move(recording_)) : std::nullopt;
}

} // namespace stagesim::sim::machine
