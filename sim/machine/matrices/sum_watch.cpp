#include "sim/machine/matrices/sum_watch.hpp"

#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {
namespace {

constexpr unsigned marked_bytes = 4;

} // namespace

void SumWatch::reset(const Code& code) {
    *this = {};
    slots_.resize(code.slot_count);
}

std::span<SumWatch::Mark> SumWatch::words_of(WorkGroup& group, const Wavefront& wavefront,
                                             const Decoded& operation, LaneMask lanes) {
    const isa::Instruction& access = *operation.instruction;
    if (operation.action != Action::access || access.opcode == isa::Opcode::atomic) {
        return {};
    }
    const std::uint64_t address =
        wavefront.registers.wide(operation.inputs[0])[first_lane(lanes)] + access.attributes.offset;
    const Region* const region = group.memory.find(address, operation.access_bytes);
    if (region == nullptr || region->space != isa::Space::private_memory) {
        return {};
    }
    words_.resize(std::max<std::size_t>(words_.size(), region->position + 1));
    std::vector<Mark>& words = words_[region->position];
    words.resize(region->bytes / marked_bytes + 1);
    return std::span(words).subspan(isa::offset_of(address) / marked_bytes);
}

void SumWatch::move_through_memory(WorkGroup& group, const LanesAt& where, const Decoded& operation,
                                   std::span<Mark> words) {
    const unsigned bytes = operation.component_bytes;
    for (std::size_t position = 0; position < operation.results.size(); ++position) {
        slots_[operation.results[position].number] = words[position * bytes / marked_bytes];
    }
    for (std::size_t position = 1; position < operation.operands.size(); ++position) {
        const Slot value = operation.operands[position];
        const Mark stored = value.is_constant() ? Mark{operation.index, 0, fences_} : slots_[value.number];
        for (Mark& word :
             words.subspan((position - 1) * bytes / marked_bytes, std::max(bytes / marked_bytes, 1U))) {
            if (is_in_flight(word) && stored.commit_group == 0) {
                group.tell(SumsInFlight{word.instruction, where, true});
            }
            word = stored;
        }
    }
}

void SumWatch::follow(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                      LaneMask lanes) {
    const isa::Opcode opcode = operation.instruction->opcode;
    if (opcode == isa::Opcode::move || opcode == isa::Opcode::bitcast) {
        slots_[operation.result.number] = slots_[operation.operands[0].number];
        return;
    }
    const LanesAt where{operation.index, wavefront.first_item, lanes};
    if (const std::span<Mark> words = words_of(group, wavefront, operation, lanes); !words.empty()) {
        move_through_memory(group, where, operation, words);
        return;
    }
    for (const Slot operand : operation.operands) {
        if (const Mark& mark = slots_[operand.number]; is_in_flight(mark)) {
            group.tell(SumsInFlight{mark.instruction, where, false});
        }
    }
    for (const Slot result : operation.results) {
        slots_[result.number] = opcode == isa::Opcode::undefined ? Mark{} : Mark{operation.index, 0, fences_};
    }
}

void SumWatch::multiply(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                        LaneMask lanes) {
    constexpr std::size_t first_of_a = 2;
    const LanesAt where{operation.index, wavefront.first_item, lanes};
    const std::size_t first_sum = operation.operands.size() - operation.results.size();
    // A compiler moves arithmetic past a fence, and the card's assembler moves the fence along.
    const bool is_excused = group.launch.program.is_compiled && has_fenced_since_wait_;
    for (std::size_t position = isa::has_descriptor_of_a(*operation.instruction) ? first_sum : first_of_a;
         position < operation.operands.size(); ++position) {
        const Mark& mark = slots_[operation.operands[position].number];
        if (is_in_flight(mark) && position < first_sum) {
            group.tell(SumsInFlight{mark.instruction, where, false});
        } else if (mark.commit_group == 0 && mark.fences == fences_ && !is_excused) {
            group.tell(UnfencedProduct{where, fences_ != 0 ? std::optional(mark.instruction) : std::nullopt});
            break;
        }
    }
    for (const Slot result : operation.results) {
        slots_[result.number] = {operation.index, commits_ + 1, fences_};
    }
}

void SumWatch::fence() {
    ++fences_;
    has_fenced_since_wait_ = true;
}

void SumWatch::wait(std::uint64_t pending) {
    completed_ = std::max<std::uint64_t>(completed_, commits_ - std::min<std::uint64_t>(pending, commits_));
    has_fenced_since_wait_ = false;
}

} // namespace stagesim::sim::machine
