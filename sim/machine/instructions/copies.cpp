#include "sim/machine/instructions/copies.hpp"

#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/instructions.hpp"

// Executes the instructions that start and wait for copies, as operations in flight.
namespace stagesim::sim::machine {
namespace {

constexpr std::uint64_t bulk_alignment = 16;

/// The source or the destination of a copy, as the kernel gave it.
struct CopyEnd {
    Actor queue = 0;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::uint64_t count = 1;
    /// The distance between pieces, in units of `bytes`.
    std::uint64_t stride = 1;
};

std::uint64_t saturated_product(std::uint64_t one, std::uint64_t other) {
    std::uint64_t product = 0;
    return __builtin_mul_overflow(one, other, &product) ? ~std::uint64_t{0} : product;
}

/// The lane whose registers hold a copy's operands.
struct CopyStarter {
    Actor actor = 0;
    const Wavefront& wavefront;
    unsigned lane = 0;
};

void check_alignment(WorkGroup& group, const Decoded& operation, const Region& region,
                     const AddressUse& touch) {
    const isa::Instruction& copy = *operation.instruction;
    const std::uint64_t alignment = copy.opcode == isa::Opcode::bulk_copy
                                        ? bulk_alignment
                                        : std::bit_floor(copy.attributes.element_bytes);
    if (touch.address % alignment != 0) {
        group.tell(Misaligned{touch, alignment});
    } else if (std::min<std::uint64_t>(alignment, isa::widest_alignment) > region.promised_alignment) {
        group.tell(AlignedByLuck{touch, alignment});
    }
}

/// Returns the part of a copy's source or destination that is valid, and emits events for the rest.
Pieces valid_part(WorkGroup& group, const Decoded& operation, const CopyEnd& end, const CopyStarter& by,
                  Use use) {
    if (end.bytes == 0 || end.count == 0) {
        return {};
    }
    const Actor starter = by.actor;
    const std::uint64_t address = end.address;
    const std::uint64_t offset = isa::offset_of(address);
    const std::uint64_t stride = saturated_product(end.stride, end.bytes);
    const Region* region = group.memory.find(address, end.bytes);
    const std::uint64_t count =
        region == nullptr ? 0 : std::min(end.count, (region->bytes - end.bytes - offset) / stride + 1);
    if (count < end.count) {
        group.tell(
            OutOfBounds{{operation.index, starter, purpose_of(use), address + count * stride, end.bytes}});
    }
    if (region == nullptr) {
        return {};
    }
    if (region->space == isa::Space::private_memory ||
        (writes(use) && region->space == isa::Space::constant)) {
        using enum InvalidCopy::Problem;
        group.tell(InvalidCopy{operation.index, starter, writes(use) ? writes_wrong_space : reads_wrong_space,
                               region->space});
        return {};
    }
    const AddressUse whole{operation.index, starter, purpose_of(use), address,
                           (count - 1) * stride + end.bytes};
    if (count == end.count &&
        !check_bounds(group, by.wavefront, operation, writes(use) ? 0 : 1, by.lane, whole)) {
        return {};
    }
    check_alignment(group, operation, *region,
                    {operation.index, starter, purpose_of(use), address, end.bytes});
    return {region->position, offset, end.bytes, count, stride};
}

void start_copy(WorkGroup& group, const Decoded& operation, const CopyStarter& starter, const CopyEnd& to,
                const CopyEnd& from, Proxy proxy = Proxy::generic) {
    const Pieces written = valid_part(group, operation, to, starter, Use::write);
    const Pieces read = valid_part(group, operation, from, starter, Use::read);
    group.in_flight.start(
        {operation.index, starter.actor, proxy, {{read}, from.queue}, {{written}, to.queue}});
}

/// One work-item's execution of a `cp.async` or bulk-copy instruction.
class ItemCopyCall {
public:
    ItemCopyCall(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, unsigned lane)
        : group_(group), wavefront_(wavefront), operation_(operation), lane_(lane),
          item_(wavefront.first_item + lane) {}

    void execute() {
        using enum isa::ItemCopyOpcode;
        switch (isa::as<isa::ItemCopyOpcode>(operation_.instruction->opcode)) {
        case copy_async:
            return start_async_copy();
        case copy_commit:
            return group_.in_flight.commit(actors::async_copies_of(item_));
        case copy_wait:
            return wait(actors::async_copies_of(item_), actors::async_copies_of(item_));
        case bulk_copy:
            return start_bulk_copy();
        case bulk_commit:
            group_.in_flight.commit(actors::bulk_reads_of(item_));
            return group_.in_flight.commit(actors::bulk_writes_of(item_));
        case bulk_wait:
            wait(actors::bulk_writes_of(item_), actors::bulk_writes_of(item_));
            [[fallthrough]];
        case bulk_wait_read:
            return wait(actors::bulk_reads_of(item_), actors::bulk_writes_of(item_));
        }
    }

private:
    std::uint64_t operand(unsigned position) const {
        return wavefront_.registers.get(operation_.operands[position], lane_);
    }

    void wait(Actor queue, Actor data_queue) {
        group_.in_flight.wait_for_groups({operation_.index, item_, queue}, operand(0), data_queue);
    }

    void start_async_copy() {
        const std::uint64_t bytes = operation_.instruction->attributes.element_bytes;
        if (operand(2) > bytes) {
            group_.tell(InvalidCopy{
                operation_.index, item_, InvalidCopy::Problem::long_source, {}, bytes, operand(2)});
        }
        const Actor queue = actors::async_copies_of(item_);
        start_copy(group_, operation_, {item_, wavefront_, lane_}, {queue, operand(0), bytes},
                   {queue, operand(1), std::min(operand(2), bytes)});
    }

    void start_bulk_copy() {
        const std::uint64_t bytes = operand(2);
        if (bytes % bulk_alignment != 0) {
            group_.tell(InvalidCopy{operation_.index, item_, InvalidCopy::Problem::bulk_size, {}, bytes});
        }
        const bool signals_mbarrier = operation_.operands.size() > 3;
        const std::uint64_t mbarrier = signals_mbarrier ? isa::widen_address(operand(3)) : 0;
        const std::optional<Actor> queue =
            signals_mbarrier ? group_.mbarriers.queue_for({operation_.index, item_, mbarrier}) : std::nullopt;
        start_copy(group_, operation_, {item_, wavefront_, lane_},
                   {queue.value_or(actors::bulk_writes_of(item_)), operand(0), bytes},
                   {queue.value_or(actors::bulk_reads_of(item_)), operand(1), bytes}, Proxy::async);
        if (queue) {
            group_.mbarriers.count_copied_bytes(mbarrier, bytes);
        }
    }

    WorkGroup& group_;
    const Wavefront& wavefront_;
    const Decoded& operation_;
    unsigned lane_;
    std::uint32_t item_;
};

} // namespace

void execute_item_copy(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    for (const Slot operand : operation.operands) {
        require_written(group, wavefront, operation, operand, lanes, Consumer::copy);
    }
    for (const unsigned lane : EachLane(lanes)) {
        ItemCopyCall(group, wavefront, operation, lane).execute();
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
    const CopyEnd to{events_[event].queue, operands[0], bytes, operands[2], operands[3]};
    const CopyEnd from{events_[event].queue, operands[1], bytes, operands[2], operands[4]};
    if (to.stride == 0 || from.stride == 0) {
        group_.tell(InvalidCopy{operation.index, actors::whole_group, InvalidCopy::Problem::zero_stride});
    } else {
        start_copy(group_, operation, {actors::whole_group, wavefront, item - wavefront.first_item}, to,
                   from);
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
