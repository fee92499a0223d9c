#include "sim/machine/decoding/code.hpp"

#include "isa/program/opcode_families.hpp"
#include "sim/machine/decoding/aligned.hpp"
#include "sim/machine/decoding/frame_layout.hpp"
#include "sim/machine/decoding/loop_control.hpp"
#include "sim/machine/decoding/stored_pointers.hpp"

#include <algorithm>

namespace stagesim::sim::decoding {
namespace {

static_assert(std::endian::native == std::endian::little,
              "kernels see the host's byte order, and GPUs are little-endian");

/// The simulation cost of a load or a store, and of an operation that goes lane by lane.
constexpr std::uint32_t access_weight = 6;
constexpr std::uint32_t scalar_weight = 16;

std::uint32_t weight_of(const Decoded& operation) {
    const isa::OpcodeInfo& opcode = isa::info(operation.instruction->opcode);
    if (operation.action == Action::access && operation.instruction->opcode != isa::Opcode::atomic) {
        return access_weight * isa::component_count(*operation.instruction);
    }
    const bool is_vectorized =
        operation.loop != nullptr && opcode.unit != isa::Unit::divide && opcode.unit != isa::Unit::special;
    return is_vectorized || opcode.family == isa::Family::control ? 1 : scalar_weight;
}

bool polls(const Decoded& operation) {
    const isa::Instruction& instruction = *operation.instruction;
    const bool reads_shared_state =
        instruction.opcode == isa::Opcode::atomic || isa::has_trait(instruction.opcode, isa::Trait::polls) ||
        (instruction.opcode == isa::Opcode::load && instruction.attributes.is_volatile);
    return reads_shared_state && operation.has_used_result;
}

Action control_action(isa::ControlOpcode opcode) {
    switch (opcode) {
    case isa::ControlOpcode::jump:
        return Action::jump;
    case isa::ControlOpcode::branch:
        return Action::branch;
    case isa::ControlOpcode::exit:
    case isa::ControlOpcode::trap:
        break;
    }
    return Action::exit;
}

class Decoder {
public:
    Decoder(const isa::Program& program, Code& code)
        : program_(program), flow_(program), layout_(program, flow_, code), code_(code),
          stored_pointers_(program), block_start_(program.blocks.size()), latch_(flow_.loops.size()) {}

    void run() {
        add_loops();
        const std::vector<std::uint32_t> first_index = isa::first_indices(program_);
        const std::size_t instructions = first_index.back() + program_.blocks.back().instructions.size();
        code_.loop_of_instruction.resize(instructions);
        code_.operations.reserve(instructions + flow_.loops.size());
        for (const isa::BlockId block : flow_.order) {
            block_start_[block] = code_.operations.size();
            std::uint32_t index = first_index[block];
            for (const isa::Instruction& instruction : program_.blocks[block].instructions) {
                add_operation(instruction, index++, flow_.innermost_loop[block]);
            }
            add_latches_after(block);
        }
        for (const isa::BlockId block : flow_.order) {
            link(block);
        }
        for (std::size_t number = 0; number < code_.loops.size(); ++number) {
            DecodedLoop& loop = code_.loops[number];
            const std::span body(&code_.operations[loop.first_operation], &code_.operations[latch_[number]]);
            if (!loop.parent) {
                loop.controlling_slots = controlling_slots(body, code_.lasting_bytes);
            }
            if (!loop.pass_counter && (loop.polling_instruction || loop.inner_loops.empty())) {
                loop.effective_slots = effective_slots(body, code_.lasting_bytes);
            }
        }
    }

private:
    void add_loops() {
        for (const isa::analysis::Loop& loop : flow_.loops) {
            for (auto outer = loop.parent; outer; outer = code_.loops[*outer].parent) {
                code_.loops[*outer].inner_loops.push_back(code_.loops.size());
            }
            code_.loops.push_back({.parent = loop.parent});
        }
        for (const isa::BlockId block : flow_.order) {
            const auto can_diverge = [&](const isa::Instruction& instruction) {
                return action_of(instruction) == Action::wait_for_group ||
                       is_aligned(instruction, program_.rules);
            };
            if (std::ranges::none_of(program_.blocks[block].instructions, can_diverge)) {
                continue;
            }
            for (auto loop = flow_.innermost_loop[block]; loop; loop = code_.loops[*loop].parent) {
                if (std::optional<Slot>& counter = code_.loops[*loop].pass_counter; !counter) {
                    counter = layout_.add_lasting_slot(false);
                }
            }
        }
    }

    void add_operation(const isa::Instruction& instruction, std::uint32_t index,
                       std::optional<std::uint32_t> loop) {
        code_.loop_of_instruction[index] = loop;
        Decoded operation{.action = action_of(instruction),
                          .instruction = &instruction,
                          .index = index,
                          .enclosing_loop = loop};
        for (const isa::Value& operand : instruction.operands) {
            operation.operands.push_back(layout_.slot(operand));
        }
        operation.alignment = std::min(instruction.attributes.alignment, isa::widest_alignment);
        for (const isa::Bound& bound : instruction.bounds) {
            operation.bound_starts.push_back(layout_.slot(bound.start));
            operation.alignment = std::clamp(bound.alignment, operation.alignment, isa::widest_alignment);
        }
        for (const isa::Value& result : instruction.results) {
            operation.results.push_back(layout_.slot(result));
            operation.has_used_result = operation.has_used_result || layout_.is_read(result);
        }
        if (!operation.operands.empty()) {
            operation.inputs.fill(operation.operands.front());
        }
        if (!operation.results.empty()) {
            operation.result = operation.results.front();
        }
        if (instruction.guard) {
            operation.is_guarded = true;
            operation.guard = layout_.slot(*instruction.guard);
        }
        if (isa::is_pure(instruction.opcode)) {
            choose_loop(operation);
        } else if (operation.action == Action::access) {
            operation.component_bytes = isa::size_of(isa::component_type(instruction));
            operation.access_bytes = isa::access_bytes(instruction);
            operation.may_move_pointer = stored_pointers_.may_pass_through(instruction);
            note_short_lives(operation);
            if (instruction.attributes.matrix_lanes != 0) {
                operation.accessing_lanes = memory::first_lanes(instruction.attributes.matrix_lanes);
            }
        }
        operation.weight = weight_of(operation);
        for (; loop && polls(operation); loop = code_.loops[*loop].parent) {
            code_.loops[*loop].polling_instruction = index;
        }
        layout_.finish(instruction);
        code_.operations.push_back(std::move(operation));
    }

    void note_short_lives(Decoded& access) const {
        constexpr std::ptrdiff_t longest_wait = 64;
        const isa::Instruction& instruction = *access.instruction;
        const std::span values = instruction.results.empty() ? std::span(instruction.operands).subspan(1)
                                                             : std::span(instruction.results);
        if (values.size() != 1 || !values[0].is_register() || !layout_.is_temporary(values[0]) ||
            instruction.guard) {
            return;
        }
        const isa::Instruction* const last = layout_.last_use(values[0]);
        if (instruction.opcode == isa::Opcode::store) {
            const Decoded& before = code_.operations.back();
            access.takes_last_result = last == &instruction && before.action == Action::compute &&
                                       before.instruction->results[0] == values[0] &&
                                       std::ranges::count(before.inputs, before.result.is_wide,
                                                          &Slot::is_wide) == std::ssize(before.inputs);
            return;
        }
        const auto leaves_memory_alone = [](const isa::Instruction& later) {
            return !later.guard && (isa::is_speculable(later.opcode) || later.opcode == isa::Opcode::load);
        };
        access.is_used_at_once =
            last - &instruction < longest_wait && std::all_of(&instruction, last + 1, leaves_memory_alone);
    }

    void choose_loop(Decoded& operation) {
        const isa::Instruction& instruction = *operation.instruction;
        const LaneComputation computation = find_lane_loop(instruction);
        operation.loop = computation.loop;
        operation.checks_divisor = may_divide_by_zero(instruction);
        for (std::size_t position = 0; position < computation.operands.size(); ++position) {
            operation.inputs[position] = layout_.slot(computation.operands[position]);
        }
        operation.calls_library = isa::info(instruction.opcode).domain == isa::Domain::library;
        if (operation.loop != nullptr && !operation.is_guarded && !operation.checks_divisor &&
            !operation.calls_library) {
            operation.action =
                layout_.is_temporary(instruction.results[0]) ? Action::compute : Action::compute_and_blend;
        }
    }

    void add_latches_after(isa::BlockId block) {
        const std::uint32_t last_index = code_.operations.back().index;
        auto loop = flow_.innermost_loop[block];
        for (; loop && flow_.loops[*loop].end == flow_.position[block] + 1;
             loop = flow_.loops[*loop].parent) {
            latch_[*loop] = code_.operations.size();
            code_.loops[*loop].first_operation = block_start_[flow_.loops[*loop].header];
            code_.operations.push_back({.action = Action::latch,
                                        .targets = {code_.loops[*loop].first_operation},
                                        .index = last_index,
                                        .enclosing_loop = loop});
        }
    }

    void link(isa::BlockId id) {
        const isa::Block& block = program_.blocks[id];
        Decoded& terminator = code_.operations[block_start_[id] + block.instructions.size() - 1];
        for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
            const isa::BlockId successor = block.successors[edge];
            const bool repeats = flow_.position[successor] <= flow_.position[id];
            const auto loop = flow_.innermost_loop[repeats ? successor : id];
            terminator.targets[edge] = repeats ? latch_[*loop] : block_start_[successor];
            if (loop && (repeats || !flow_.contains(flow_.loops[*loop], successor))) {
                code_.loops[*loop].branches.push_back(terminator.index);
            }
        }
    }

    const isa::Program& program_;
    isa::analysis::ControlFlow flow_;
    FrameLayout layout_;
    Code& code_;
    StoredPointers stored_pointers_;
    std::vector<std::uint32_t> block_start_;
    std::vector<std::uint32_t> latch_;
};

} // namespace

Action action_of(const isa::Instruction& instruction) {
    const isa::Opcode opcode = instruction.opcode;
    switch (isa::family_of(opcode)) {
    case isa::Family::access:
        return Action::access;
    case isa::Family::group_function:
        return Action::wait_for_group;
    case isa::Family::named_barrier:
    case isa::Family::lane_function:
    case isa::Family::matrix:
    case isa::Family::cluster_barrier:
        return Action::wait_for_lanes;
    case isa::Family::control:
        return control_action(isa::as<isa::ControlOpcode>(opcode));
    case isa::Family::arithmetic:
    case isa::Family::conversion:
    case isa::Family::query:
    case isa::Family::fence:
    case isa::Family::item_copy:
    case isa::Family::mbarrier:
    case isa::Family::other:
        break;
    }
    return isa::has_trait(opcode, isa::Trait::signals) ? Action::signal : Action::other;
}

Code::Code(const isa::Program& program, unsigned lanes)
    : padded_lanes((lanes + chunk_lanes - 1) / chunk_lanes * chunk_lanes) {
    Decoder(program, *this).run();
}

} // namespace stagesim::sim::decoding
