#include "sim/machine/instructions/copies.hpp"

#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/copy_ends.hpp"

// Executes the instructions that start and wait for copies, as operations in flight.
namespace stagesim::sim::machine {
namespace {

/// Starts a copy of elements, both of whose sides join one queue.
void start_copy(const CopyCall& call, Actor queue, CopyEnd to, CopyEnd from) {
    to.alignment = from.alignment = std::bit_floor(call.operation.instruction->attributes.element_bytes);
    const Pieces written = call.valid_part(to, Use::write);
    const Pieces read = call.valid_part(from, Use::read);
    call.group.in_flight.start(
        {call.operation.index, call.starter, Proxy::generic, {{read}, queue}, {{written}, queue}});
}

void start_async_copy(const CopyCall& call) {
    const std::uint64_t bytes = call.operation.instruction->attributes.element_bytes;
    const std::uint64_t source_bytes = call.operand(2);
    if (source_bytes > bytes) {
        call.group.tell(InvalidCopy{
            call.operation.index, call.starter, InvalidCopy::Problem::long_source, {}, bytes, source_bytes});
    }
    start_copy(call, actors::async_copies_of(call.starter), {call.operand(0), bytes},
               {call.operand(1), std::min(source_bytes, bytes)});
}

/// Executes a `cp.async` or a bulk-copy instruction for one work-item.
void execute_for_item(const CopyCall& call) {
    using enum isa::ItemCopyOpcode;
    InFlight& in_flight = call.group.in_flight;
    const std::uint32_t item = call.starter;
    const auto wait = [&](Actor queue, Actor data_queue) {
        in_flight.wait_for_groups({call.operation.index, item, queue}, call.operand(0), data_queue);
    };
    switch (isa::as<isa::ItemCopyOpcode>(call.operation.instruction->opcode)) {
    case copy_async:
        return start_async_copy(call);
    case copy_commit:
        return in_flight.commit(actors::async_copies_of(item));
    case copy_wait:
        return wait(actors::async_copies_of(item), actors::async_copies_of(item));
    case bulk_copy:
        return start_bulk_copy(call);
    case tensor_load:
        return start_tensor_load(call);
    case tensor_store:
        return start_tensor_store(call);
    case bulk_commit:
        in_flight.commit(actors::bulk_reads_of(item));
        return in_flight.commit(actors::bulk_writes_of(item));
    case bulk_wait:
        wait(actors::bulk_writes_of(item), actors::bulk_writes_of(item));
        [[fallthrough]];
    case bulk_wait_read:
        return wait(actors::bulk_reads_of(item), actors::bulk_writes_of(item));
    }
}

} // namespace

void execute_item_copy(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    for (const Slot operand : operation.operands) {
        require_written(group, wavefront, operation, operand, lanes, Consumer::copy);
    }
    for (const unsigned lane : EachLane(lanes)) {
        execute_for_item({group, wavefront, operation, lane, wavefront.first_item + lane});
    }
}

void GroupCopies::reset() {
    free_queues_.clear();
    next_event_ = 1;
    events_.clear();
}

void GroupCopies::finish() {
    for (const auto& [event, live] : events_) {
        group_.tell(UnawaitedCopy{live.instruction});
    }
}

void GroupCopies::tell_misuse(const Decoded& operation, std::uint64_t event) {
    group_.tell(EventMisuse{operation.index, event != 0 && event < next_event_});
}

std::uint64_t GroupCopies::start(const Decoded& operation, std::span<const std::uint64_t> operands,
                                 std::uint32_t item) {
    const Wavefront& wavefront = group_.wavefront_of(item);
    std::uint64_t event = operands[5];
    if (!events_.contains(event)) {
        if (event != 0) {
            tell_misuse(operation, event);
        }
        if (free_queues_.empty()) {
            free_queues_.push_back(group_.in_flight.new_queue());
        }
        event = next_event_++;
        events_[event] = {free_queues_.back(), operation.index};
        free_queues_.pop_back();
    }
    const std::uint64_t bytes = operation.instruction->attributes.element_bytes;
    const CopyEnd to{.address = operands[0], .bytes = bytes, .count = operands[2], .stride = operands[3]};
    const CopyEnd from{.address = operands[1], .bytes = bytes, .count = operands[2], .stride = operands[4]};
    if (to.stride == 0 || from.stride == 0) {
        group_.tell(InvalidCopy{operation.index, actors::whole_group, InvalidCopy::Problem::zero_stride});
    } else {
        start_copy({group_, wavefront, operation, item - wavefront.first_item, actors::whole_group},
                   events_[event].queue, to, from);
    }
    return event;
}

void GroupCopies::wait_events(const Decoded& operation, std::span<const std::uint64_t> events) {
    // One list may name a joined event twice, so nothing is released until all are checked.
    for (const std::uint64_t event : events) {
        if (!events_.contains(event)) {
            tell_misuse(operation, event);
        }
    }
    for (const std::uint64_t event : events) {
        if (const auto released = events_.extract(event)) {
            group_.in_flight.wait_for_all({operation.index, actors::whole_group, released.mapped().queue});
            free_queues_.push_back(released.mapped().queue);
        }
    }
}

} // namespace stagesim::sim::machine
