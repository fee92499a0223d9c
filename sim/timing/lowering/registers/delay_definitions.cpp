#include "sim/timing/lowering/analysis/dependences.hpp"
#include "sim/timing/lowering/registers/registers.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// Keeps the order of a block's body, except that an instruction which takes more registers than it frees
/// waits until a later one depends on it.
class Delayer {
public:
    Delayer(std::span<const Instruction> body, std::uint32_t start, const Aliasing& aliasing,
            const RegisterPressure& pressure)
        : body_(body), start_(start), pressure_(pressure), dependences_(find_dependences(body, aliasing)),
          is_placed_(body.size()) {}

    std::vector<std::uint32_t> order() {
        std::uint32_t oldest = 0;
        for (std::uint32_t position = 0; position < body_.size(); ++position) {
            // Dependences in memory are known only within the window, and ptxas moves nothing down past a
            // barrier.
            for (; oldest < position &&
                   (position - oldest >= reordering_window || orders_memory(body_[position]));
                 ++oldest) {
                place(oldest);
            }
            if (!can_wait(position)) {
                place(position);
            }
        }
        for (; oldest < body_.size(); ++oldest) {
            place(oldest);
        }
        return std::move(order_);
    }

private:
    bool can_wait(std::uint32_t position) const {
        const Instruction& instruction = body_[position];
        if (!is_speculable(instruction.opcode) && !is_plain_load(instruction)) {
            return false;
        }
        int growth = 0;
        for (const Value& result : instruction.results) {
            growth += pressure_.words[result.id()];
        }
        // An address that waits frees nothing, since it takes no register yet.
        const bool has_waiting_operand =
            std::ranges::any_of(dependences_[position],
                                [&](const Dependence& each) { return each.is_data && !is_placed_[each.on]; });
        if (has_waiting_operand &&
            (instruction.opcode == Opcode::load || instruction.results[0].type == Type::pointer)) {
            return true;
        }
        for (const Value& operand : instruction.operands) {
            if (operand.is_register() && pressure_.end[operand.id()] == start_ + position) {
                growth -= pressure_.words[operand.id()];
            }
        }
        return growth > 0;
    }

    /// The recursion goes no deeper than the window is long.
    void place(std::uint32_t position) {
        if (is_placed_[position]) {
            return;
        }
        is_placed_[position] = true;
        for (const Dependence& dependence : dependences_[position]) {
            place(dependence.on);
        }
        order_.push_back(position);
    }

    std::span<const Instruction> body_;
    std::uint32_t start_;
    const RegisterPressure& pressure_;
    std::vector<std::vector<Dependence>> dependences_;
    std::vector<bool> is_placed_;
    std::vector<std::uint32_t> order_;
};

int peak_in(const RegisterPressure& pressure, BlockId block) {
    return *std::max_element(pressure.live_after.begin() + pressure.block_start[block],
                             pressure.live_after.begin() + pressure.block_start[block + 1]);
}

} // namespace

void delay_definitions(Program& program, const Aliasing& aliasing, const LoweringOptions& options) {
    const RegisterPressure before(program, aliasing, options);
    const int harmless =
        static_cast<int>(options.scheduling_registers) - static_cast<int>(options.reserved_registers);
    if (before.peak <= harmless) {
        return;
    }
    const std::vector<Block> in_source_order = program.blocks;
    for (BlockId id = 0; id < program.blocks.size(); ++id) {
        const std::span<Instruction> body = body_of(program.blocks[id]);
        const std::uint32_t start =
            before.block_start[id] + (body.data() - program.blocks[id].instructions.data());
        if (peak_in(before, id) > harmless) {
            reorder(body, Delayer(body, start, aliasing, before).order());
        }
    }
    const RegisterPressure after(program, aliasing, options);
    for (BlockId id = 0; id < program.blocks.size(); ++id) {
        if (peak_in(after, id) >= peak_in(before, id)) {
            program.blocks[id] = in_source_order[id];
        }
    }
}

} // namespace stagesim::sim::lowering
