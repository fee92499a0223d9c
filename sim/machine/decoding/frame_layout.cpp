#include "sim/machine/decoding/frame_layout.hpp"

#include <stagesim/error.hpp>

#include <algorithm>

namespace stagesim::sim::decoding {
namespace {

constexpr std::uint64_t largest_frame = std::uint64_t{1} << 30;

bool parks_lanes(const isa::Instruction& instruction) {
    const Action action = action_of(instruction);
    return action == Action::wait_for_lanes || action == Action::wait_for_group || action == Action::signal;
}

void check_frame_size(std::uint64_t bytes) {
    if (bytes > largest_frame) {
        throw Error("the kernel's values take more than 1 GiB for each wavefront; unroll less");
    }
}

} // namespace

FrameLayout::FrameLayout(const isa::Program& program, const isa::analysis::ControlFlow& flow, Code& code)
    : code_(code), registers_(program.registers.size()) {
    std::uint32_t stretch = 0;
    for (const isa::BlockId block : flow.order) {
        ++stretch;
        for (const isa::Instruction& instruction : program.blocks[block].instructions) {
            for_each_use(instruction,
                         [&](const isa::Value& used) { note(instruction, used, true, stretch); });
            for (const isa::Value& result : instruction.results) {
                note(instruction, result, false, stretch);
            }
            stretch += parks_lanes(instruction) ? 1 : 0;
        }
    }
    for (isa::RegisterId id = 0; id < registers_.size(); ++id) {
        if (registers_[id].is_lasting) {
            registers_[id].slot = add_lasting_slot(is_wide(program.registers[id].type));
        }
    }
}

void FrameLayout::note(const isa::Instruction& instruction, const isa::Value& value, bool is_read,
                       std::uint32_t stretch) {
    if (!value.is_register()) {
        return;
    }
    RegisterUse& use = registers_[value.id()];
    const bool needs_earlier_value = is_read || instruction.guard.has_value();
    if (use.stretch == 0 && !needs_earlier_value) {
        use.stretch = stretch;
    }
    use.is_lasting = use.is_lasting || use.stretch != stretch || parks_lanes(instruction);
    use.is_read = use.is_read || is_read;
    use.last = &instruction;
}

std::uint32_t FrameLayout::slot_bytes(bool is_wide) const {
    return code_.padded_lanes * (is_wide ? sizeof(std::uint64_t) : sizeof(std::uint32_t));
}

Slot FrameLayout::add_slot(bool is_wide) {
    const Slot slot{code_.frame_bytes, code_.slot_count++, is_wide};
    code_.frame_bytes += slot_bytes(is_wide);
    check_frame_size(code_.frame_bytes);
    return slot;
}

Slot FrameLayout::add_lasting_slot(bool is_wide) {
    const Slot slot = add_slot(is_wide);
    code_.lasting_bytes = code_.frame_bytes;
    return slot;
}

Slot FrameLayout::constant(const isa::Value& value) {
    const auto [entry, is_new] =
        code_.constants.try_emplace(value, Slot{code_.constant_bytes, 0, is_wide(value.type)});
    if (is_new) {
        code_.constant_bytes += slot_bytes(is_wide(value.type));
        check_frame_size(code_.constant_bytes);
    }
    return entry->second;
}

Slot FrameLayout::slot(const isa::Value& value) {
    if (!value.is_register()) {
        return constant(value);
    }
    const bool wide = is_wide(value.type);
    Slot& slot = registers_[value.id()].slot;
    if (slot.is_constant()) {
        std::vector<Slot>& free = free_by_width_[wide ? 1 : 0];
        if (free.empty()) {
            free.push_back(add_slot(wide));
        }
        slot = free.back();
        free.pop_back();
    }
    return slot;
}

void FrameLayout::finish(const isa::Instruction& instruction) {
    const auto release = [&](const isa::Value& value) {
        if (!value.is_register()) {
            return;
        }
        RegisterUse& use = registers_[value.id()];
        if (!use.is_lasting && use.last == &instruction) {
            free_by_width_[use.slot.is_wide ? 1 : 0].push_back(use.slot);
            use.last = nullptr;
        }
    };
    for_each_use(instruction, release);
    std::ranges::for_each(instruction.results, release);
}

} // namespace stagesim::sim::decoding
