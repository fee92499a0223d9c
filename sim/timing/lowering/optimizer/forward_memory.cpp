#include "isa/analysis/control_flow.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// How many accesses a search looks back over.
constexpr std::size_t most_remembered_accesses = 128;

class Forwarder {
public:
    Forwarder(Program& program, const LoweringOptions& options)
        : program_(program), aliasing_(program, options), flow_(program),
          known_after_(program.blocks.size()) {}

    bool run() {
        for (const BlockId block : flow_.order) {
            Known known = known_before(block);
            rewrite_block(program_, block, [&](Instruction& instruction, Emitter& emitter) {
                visit(instruction, known, emitter);
            });
            known_after_[block] = std::move(known);
            remove_overwritten_stores(program_.blocks[block]);
        }
        return has_changed_;
    }

private:
    /// The accesses whose values are still in memory, as ascending positions in `accesses_`.
    using Known = std::vector<std::uint32_t>;

    Known known_before(BlockId block) const {
        std::optional<Known> common;
        for (const BlockId from : flow_.predecessors[block]) {
            Known both;
            // A back edge's block has not been visited, so nothing is known at a loop's header.
            std::ranges::set_intersection(common ? *common : known_after_[from], known_after_[from],
                                          std::back_inserter(both));
            common = std::move(both);
        }
        return common.value_or(Known{});
    }

    void visit(Instruction& instruction, Known& known, Emitter& emitter) {
        if (is_plain_load(instruction) && forward(instruction, known, emitter)) {
            return;
        }
        if (!is_speculable(instruction.opcode) && instruction.opcode != Opcode::load) {
            std::erase_if(known, [&](std::uint32_t access) {
                return aliasing_.may_change(accesses_[access], instruction);
            });
        }
        if (is_plain_load(instruction) || is_plain_store(instruction)) {
            if (known.size() == most_remembered_accesses) {
                known.erase(known.begin());
            }
            known.push_back(accesses_.size());
            accesses_.push_back(instruction);
        }
        emitter.append(std::move(instruction));
    }

    bool forward(const Instruction& load, const Known& known, Emitter& emitter) {
        const auto match = std::ranges::find_if(known, [&](std::uint32_t access) {
            const Instruction& earlier = accesses_[access];
            return is_same_place(earlier, load) && (!earlier.guard || earlier.guard == load.guard);
        });
        if (match == known.end()) {
            return false;
        }
        const Instruction& earlier = accesses_[*match];
        for (std::size_t component = 0; component < load.results.size(); ++component) {
            const Value value =
                earlier.opcode == Opcode::load ? earlier.results[component] : earlier.operands[1 + component];
            emitter.assign(load.results[component], emitter.convert(value, component_type(load)));
        }
        has_changed_ = true;
        return true;
    }

    void remove_overwritten_stores(Block& block) {
        std::vector<Instruction*> unread;
        for (Instruction& instruction : block.instructions) {
            if (is_speculable(instruction.opcode)) {
                continue;
            }
            std::erase_if(unread, [&](Instruction* store) {
                if (!is_plain_store(instruction)) {
                    return !is_access(instruction) || orders_memory(instruction) ||
                           aliasing_.may_overlap(*store, instruction);
                }
                const bool is_overwritten = !instruction.guard && is_same_place(*store, instruction);
                if (is_overwritten) {
                    store->guard = Value::predicate(false);
                    has_changed_ = true;
                }
                return is_overwritten;
            });
            if (is_plain_store(instruction) && unread.size() < most_remembered_accesses) {
                unread.push_back(&instruction);
            }
        }
    }

    Program& program_;
    const Aliasing aliasing_;
    const ControlFlow flow_;
    std::vector<Instruction> accesses_;
    std::vector<Known> known_after_;
    bool has_changed_ = false;
};

} // namespace

void forward_memory(Program& program, const LoweringOptions& options) {
    if (Forwarder(program, options).run()) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
