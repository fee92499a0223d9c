#include "sim/machine/combining.hpp"
#include "sim/machine/instructions.hpp"

#include <fmt/format.h>

// Shuffles, votes and wavefront barriers. As on Volta and later, lanes meet if they name the same mask at the
// same kind of instruction, even in different places of the program.
namespace stagesim::sim::machine {
namespace {

bool is_named_barrier(isa::Opcode opcode) {
    return opcode == isa::Opcode::named_barrier_sync || opcode == isa::Opcode::named_barrier_arrive;
}

/// The lanes that have met, with the value that each brought.
class LaneMeeting {
public:
    LaneMeeting(WorkGroup& group, Wavefront& wavefront, std::span<const Batch> batches)
        : group_(group), wavefront_(wavefront), batches_(batches) {}

    /// With `is_excused`, the lanes have been reported already, and get harmless results.
    void complete(bool is_excused) {
        const isa::Instruction& instruction = *operation_of(batches_.front()).instruction;
        for (const Batch& batch : batches_) {
            group_.observe(wavefront_, operation_of(batch), batch.lanes);
            present_ |= batch.lanes;
        }
        if (is_named_barrier(instruction.opcode)) {
            group_.named_barriers.arrive(wavefront_, batches_);
            return;
        }
        if (instruction.opcode == isa::Opcode::wavefront_barrier) {
            group_.ordering.acquire(wavefront_.first_item, present_,
                                    group_.ordering.release(wavefront_.first_item, present_));
        } else {
            is_excused_ = is_excused;
            exchange(instruction);
        }
        for (const Batch& batch : batches_) {
            wavefront_.make_ready({batch.position + 1, batch.lanes});
        }
    }

private:
    const decoding::Decoded& operation_of(const Batch& batch) const {
        return group_.code.operations[batch.position];
    }

    void exchange(const isa::Instruction& instruction) {
        for (const Batch& batch : batches_) {
            const decoding::Slot operand = operation_of(batch).operands[1];
            for (const unsigned lane : EachLane(batch.lanes)) {
                values_[lane] = {wavefront_.registers.get(operand, lane),
                                 wavefront_.taints.get(operand, lane)};
            }
        }
        const bool is_shuffle = instruction.opcode <= isa::Opcode::shuffle_xor;
        if (instruction.opcode >= isa::Opcode::wavefront_reduce) {
            combine(instruction);
        } else if (!is_shuffle) {
            vote(instruction.opcode);
        }
        for (const Batch& batch : batches_) {
            const decoding::Decoded& operation = operation_of(batch);
            const isa::Type type = operation.instruction->results[0].type;
            for (const unsigned lane : EachLane(batch.lanes)) {
                Contribution result = is_shuffle ? shuffle(operation, lane) : values_[lane];
                result.taint.bits &= isa::value_mask(type);
                wavefront_.registers.set(operation.result, lane, result.bits & isa::value_mask(type));
                wavefront_.taints.set(operation.result, lane, result.taint);
            }
        }
    }

    void combine(const isa::Instruction& instruction) {
        std::vector<Contribution> packed;
        for (const unsigned lane : EachLane(present_)) {
            packed.push_back(values_[lane]);
        }
        combine_in_place(instruction, packed);
        auto next = packed.begin();
        for (const unsigned lane : EachLane(present_)) {
            values_[lane] = *next++;
        }
    }

    LaneMask lanes_with(std::uint64_t bits) const {
        LaneMask lanes = 0;
        for (const unsigned lane : EachLane(present_)) {
            lanes |= values_[lane].bits == bits ? lane_bit(lane) : 0;
        }
        return lanes;
    }

    void vote(isa::Opcode opcode) {
        Contribution outcome{lanes_with(1)};
        LaneMask unwritten = 0;
        for (const unsigned lane : EachLane(present_)) {
            if (values_[lane].taint.bits != 0) {
                outcome.taint = values_[lane].taint.spread_over(isa::Type::i64);
                unwritten |= lane_bit(lane);
            }
        }
        if (opcode == isa::Opcode::ballot) {
            outcome.taint.bits = unwritten;
        }
        if (opcode == isa::Opcode::vote_any || opcode == isa::Opcode::vote_all) {
            outcome.bits =
                (opcode == isa::Opcode::vote_any ? outcome.bits != 0 : outcome.bits == present_) ? 1 : 0;
        }
        std::array<LaneMask, most_lanes> results{};
        for (const unsigned lane : EachLane(present_)) {
            results[lane] = opcode == isa::Opcode::match_any ? lanes_with(values_[lane].bits) : outcome.bits;
        }
        for (const unsigned lane : EachLane(present_)) {
            values_[lane] = {results[lane], outcome.taint};
        }
    }

    /// Empty where the source falls outside the lane's segment.
    std::optional<unsigned> source_lane(const decoding::Decoded& operation, unsigned lane) const {
        const unsigned lanes = group_.attempt.wavefront_width;
        const unsigned argument = wavefront_.registers.narrow(operation.operands[2])[lane] % lanes;
        const unsigned asked_width = wavefront_.registers.narrow(operation.operands[3])[lane];
        const unsigned width = asked_width == 0 ? lanes : std::min(asked_width, lanes);
        const unsigned begin = lane - lane % width;
        const auto before_end = [&](unsigned source) {
            return source < std::min(begin + width, lanes) ? std::optional(source) : std::nullopt;
        };
        switch (operation.instruction->opcode) {
        case isa::Opcode::shuffle_index:
            return before_end(begin + argument % width);
        case isa::Opcode::shuffle_up:
            return lane - begin >= argument ? std::optional(lane - argument) : std::nullopt;
        case isa::Opcode::shuffle_down:
            return before_end(lane + argument);
        default:
            return before_end(lane ^ argument);
        }
    }

    Contribution shuffle(const decoding::Decoded& operation, unsigned lane) {
        const std::optional<unsigned> source = source_lane(operation, lane);
        Contribution result = values_[lane];
        if (const Taint taint = wavefront_.taints.get(operation.operands[2], lane); taint.bits != 0) {
            result.taint = taint.spread_over(isa::Type::i64);
        } else if (source && has_lane(present_, *source)) {
            result = values_[*source];
        } else if (source && !is_excused_) {
            result.taint = {isa::value_mask(isa::Type::i64), operation.index, *source};
        }
        if (operation.results.size() > 1) {
            wavefront_.registers.set(operation.results[1], lane, source ? 1 : 0);
            wavefront_.taints.clear(operation.results[1], lane_bit(lane));
        }
        return result;
    }

    WorkGroup& group_;
    Wavefront& wavefront_;
    std::span<const Batch> batches_;
    LaneMask present_ = 0;
    bool is_excused_ = false;
    std::array<Contribution, most_lanes> values_;
};

void report_outsiders(WorkGroup& group, const Wavefront& wavefront, const decoding::Decoded& operation,
                      LaneMask outsiders, LaneMask members) {
    const auto describe = [&] {
        const unsigned lane = first_lane(outsiders);
        return checks::Description{
            fmt::format("{} is lane {}, which is not in the mask {:#010x} that it passes",
                        group.item_name(wavefront.first_item + lane), lane, members),
            "Every lane that makes the call must be in its mask. Widen the mask, or keep the other lanes "
            "out with a branch."};
    };
    group.log.add(checks::Kind::shuffle_mask, {operation.index, "call"}, describe, std::popcount(outsiders));
}

} // namespace

void complete_lane_meetings(WorkGroup& group, Wavefront& wavefront) {
    std::vector<LaneWait>& waits = wavefront.waiting_for_lanes;
    const auto opcode_of = [&](const LaneWait& wait) {
        return group.code.operations[wait.batch.position].instruction->opcode;
    };
    for (std::size_t candidate = 0; candidate < waits.size();) {
        const LaneWait first = waits[candidate];
        const auto belongs = [&](const LaneWait& wait) {
            return ((wait.members ^ first.members) & wavefront.existing) == 0 &&
                   opcode_of(wait) == opcode_of(first);
        };
        std::vector<Batch> batches;
        LaneMask missing = first.members & wavefront.live;
        for (const LaneWait& wait : waits) {
            if (belongs(wait)) {
                add_batch(batches, wait.batch);
                missing &= ~wait.batch.lanes;
            }
        }
        if (missing != 0) {
            ++candidate;
            continue;
        }
        std::erase_if(waits, belongs);
        LaneMeeting(group, wavefront, batches).complete(false);
    }
}

void meet_lanes(WorkGroup& group, Wavefront& wavefront, Batch batch) {
    const decoding::Decoded& operation = group.code.operations[batch.position];
    const auto members_of = [&](unsigned lane) {
        return is_named_barrier(operation.instruction->opcode)
                   ? wavefront.existing
                   : wavefront.registers.wide(operation.inputs[0])[lane];
    };
    require_written(group, wavefront, operation, operation.inputs[0], batch.lanes,
                    "chooses the lanes to wait for");
    for (LaneMask rest = batch.lanes; rest != 0;) {
        const LaneMask members = members_of(first_lane(rest));
        LaneMask agreeing = rest;
        for (const unsigned lane : EachLane(operation.inputs[0].is_constant() ? 0 : rest)) {
            agreeing &= members_of(lane) == members ? ~LaneMask{0} : ~lane_bit(lane);
        }
        rest &= ~agreeing;
        if (const Batch outsiders{batch.position, agreeing & ~members}; outsiders.lanes != 0) {
            report_outsiders(group, wavefront, operation, outsiders.lanes, members);
            LaneMeeting(group, wavefront, {&outsiders, 1}).complete(true);
        }
        if ((agreeing & members) != 0) {
            wavefront.waiting_for_lanes.push_back({{batch.position, agreeing & members}, members});
        }
    }
    complete_lane_meetings(group, wavefront);
}

} // namespace stagesim::sim::machine
