#include "isa/program/opcode_families.hpp"
#include "sim/machine/decoding/aligned.hpp"
#include "sim/machine/instructions/combining.hpp"
#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/recorder.hpp"

// Shuffles, votes and wavefront barriers. As on Volta and later, lanes meet if they name the same mask at the
// same kind of instruction, even in different places of the program.
namespace stagesim::sim::machine {
namespace {

/// The lanes of a batch that are in the same pass of each loop as its first.
LaneMask lanes_in_step(const WorkGroup& group, const Wavefront& wavefront, const Batch& batch) {
    const Code& code = group.code;
    LaneMask lanes = batch.lanes;
    for (auto loop = code.operations[batch.position].enclosing_loop; loop; loop = code.loops[*loop].parent) {
        const std::uint32_t* passes = wavefront.registers.narrow(*code.loops[*loop].pass_counter);
        lanes &= ~group.tools.lanes_unequal_to(passes, passes[first_lane(batch.lanes)], code.padded_lanes);
    }
    return lanes;
}

/// Executes an instruction for which all live lanes of the wavefront have met.
void execute_for_warp(WorkGroup& group, Wavefront& wavefront, std::span<const Batch> batches) {
    const isa::Family family =
        isa::family_of(group.code.operations[batches.front().position].instruction->opcode);
    if (family == isa::Family::named_barrier) {
        group.named_barriers.arrive(wavefront, batches);
    } else if (family == isa::Family::cluster_barrier) {
        group.cluster.use_barrier(wavefront, batches);
    } else {
        execute_matrix(group, wavefront, batches);
    }
}

/// One lane's call of a shuffle.
struct Shuffle {
    unsigned lane = 0;
    /// A lane or a distance.
    unsigned argument = 0;
    /// The first lane of the caller's segment, and the segment's size.
    unsigned segment = 0;
    unsigned width = 0;
};

/// How much of a vote's result is tainted by a lane whose input was never written.
enum class TaintReach : std::uint8_t { whole_result, own_bit };

/// The lanes that have met, with the value that each brought.
class LaneFunctionCall {
public:
    LaneFunctionCall(WorkGroup& group, Wavefront& wavefront, std::span<const Batch> batches)
        : group_(group), wavefront_(wavefront), batches_(batches) {
        for (const Batch& batch : batches_) {
            present_ |= batch.lanes;
        }
    }

    void give_results_only() { perform(*operation_of(batches_.front()).instruction); }

    /// With `is_outside_mask`, the lanes are outside their own mask, and get harmless results.
    void complete(bool is_outside_mask) {
        const isa::Instruction& instruction = *operation_of(batches_.front()).instruction;
        for (const Batch& batch : batches_) {
            group_.observe(wavefront_, operation_of(batch), batch.lanes);
        }
        if (!is_outside_mask && decoding::is_aligned(instruction, group_.launch.program.rules)) {
            require_alignment(instruction);
        }
        if (isa::waits_for_whole_warp(instruction.opcode)) {
            execute_for_warp(group_, wavefront_, batches_);
            return;
        }
        is_outside_mask_ = is_outside_mask;
        perform(instruction);
        for (const Batch& batch : batches_) {
            wavefront_.make_ready({batch.position + 1, batch.lanes});
        }
    }

private:
    const Decoded& operation_of(const Batch& batch) const { return group_.code.operations[batch.position]; }

    /// The lanes that the call names, and that have left the kernel. CUDA excuses them, except on tensor
    /// cores.
    LaneMask exited_members(const isa::Instruction& instruction) const {
        if (isa::family_of(instruction.opcode) == isa::Family::matrix) {
            return first_lanes(isa::warp_lanes) & ~present_;
        }
        if (group_.launch.is_cuda() || isa::waits_for_whole_warp(instruction.opcode)) {
            return 0;
        }
        const Batch& first = batches_.front();
        const LaneMask members =
            wavefront_.registers.wide(operation_of(first).inputs[0])[first_lane(first.lanes)];
        return members & wavefront_.existing & ~present_;
    }

    void require_alignment(const isa::Instruction& instruction) const {
        const LaneMask in_step = lanes_in_step(group_, wavefront_, batches_.front());
        const LaneMask exited = exited_members(instruction);
        if (in_step == present_ && exited == 0) {
            return;
        }
        std::vector<LanesAt> arrivals{{operation_of(batches_.front()).index, wavefront_.first_item, in_step}};
        for (const Batch& batch : batches_) {
            if (const LaneMask others = batch.lanes & ~in_step; others != 0) {
                arrivals.push_back({operation_of(batch).index, wavefront_.first_item, others});
            }
        }
        group_.tell(WavefrontDivergence{arrivals, exited});
    }

    /// OpenCL's broadcast wants every lane to name the same source.
    void require_one_source() const {
        const Batch& batch = batches_.front();
        const std::uint32_t* sources = wavefront_.registers.narrow(operation_of(batch).operands[2]);
        const unsigned first = first_lane(batch.lanes);
        const LaneMask others =
            batch.lanes & group_.tools.lanes_unequal_to(sources, sources[first], group_.code.padded_lanes);
        if (others != 0) {
            group_.tell(UnequalArguments{operation_of(batch).index, wavefront_.first_item + first,
                                         wavefront_.first_item + first_lane(others)});
        }
    }

    void synchronize() const {
        const Decoded& operation = operation_of(batches_.front());
        // If the lanes disagree on the flags, only those that all name can be relied on.
        std::uint32_t fences = isa::all_fences;
        for (const unsigned lane : EachLane(operation.operands.size() > 1 ? batches_.front().lanes : 0)) {
            fences &= wavefront_.registers.narrow(operation.operands[1])[lane];
        }
        group_.tell(LanesSynchronized{{operation.index, wavefront_.first_item, present_}, fences});
    }

    void perform(const isa::Instruction& instruction) {
        using enum isa::LaneFunctionOpcode;
        switch (isa::as<isa::LaneFunctionOpcode>(instruction.opcode)) {
        case wavefront_barrier:
            return synchronize();
        case shuffle_index:
            if (instruction.attributes.is_aligned) {
                require_one_source();
            }
            return shuffle([](const Shuffle& call) { return call.segment + call.argument % call.width; });
        case shuffle_up:
            return shuffle([](const Shuffle& call) {
                return call.lane - call.segment >= call.argument ? call.lane - call.argument : no_lane;
            });
        case shuffle_down:
            return shuffle([](const Shuffle& call) { return call.lane + call.argument; });
        case shuffle_xor:
            return shuffle([](const Shuffle& call) { return call.lane ^ call.argument; });
        case vote_any:
            return vote([&](unsigned /*lane*/) { return true_lanes_ != 0 ? 1 : 0; });
        case vote_all:
            return vote([&](unsigned /*lane*/) { return true_lanes_ == present_ ? 1 : 0; });
        case ballot:
            return vote([&](unsigned /*lane*/) { return true_lanes_; }, TaintReach::own_bit);
        case match_any:
            return vote([&](unsigned lane) { return lanes_with(values_[lane].bits); });
        case wavefront_reduce:
            return combine(instruction, Combination::reduction);
        case wavefront_scan_inclusive:
            return combine(instruction, Combination::inclusive_scan);
        case wavefront_scan_exclusive:
            return combine(instruction, Combination::exclusive_scan);
        }
    }

    void collect_values(const LaneNumbers* sources = nullptr) {
        if (group_.recorder != nullptr) {
            group_.recorder->meet(wavefront_, batches_, sources);
        }
        for (const Batch& batch : batches_) {
            const Slot operand = operation_of(batch).operands[1];
            for (const unsigned lane : EachLane(batch.lanes)) {
                values_[lane] = {wavefront_.registers.get(operand, lane),
                                 wavefront_.taints.get(operand, lane)};
            }
        }
    }

    /// `result_for` takes the operation and a lane, and gives a Contribution.
    template <class ResultFor>
    void give_results(ResultFor result_for) {
        for (const Batch& batch : batches_) {
            const Decoded& operation = operation_of(batch);
            const isa::Type type = operation.instruction->results[0].type;
            for (const unsigned lane : EachLane(batch.lanes)) {
                Contribution result = result_for(operation, lane);
                result.taint.bits &= isa::value_mask(type);
                wavefront_.registers.set(operation.result, lane, result.bits & isa::value_mask(type));
                wavefront_.taints.set(operation.result, lane, result.taint);
            }
        }
    }

    void combine(const isa::Instruction& instruction, Combination combination) {
        collect_values();
        std::vector<Contribution> packed;
        for (const unsigned lane : EachLane(present_)) {
            packed.push_back(values_[lane]);
        }
        combine_in_place(instruction, combination, packed);
        auto next = packed.begin();
        for (const unsigned lane : EachLane(present_)) {
            values_[lane] = *next++;
        }
        give_results([&](const Decoded& /*operation*/, unsigned lane) { return values_[lane]; });
    }

    LaneMask lanes_with(std::uint64_t bits) const {
        LaneMask lanes = 0;
        for (const unsigned lane : EachLane(present_)) {
            lanes |= values_[lane].bits == bits ? lane_bit(lane) : 0;
        }
        return lanes;
    }

    template <class Answer>
    void vote(Answer answer_for, TaintReach reach = TaintReach::whole_result) {
        collect_values();
        true_lanes_ = lanes_with(1);
        Taint taint;
        LaneMask unwritten = 0;
        for (const unsigned lane : EachLane(present_)) {
            if (values_[lane].taint.bits != 0) {
                taint = values_[lane].taint.spread_over(isa::Type::i64);
                unwritten |= lane_bit(lane);
            }
        }
        taint.bits = reach == TaintReach::own_bit ? unwritten : taint.bits;
        give_results([&](const Decoded& /*operation*/, unsigned lane) {
            return Contribution{static_cast<std::uint64_t>(answer_for(lane)), taint};
        });
    }

    /// `source_of` gives the lane to read. If that lies beyond the caller's segment, the caller keeps its own
    /// value, or in OpenCL gets an undefined one.
    template <class SourceOf>
    void shuffle(SourceOf source_of) {
        const unsigned lanes = group_.configuration.wavefront_width;
        LaneNumbers sources{};
        LaneMask keeping_own = 0;
        for (const Batch& batch : batches_) {
            const Decoded& operation = operation_of(batch);
            const bool has_undefined_edge = operation.instruction->attributes.has_undefined_edge;
            for (const unsigned lane : EachLane(batch.lanes)) {
                const std::uint32_t argument = wavefront_.registers.narrow(operation.operands[2])[lane];
                const unsigned width = segment_width(operation, lane);
                const unsigned segment = lane - lane % width;
                const unsigned source = source_of(Shuffle{lane, argument % lanes, segment, width});
                const bool is_inside = source < std::min(segment + width, lanes);
                if (has_undefined_edge && (!is_inside || argument >= lanes)) {
                    sources[lane] = no_lane;
                } else {
                    sources[lane] = is_inside ? source : lane;
                    keeping_own |= is_inside ? 0 : lane_bit(lane);
                }
            }
        }
        collect_values(&sources);
        give_results([&](const Decoded& operation, unsigned lane) {
            return shuffled(operation, lane,
                            has_lane(keeping_own, lane) ? std::nullopt
                                                        : std::optional<unsigned>(sources[lane]));
        });
    }

    unsigned segment_width(const Decoded& operation, unsigned lane) const {
        const unsigned lanes = group_.configuration.wavefront_width;
        const std::uint32_t asked = wavefront_.registers.narrow(operation.operands[3])[lane];
        if (asked == 0) {
            return lanes;
        }
        if (!std::has_single_bit(asked) ||
            (group_.launch.is_cuda() && asked > std::max(lanes, isa::warp_lanes))) {
            group_.tell(InvalidShuffleWidth{operation.index, wavefront_.first_item + lane, asked});
        }
        return std::min(asked, lanes);
    }

    /// With no `source` the lane keeps its own value. With `no_lane`, or an absent lane, its result is
    /// undefined.
    Contribution shuffled(const Decoded& operation, unsigned lane, std::optional<unsigned> source) {
        Contribution result = values_[lane];
        if (const Taint taint = wavefront_.taints.get(operation.operands[2], lane); taint.bits != 0) {
            result.taint = taint.spread_over(isa::Type::i64);
        } else if (source && *source != no_lane && has_lane(present_, *source)) {
            result = values_[*source];
        } else if (source && !is_outside_mask_) {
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
    LaneMask true_lanes_ = 0;
    bool is_outside_mask_ = false;
    std::array<Contribution, most_lanes> values_;
};

} // namespace

void exchange_among_lanes(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const Batch batch{static_cast<std::uint32_t>(&operation - group.code.operations.data()), lanes};
    LaneFunctionCall(group, wavefront, {&batch, 1}).give_results_only();
}

void complete_lane_functions(WorkGroup& group, Wavefront& wavefront) {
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
        LaneFunctionCall(group, wavefront, batches).complete(false);
    }
}

void arrive_at_lane_function(WorkGroup& group, Wavefront& wavefront, Batch batch) {
    const Decoded& operation = group.code.operations[batch.position];
    const isa::Opcode opcode = operation.instruction->opcode;
    if (isa::family_of(opcode) == isa::Family::named_barrier) {
        require_written(group, wavefront, operation, operation.inputs[0], batch.lanes,
                        Consumer::named_barrier);
    }
    // A tensor core nearly always gets its whole warp at once, and then nothing has to be matched.
    if (isa::family_of(opcode) == isa::Family::matrix && batch.lanes == first_lanes(isa::warp_lanes) &&
        lanes_in_step(group, wavefront, batch) == batch.lanes) {
        group.observe(wavefront, operation, batch.lanes);
        execute_matrix(group, wavefront, {&batch, 1});
        return;
    }
    if (isa::waits_for_whole_warp(opcode)) {
        wavefront.waiting_for_lanes.push_back({batch, wavefront.existing});
        complete_lane_functions(group, wavefront);
        return;
    }
    const auto members_of = [&](unsigned lane) {
        return wavefront.registers.wide(operation.inputs[0])[lane];
    };
    require_written(group, wavefront, operation, operation.inputs[0], batch.lanes, Consumer::lane_mask);
    for (LaneMask rest = batch.lanes; rest != 0;) {
        const LaneMask members = members_of(first_lane(rest));
        LaneMask agreeing = rest;
        for (const unsigned lane : EachLane(operation.inputs[0].is_constant() ? 0 : rest)) {
            agreeing &= members_of(lane) == members ? ~LaneMask{0} : ~lane_bit(lane);
        }
        rest &= ~agreeing;
        if (const Batch outsiders{batch.position, agreeing & ~members}; outsiders.lanes != 0) {
            group.tell(LanesOutsideMask{{operation.index, wavefront.first_item, outsiders.lanes}, members});
            LaneFunctionCall(group, wavefront, {&outsiders, 1}).complete(true);
        }
        if ((agreeing & members) != 0) {
            wavefront.waiting_for_lanes.push_back({{batch.position, agreeing & members}, members});
        }
    }
    complete_lane_functions(group, wavefront);
}

} // namespace stagesim::sim::machine
