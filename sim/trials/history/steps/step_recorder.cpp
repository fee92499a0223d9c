#include "sim/trials/history/steps/step_recorder.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/trials/history/watch.hpp"

#include <cstring>

namespace stagesim::sim::history {
namespace {

using memory::EachLane;
using memory::lane_bit;

/// These take about 50 MB.
constexpr std::size_t most_logged_values = 3'000'000;
/// An unrolled loop on one line is cut into steps of about this many effects.
constexpr std::size_t most_effects_of_step = 16;

/// A compiler charges these to lines on which a reader sees nothing happen.
bool is_bookkeeping(const isa::Instruction& instruction) {
    const isa::Opcode opcode = instruction.opcode;
    return opcode == isa::Opcode::jump || opcode == isa::Opcode::move || opcode == isa::Opcode::undefined ||
           opcode == isa::Opcode::declare;
}

std::vector<std::uint64_t> operands_of(const machine::Step& step, unsigned first, unsigned lane) {
    std::vector<std::uint64_t> values;
    for (unsigned position = first; position < step.instruction->operands.size(); ++position) {
        values.push_back(step.operand(position, lane));
    }
    return values;
}

std::vector<std::byte> bytes_of(std::span<const std::uint64_t> components, isa::Type type) {
    const std::size_t size = isa::size_of(type);
    std::vector<std::byte> bytes(components.size() * size);
    for (std::size_t position = 0; position < components.size(); ++position) {
        std::memcpy(&bytes[position * size], &components[position], size);
    }
    return bytes;
}

} // namespace

StepRecorder::StepRecorder(const isa::Program& program, const launch::Invocation& invocation, StepLog& log)
    : program_(program), space_(program, invocation), log_(log), memory_(space_, log.arrays),
      flights_(log.steps), phases_(launch::largest_group) {
    for (const isa::SourceFile& file : program.files) {
        log_.files.push_back(file.path);
    }
}

void StepRecorder::move_to(const machine::Step& step) {
    const isa::Location& place = program_.locations[step.instruction->location];
    LineStep* const last = log_.steps.empty() ? nullptr : &log_.steps.back();
    const bool has_same_lanes =
        last != nullptr && last->wavefront == step.wavefront && last->lanes == step.lanes;
    if (has_same_lanes && last->line == 0) {
        last->file = place.file;
        last->line = place.line;
    }
    const bool goes_on = has_same_lanes &&
                         (place.line == 0 || (last->file == place.file && last->line == place.line)) &&
                         !last->is_barrier && !instructions_of_step_.contains(step.index) &&
                         last->effects.size() < most_effects_of_step;
    if (!goes_on) {
        log_.steps.push_back(
            {step.wavefront, step.lanes, place.file, place.line, false, phases_[step.wavefront]});
        instructions_of_step_.clear();
    }
    instructions_of_step_.insert(step.index);
}

bool StepRecorder::see_step(const machine::Step& step) {
    const isa::Instruction& instruction = *step.instruction;
    const bool is_marker = instruction.opcode == isa::Opcode::marker;
    if (is_marker && instruction.attributes.text.empty()) {
        finish_access(step);
        return logged_values_ < most_logged_values;
    }
    if (step.lanes == 0 || is_bookkeeping(instruction)) {
        return true;
    }
    move_to(step);
    if (is_marker) {
        add_assignment(step);
    } else if (is_access(instruction)) {
        access_ = {&instruction, accessing_lanes(step)};
        for (const unsigned lane : EachLane(access_.lanes)) {
            access_.addresses[lane] = step.addresses[lane];
            access_.operands[lane] = operands_of(step, 1, lane);
        }
    } else if (is_local_barrier(step) || instruction.opcode == isa::Opcode::barrier) {
        log_.steps.back().is_barrier = true;
        phases_[step.wavefront] += is_local_barrier(step) ? 1 : 0;
    }
    return logged_values_ < most_logged_values;
}

void StepRecorder::add_assignment(const machine::Step& step) {
    const isa::SourceVariable source = isa::variable_shown_by(step.instruction->attributes);
    const isa::Type type = step.instruction->operands.front().type;
    const auto [entry, is_new] = variable_numbers_.try_emplace(source, log_.variables.size());
    if (is_new) {
        log_.variables.push_back({source, type});
    }
    Effect assignment{Effect::Kind::assignment, entry->second, step.lanes};
    for (const unsigned lane : EachLane(step.lanes)) {
        assignment.values.push_back(memory_.logged_value(type, step.operand(0, lane)));
    }
    logged_values_ += assignment.values.size();
    effects().push_back(std::move(assignment));
}

void StepRecorder::finish_access(const machine::Step& marker) {
    if (access_.lanes == 0) {
        return;
    }
    const isa::Instruction& instruction = *access_.instruction;
    const isa::Operation operation = instruction.attributes.operation;
    const bool is_atomic = instruction.opcode == isa::Opcode::atomic;
    LaneValues results;
    LaneValues written = access_.operands;
    memory::LaneMask writers = written[memory::first_lane(access_.lanes)].empty() ? 0 : access_.lanes;
    for (const unsigned lane : EachLane(instruction.results.empty() ? 0 : access_.lanes)) {
        results[lane] = operands_of(marker, 0, lane);
        if (is_atomic && operation == isa::Operation::compare_exchange) {
            writers &= results[lane][0] == written[lane][1] ? ~memory::LaneMask{0} : ~lane_bit(lane);
        }
        if (is_atomic && memory::has_lane(writers, lane)) {
            written[lane] = {isa::combine(operation, isa::component_type(instruction), results[lane][0],
                                          written[lane][0])};
        }
    }
    add_access(Effect::Kind::read, instruction.results.empty() ? 0 : access_.lanes, results);
    const std::size_t first_write = effects().size();
    add_access(Effect::Kind::write, writers, written);
    for (std::size_t effect = first_write; access_.unacknowledged && effect < effects().size(); ++effect) {
        flights_.start(access_.unacknowledged->first, access_.unacknowledged->second, effect);
    }
    access_.lanes = 0;
}

/// There is an effect for each array, and for each cell that one lane's access covers.
void StepRecorder::add_access(Effect::Kind kind, memory::LaneMask lanes, const LaneValues& values) {
    const isa::Type type = isa::component_type(*access_.instruction);
    std::map<std::pair<std::uint32_t, std::size_t>, Effect> rows;
    for (const unsigned lane : EachLane(lanes)) {
        const std::optional<LoggedMemory::Place> place = memory_.place_of(access_.addresses[lane], type);
        // An address in a peer's local memory lies far beyond this work-group's own array.
        const bool is_in_peer =
            place && log_.has_peers && !memory::has_lane(access_.out_of_bounds, lane) &&
            static_cast<std::uint64_t>(place->offset) >= log_.arrays[place->array].bytes &&
            log_.arrays[place->array].space == isa::Space::local;
        if (!place || is_in_peer) {
            continue;
        }
        const std::vector<std::byte> bytes = bytes_of(values[lane], type);
        std::size_t part = 0;
        for (const auto& [cell, value] : memory_.cells_with(*place, bytes)) {
            Effect& row = rows.try_emplace({place->array, part++}, Effect{kind, place->array}).first->second;
            row.lanes |= lane_bit(lane);
            row.cells.push_back(cell);
            row.values.push_back(value);
        }
        if (kind == Effect::Kind::write && !memory::has_lane(access_.out_of_bounds, lane)) {
            memory_.write(*place, bytes);
        }
    }
    for (auto& [key, row] : rows) {
        row.out_of_bounds = row.lanes & access_.out_of_bounds;
        row.stale = row.lanes & access_.stale;
        logged_values_ += row.values.size();
        effects().push_back(std::move(row));
    }
}

void StepRecorder::add_copied_run(const memory::Pieces& to, const memory::Pieces& from, Effect& copy) {
    for (std::uint64_t piece = 0; piece < to.count && logged_values_ < most_logged_values; ++piece) {
        const LoggedMemory::Place destination = memory_.place_of(to.array, to.offset_of(piece));
        const LoggedMemory::Place source = memory_.place_of(from.array, from.offset_of(piece));
        const auto copied = static_cast<std::int64_t>(piece < from.count ? from.bytes : 0);
        std::vector<std::byte> bytes = memory_.read(source, copied);
        bytes.resize(to.bytes);
        for (const auto& [cell, value] : memory_.cells_with(destination, bytes)) {
            const std::int64_t distance =
                std::max<std::int64_t>(log_.arrays[copy.target].offset_of(cell) - destination.offset, 0);
            copy.cells.push_back(cell);
            copy.values.push_back(value);
            copy.source_cells.push_back(
                distance < copied ? log_.arrays[source.array].cell_at(source.offset + distance) : -1);
            ++logged_values_;
        }
        memory_.write(destination, bytes);
    }
}

void StepRecorder::add_operation(const machine::Operation& operation) {
    const machine::Footprint& sources = operation.source.footprint;
    const machine::Footprint& destinations = operation.destination.footprint;
    if (sources.empty()) {
        return;
    }
    const std::uint32_t source = memory_.place_of(sources.front().array, 0).array;
    const Effect::Kind kind = destinations.empty() ? Effect::Kind::product : Effect::Kind::copy;
    const std::uint32_t target =
        destinations.empty() ? source : memory_.place_of(destinations.front().array, 0).array;
    // The copies that a wavefront's lanes start together are shown as one.
    if (effects().empty() || std::tie(effects().back().kind, effects().back().target,
                                      effects().back().source) != std::tie(kind, target, source)) {
        effects().push_back({.kind = kind, .target = target, .source = source});
    }
    for (std::size_t run = 0; run < destinations.size(); ++run) {
        if (!destinations[run].is_empty() && !destinations[run].peer) {
            add_copied_run(destinations[run], sources[run], effects().back());
        }
    }
    flights_.start(destinations.empty() ? operation.source.queue : operation.destination.queue,
                   operation.number, effects().size() - 1);
}

void StepRecorder::see_event(const machine::Event& event) {
    const auto lane_of = [&](const machine::AddressUse& use) {
        return lane_bit(use.actor % log_.wavefront_width);
    };
    if (const auto* const started = std::get_if<machine::OperationStarted>(&event)) {
        if (started->operation.is_copy()) {
            add_operation(started->operation);
        } else {
            access_.unacknowledged = {started->operation.destination.queue, started->operation.number};
        }
    } else if (const auto* const outside = std::get_if<machine::OutOfBounds>(&event)) {
        access_.out_of_bounds |= lane_of(outside->touch);
    } else if (const auto* const broken = std::get_if<machine::BoundBroken>(&event)) {
        access_.out_of_bounds |= lane_of(broken->touch);
    } else if (const auto* const stale = std::get_if<machine::StaleRead>(&event)) {
        access_.stale |= lane_of(stale->read);
    } else {
        flights_.see(event);
    }
}

} // namespace stagesim::sim::history
