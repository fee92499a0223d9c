#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/combining.hpp"
#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/recorder.hpp"

#include <utility>

// Barriers and the other functions that a whole work-group calls as one. All its lanes meet at each, so that
// their arguments can be compared, but only a barrier orders memory.
namespace stagesim::sim::machine {
namespace {

/// Stands for an event that nothing wrote; no copy returns it.
constexpr std::uint64_t unwritten_event = ~std::uint64_t{0};

class GroupFunctionCall {
public:
    GroupFunctionCall(WorkGroup& group, Arrivals arrivals)
        : group_(group), arrivals_(std::move(arrivals)),
          operation_(group.code.operations[arrivals_.position]) {}

    void complete() {
        for_each_wavefront(
            [&](Wavefront& wavefront, LaneMask lanes) { group_.observe(wavefront, operation_, lanes); });
        if (group_.recorder != nullptr) {
            group_.recorder->meet(arrivals_);
        }
        if (operation_.instruction->opcode == isa::Opcode::barrier_count) {
            synchronize(isa::all_fences);
        }
        perform();
        for_each_wavefront([&](Wavefront& wavefront, LaneMask lanes) {
            const auto batch =
                std::ranges::find(wavefront.waiting_for_group, arrivals_.position, &Batch::position);
            batch->lanes &= ~lanes;
            if (batch->lanes == 0) {
                wavefront.waiting_for_group.erase(batch);
            }
            wavefront.make_ready({arrivals_.position + 1, lanes});
        });
    }

    void perform() {
        using enum isa::GroupFunctionOpcode;
        switch (isa::as<isa::GroupFunctionOpcode>(operation_.instruction->opcode)) {
        case barrier:
            return synchronize(uniform_operand(0));
        case barrier_count:
            return count_predicates();
        case grid_barrier:
            ++group_.progress.changes;
            return group_.tell(GridBarrierPassed{});
        case group_copy:
            return start_copy();
        case wait_events:
            return group_.group_copies.wait_events(operation_, uniform_operands());
        case wait_event_list:
            return group_.group_copies.wait_events(operation_, listed_events());
        case group_broadcast:
            return broadcast();
        case group_reduce:
            return combine(Combination::reduction);
        case group_scan_inclusive:
            return combine(Combination::inclusive_scan);
        case group_scan_exclusive:
            return combine(Combination::exclusive_scan);
        }
    }

private:
    template <class Body>
    void for_each_wavefront(Body body) {
        for (Wavefront& wavefront : group_.wavefronts) {
            if (const LaneMask lanes = arrivals_.lanes[wavefront.number]; lanes != 0) {
                body(wavefront, lanes);
            }
        }
    }

    template <class Body>
    void for_each_item(Body body) {
        for_each_wavefront([&](Wavefront& wavefront, LaneMask lanes) {
            for (const unsigned lane : EachLane(lanes)) {
                body(wavefront, lane);
            }
        });
    }

    /// Returns the first work-item's value, and emits UnequalArguments for each work-item that differs.
    template <class Read>
    std::uint64_t uniform(Read read) {
        std::optional<std::uint32_t> first;
        std::uint64_t value = 0;
        for_each_item([&](Wavefront& wavefront, unsigned lane) {
            const std::uint64_t own = read(wavefront, lane);
            if (!first) {
                first = wavefront.first_item + lane;
                value = own;
            } else if (own != value) {
                group_.tell(UnequalArguments{operation_.index, *first, wavefront.first_item + lane});
            }
        });
        return value;
    }

    /// A fast path that tests a whole wavefront at a time. If it returns nothing, the lanes are compared one
    /// by one.
    std::optional<std::uint64_t> value_if_plainly_uniform(Slot slot) {
        std::optional<std::uint64_t> value;
        bool is_uniform = slot.is_wide;
        for_each_wavefront([&](const Wavefront& wavefront, LaneMask lanes) {
            const std::uint64_t own = wavefront.registers.get(slot, first_lane(lanes));
            is_uniform =
                is_uniform && own == value.value_or(own) && wavefront.taints.lanes(slot) == 0 &&
                group_.tools.is_uniform(wavefront.registers.wide(slot), lanes, lanes_to_cover(lanes));
            value = own;
        });
        return is_uniform ? value : std::nullopt;
    }

    std::uint64_t uniform_operand(std::size_t position) {
        const Slot slot = operation_.operands[position];
        if (slot.is_constant()) {
            return group_.wavefronts.front().registers.get(slot, 0);
        }
        const isa::Opcode opcode = operation_.instruction->opcode;
        const bool is_event =
            opcode == isa::Opcode::wait_events ||
            (opcode == isa::Opcode::group_copy && position + 1 == operation_.operands.size());
        for_each_wavefront([&](Wavefront& wavefront, LaneMask lanes) {
            require_written(group_, wavefront, operation_, slot, is_event ? 0 : lanes,
                            Consumer::group_function);
        });
        if (const std::optional<std::uint64_t> value = value_if_plainly_uniform(slot)) {
            return *value;
        }
        return uniform([&](const Wavefront& wavefront, unsigned lane) {
            return is_event && has_lane(wavefront.taints.lanes(slot), lane)
                       ? unwritten_event
                       : wavefront.registers.get(slot, lane);
        });
    }

    std::vector<std::uint64_t> uniform_operands() {
        std::vector<std::uint64_t> values(operation_.operands.size());
        for (std::size_t position = 0; position < values.size(); ++position) {
            values[position] = uniform_operand(position);
        }
        return values;
    }

    std::vector<std::uint64_t> listed_events() {
        constexpr std::uint64_t event_bytes = sizeof(std::uint64_t);
        const auto count = static_cast<std::int32_t>(uniform_operand(0));
        std::vector<std::uint64_t> events;
        bool is_in_bounds = true;
        for (std::int64_t index = 0; index < count && is_in_bounds; ++index) {
            const std::uint64_t event = uniform([&](const Wavefront& wavefront, unsigned lane) {
                const std::uint64_t address =
                    wavefront.registers.get(operation_.operands[1], lane) + index * event_bytes;
                const Region* region = group_.memory.find(address, event_bytes);
                if (region == nullptr) {
                    group_.tell(OutOfBounds{{operation_.index, wavefront.first_item + lane,
                                             AddressUse::Purpose::read, address, event_bytes}});
                    is_in_bounds = false;
                    return unwritten_event;
                }
                const std::uint64_t position =
                    isa::offset_of(address) + (wavefront.first_item + lane) * region->item_stride;
                std::uint64_t stored = 0;
                std::memcpy(&stored, region->data + position, event_bytes);
                return region->unwritten_bits(position, event_bytes) != 0 ? unwritten_event : stored;
            });
            events.insert(events.end(), is_in_bounds ? 1 : 0, event);
        }
        return events;
    }

    void synchronize(std::uint32_t fences) {
        group_.in_flight.pass_barrier();
        group_.tell(BarrierPassed{operation_.index, fences});
    }

    void give_to_all(const Contribution& result) {
        for_each_item([&](Wavefront& wavefront, unsigned lane) {
            wavefront.registers.set(operation_.result, lane, result.bits);
            if (result.taint.bits != 0 || wavefront.taints.any()) {
                wavefront.taints.set(operation_.result, lane, result.taint);
            }
        });
    }

    std::vector<Contribution> contributions() {
        std::vector<Contribution> values;
        for_each_item([&](const Wavefront& wavefront, unsigned lane) {
            values.push_back({wavefront.registers.get(operation_.inputs[0], lane),
                              wavefront.taints.get(operation_.inputs[0], lane)});
        });
        return values;
    }

    void count_predicates() {
        Contribution count;
        for (const Contribution& predicate : contributions()) {
            count.bits += predicate.bits;
            count.taint = predicate.taint.bits != 0 ? predicate.taint : count.taint;
        }
        give_to_all(count);
    }

    void start_copy() {
        const std::uint64_t event =
            group_.group_copies.start(operation_, uniform_operands(), arrivals_.first_item);
        for_each_wavefront([&](Wavefront& wavefront, LaneMask lanes) {
            group_.observe(wavefront, operation_, lanes, event);
        });
        give_to_all({event});
    }

    void broadcast() {
        const std::vector<Contribution> values = contributions();
        const std::uint64_t source = uniform_operand(1);
        const Taint from_nobody{isa::value_mask(operation_.instruction->results[0].type), operation_.index,
                                source};
        give_to_all(source < values.size() ? values[source] : Contribution{0, from_nobody});
    }

    void combine(Combination combination) {
        std::vector<Contribution> values = contributions();
        combine_in_place(*operation_.instruction, combination, values);
        auto next = values.begin();
        for_each_item([&](Wavefront& wavefront, unsigned lane) {
            wavefront.registers.set(operation_.result, lane, next->bits);
            wavefront.taints.set(operation_.result, lane, next->taint);
            ++next;
        });
    }

    WorkGroup& group_;
    Arrivals arrivals_;
    const Decoded& operation_;
};

} // namespace

void exchange_among_items(WorkGroup& group, Arrivals arrivals) {
    GroupFunctionCall(group, std::move(arrivals)).perform();
}

bool complete_group_function(WorkGroup& group) {
    if (group.grid_wait) {
        const bool is_open = group.grid_barrier.is_open_for(group);
        if (is_open) {
            GroupFunctionCall(group, std::exchange(group.grid_wait, std::nullopt)->arrivals).complete();
        }
        return is_open;
    }
    bool has_live_lanes = false;
    for (const Wavefront& wavefront : group.wavefronts) {
        LaneMask waiting = 0;
        for (const Batch& batch : wavefront.waiting_for_group) {
            waiting |= batch.lanes;
        }
        if (waiting != wavefront.live) {
            return false;
        }
        has_live_lanes = has_live_lanes || waiting != 0;
    }
    if (!has_live_lanes) {
        return false;
    }
    Arrivals arrivals = earliest_arrivals(group);
    if (group.code.operations[arrivals.position].instruction->opcode == isa::Opcode::grid_barrier) {
        group.grid_barrier.arrive(group, std::move(arrivals));
    } else {
        GroupFunctionCall(group, std::move(arrivals)).complete();
    }
    return true;
}

} // namespace stagesim::sim::machine
