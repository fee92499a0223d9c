#include "sim/machine/replay/values.hpp"

#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/moves.hpp"

namespace stagesim::sim::machine {
namespace {

using WavefrontFunction = void (*)(WorkGroup&, Wavefront&, const Decoded&, LaneMask);

/// Calls one of the interpreter's own functions, on the wavefront's registers.
struct CallInterpreter {
    WavefrontFunction function;
    Wavefront* wavefront;
    const Decoded* operation;
    const LaneMask* lanes;

    bool perform(Replay& replay) const {
        function(replay.group, *wavefront, *operation, *lanes);
        // A shuffle from another lane than in the recording may read one that is absent.
        return !wavefront->taints.any();
    }
};

struct ExchangeInGroup {
    std::uint64_t position;
    /// For each wavefront.
    const LaneMask* lanes;

    bool perform(Replay& replay) const {
        exchange_among_items(replay.group, {static_cast<std::uint32_t>(position),
                                            {lanes, lanes + replay.group.wavefronts.size()}});
        return true;
    }
};

template <class T>
struct RequireDivisor {
    const T* divisors;
    const LaneMask* lanes;

    bool perform(Replay& replay) const {
        if constexpr (sizeof(T) == sizeof(std::uint32_t)) {
            return (*lanes & ~replay.group.tools.lanes_unequal_to(divisors, 0, lanes_to_cover(*lanes))) == 0;
        }
        bool has_zero = false;
        for (const unsigned lane : EachLane(*lanes)) {
            has_zero |= divisors[lane] == 0;
        }
        return !has_zero;
    }
};

bool has_tainted_operand(const StepWriter& writer, const Decoded& operation) {
    const Taints& taints = writer.wavefront().taints;
    return taints.any() && std::ranges::any_of(operation.operands, [&](Slot operand) {
               return (taints.lanes(operand) & writer.lanes()) != 0;
           });
}

/// Whether unwritten bits may spread in another way in another work-group.
bool may_spread_otherwise(const StepWriter& writer, const Decoded& operation) {
    const isa::Opcode opcode = operation.instruction->opcode;
    const std::span deciding =
        std::span(operation.operands).first(opcode == isa::Opcode::select ? 1 : operation.operands.size());
    return has_tainted_operand(writer, operation) && taint_depends_on_values(opcode) &&
           !writer.variation(deciding).is_fixed();
}

void require_divisor(StepWriter& writer, Slot divisor) {
    if (divisor.is_wide) {
        writer.add(RequireDivisor<std::uint64_t>{static_cast<const std::uint64_t*>(writer.input(divisor)),
                                                 writer.mask()});
    } else {
        writer.add(RequireDivisor<std::uint32_t>{static_cast<const std::uint32_t*>(writer.input(divisor)),
                                                 writer.mask()});
    }
}

void call_interpreter(StepWriter& writer, const Decoded& operation, WavefrontFunction function,
                      Variation variation) {
    if (!variation.is_fixed()) {
        for (const Slot operand : operation.operands) {
            writer.store(operand);
        }
        writer.add(CallInterpreter{function, &writer.wavefront(), &operation, writer.mask()});
    }
    for (const Slot result : operation.results) {
        writer.note_result(operation, result, variation);
    }
}

} // namespace

bool record_value(StepWriter& writer, const Decoded& operation) {
    if (may_spread_otherwise(writer, operation)) {
        return false;
    }
    if (operation.checks_divisor && (writer.is_open || !writer.variation(operation.operands[1]).is_fixed())) {
        require_divisor(writer, operation.operands[1]);
    }
    Variation variation = writer.variation(operation.operands);
    const bool outlives_block = operation.result.offset < writer.replay.group.code.lasting_bytes;
    if (isa::has_trait(operation.instruction->opcode, isa::Trait::varies_by_group) ||
        (writer.is_open && outlives_block)) {
        variation = variation | Variation::by_group();
    }
    if (operation.loop == nullptr || variation.is_fixed()) {
        call_interpreter(writer, operation, compute_values, variation);
        return true;
    }
    const auto [a, b, c] = operation.inputs;
    writer.compute(operation, operation.result, variation, operation.loop,
                   {writer.input(a), writer.input(b), writer.input(c)});
    return true;
}

void record_exchange(StepWriter& writer, const Decoded& operation) {
    const Variation variation = writer.variation(operation.operands).in_every_lane();
    const bool is_matrix = isa::family_of(operation.instruction->opcode) == isa::Family::matrix;
    call_interpreter(writer, operation, is_matrix ? compute_fragments : exchange_among_lanes,
                     operation.instruction->opcode == isa::Opcode::warpgroup_multiply ? Variation::with_data()
                                                                                      : variation);
}

bool record_shuffle(StepWriter& writer, const Decoded& operation, const LaneNumbers& sources) {
    const Slot values = operation.operands[1];
    LaneMask reads_absent_lane = 0;
    for (const unsigned lane : EachLane(writer.lanes())) {
        const bool is_present = sources[lane] != no_lane && has_lane(writer.lanes(), sources[lane]);
        reads_absent_lane |= is_present ? 0 : lane_bit(lane);
    }
    if (!writer.variation(operation.operands[2]).is_fixed()) {
        // Which lanes get an unwritten value would then vary too.
        if (has_tainted_operand(writer, operation) || reads_absent_lane != 0) {
            return false;
        }
        record_exchange(writer, operation);
        return true;
    }
    const Variation variation = writer.variation(values).in_every_lane();
    if (variation.is_fixed()) {
        record_exchange(writer, operation);
        return true;
    }
    const unsigned bytes = values.is_wide ? sizeof(std::uint64_t) : sizeof(std::uint32_t);
    Places places{};
    for (const unsigned lane : EachLane(writer.lanes())) {
        places[lane] =
            static_cast<std::int32_t>((has_lane(reads_absent_lane, lane) ? lane : sources[lane]) * bytes);
    }
    // The result may be the register that is read.
    const void* const from = writer.input(values);
    void* const shuffled = writer.replay.scratch.data();
    writer.add_loop(gathering_loop(bytes), shuffled, {from, writer.pool.keep(places)});
    writer.add_loop(blending_loop(values.is_wide), writer.wavefront().registers.write(operation.result),
                    {shuffled, writer.mask()});
    writer.note_result(operation, operation.result, variation);
    for (const Slot is_inside : std::span(operation.results).subspan(1)) {
        writer.note_result(operation, is_inside, {});
    }
    return true;
}

void record_group_exchange(StepWriter& writer, const Arrivals& arrivals) {
    WorkGroup& group = writer.replay.group;
    const Decoded& operation = group.code.operations[arrivals.position];
    const auto for_each_wavefront = [&](auto body) {
        for (Wavefront& wavefront : group.wavefronts) {
            if (arrivals.lanes[wavefront.number] != 0) {
                writer.choose(wavefront, arrivals.lanes[wavefront.number]);
                body();
            }
        }
    };
    Variation variation;
    for_each_wavefront([&] { variation = variation | writer.variation(operation.operands); });
    if (!variation.is_fixed()) {
        for_each_wavefront([&] {
            for (const Slot operand : operation.operands) {
                writer.store(operand);
            }
        });
        writer.add(
            ExchangeInGroup{arrivals.position, writer.pool.keep_all(std::span(arrivals.lanes)).data()});
    }
    for_each_wavefront([&] { writer.note_result(operation, operation.result, variation.in_every_lane()); });
}

} // namespace stagesim::sim::machine
