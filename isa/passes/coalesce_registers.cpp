#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/liveness.hpp"
#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace stagesim::isa::passes {
namespace {

bool is_copy(const Instruction& instruction) {
    return instruction.opcode == Opcode::move && !instruction.guard && instruction.operands[0].is_register();
}

class Coalescer {
public:
    explicit Coalescer(Program& program)
        : program_(program), flow_(program), liveness_(program, flow_), leader_(program.registers.size()) {
        std::iota(leader_.begin(), leader_.end(), 0);
    }

    void run() {
        // Moves in loops matter most, so they go first.
        for (const bool is_in_loop : {true, false}) {
            for (const BlockId block : flow_.order) {
                for (const Instruction& move : program_.blocks[block].instructions) {
                    if (flow_.innermost_loop[block].has_value() == is_in_loop && is_copy(move)) {
                        unite(move.results[0], move.operands[0]);
                    }
                }
            }
        }
        renumber();
    }

private:
    RegisterId leader_of(RegisterId id) {
        while (leader_[id] != id) {
            id = leader_[id] = leader_[leader_[id]];
        }
        return id;
    }

    analysis::LiveRange& range_of(const Value& value) {
        const auto [entry, is_new] = ranges_.try_emplace(leader_of(value.id()));
        if (is_new) {
            entry->second = liveness_.range_of(value);
        }
        return entry->second;
    }

    void unite(Value larger, Value smaller) {
        if (leader_of(larger.id()) == leader_of(smaller.id())) {
            return;
        }
        if (range_of(larger).size() < range_of(smaller).size()) {
            std::swap(larger, smaller);
        }
        analysis::LiveRange& kept = range_of(larger);
        const analysis::LiveRange& added = range_of(smaller);
        if (kept.clashes_with(added)) {
            return;
        }
        kept.add(added);
        std::string& name = program_.registers[leader_of(larger.id())].name;
        if (name.empty()) {
            name = program_.registers[leader_of(smaller.id())].name;
        }
        ranges_.erase(leader_of(smaller.id()));
        leader_[leader_of(smaller.id())] = leader_of(larger.id());
    }

    /// Numbers the registers in the order of the listing, and drops the moves that now do nothing.
    void renumber() {
        const std::vector<Register> old_registers = std::exchange(program_.registers, {});
        std::vector<std::optional<Value>> renamed(old_registers.size());
        const auto rename = [&](Value& value) {
            if (value.is_register()) {
                std::optional<Value>& name = renamed[leader_of(value.id())];
                name = name ? name
                            : program_.add_register(value.type, old_registers[leader_of(value.id())].name);
                value = *name;
            }
        };
        rewrite_program(program_, [&](Instruction& instruction, Emitter& emitter) {
            std::ranges::for_each(instruction.results, rename);
            for_each_use(instruction, rename);
            if (instruction.opcode != Opcode::move || instruction.results[0] != instruction.operands[0]) {
                emitter.append(std::move(instruction));
            }
        });
    }

    Program& program_;
    const analysis::ControlFlow flow_;
    analysis::Liveness liveness_;
    std::vector<RegisterId> leader_;
    std::map<RegisterId, analysis::LiveRange> ranges_;
};

} // namespace

void coalesce_registers(Program& program) {
    Coalescer(program).run();
}

} // namespace stagesim::isa::passes
