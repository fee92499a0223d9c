#include "sim/trials/left_out/influence.hpp"

#include "isa/analysis/dominators.hpp"
#include "sim/checks/data/targets.hpp"
#include "sim/trials/left_out/comparisons.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>
#include <utility>

namespace stagesim::sim::left_out {
namespace {

/// Follows made-up contents through registers and arrays, until nothing changes.
class Spread {
public:
    Spread(const checks::CheckedLaunch& launch, std::span<const inputs::LeftOut> buffers)
        : program_(launch.program), space_(launch.space), flow_(program_), dominators_(flow_),
          origins_(program_), registers_(program_.registers.size()), bounds_(program_.registers.size()),
          arrays_(space_.arrays().size()), loops_(flow_.loops.size()),
          defining_blocks_(program_.registers.size()) {
        for (std::size_t position = 0; position < buffers.size(); ++position) {
            const isa::ArrayId array = space_.position_of(buffers[position].address);
            if (!buffers[position].is_local && array != launch::AddressSpace::none) {
                arrays_[array].data |= only(position);
            }
        }
        for_each_instruction([&](isa::BlockId block, const isa::Instruction& instruction) {
            for (const isa::Value& result : instruction.results) {
                defining_blocks_[result.id()].push_back(block);
            }
        });
        for (has_changed_ = true; std::exchange(has_changed_, false);) {
            for_each_instruction(
                [&](isa::BlockId /*block*/, const isa::Instruction& instruction) { follow(instruction); });
            follow_loop_exits();
            follow_choices();
        }
    }

    void conclude(Influence& influence) const {
        const std::vector<std::uint32_t> first_indices = isa::first_indices(program_);
        const std::vector<Sources> bounds = bounds_around_blocks();
        for_each_instruction([&](isa::BlockId block, const isa::Instruction& instruction) {
            const std::size_t index =
                first_indices[block] + (&instruction - program_.blocks[block].instructions.data());
            influence.of_instruction[index] = fault_sources(block, instruction);
            influence.steering |= steering_sources(instruction).any();
            if (isa::is_access(instruction) || isa::starts_copy(instruction.opcode)) {
                influence.of_instruction[index] |= bounds[block];
                influence.indices |= influence.of_instruction[index].any();
                influence.targets[index] = targets(instruction.operands[0]);
            }
            if (isa::starts_copy(instruction.opcode)) {
                std::ranges::copy(targets(instruction.operands[1]),
                                  std::back_inserter(influence.targets[index]));
            }
            if (isa::starts_copy(instruction.opcode) ||
                (isa::is_access(instruction) && instruction.opcode != isa::Opcode::load)) {
                for (const isa::ArrayId array : targets(instruction.operands[0])) {
                    influence.of_writes[array] |= influence.of_instruction[index];
                }
            }
        });
        for (const Sources& exits : loops_) {
            influence.loop_counts |= exits.any();
        }
    }

    std::vector<double> tested_values(std::span<const Comparison> comparisons, std::size_t buffer) const {
        std::set<double> values;
        for (const Comparison& comparison : comparisons) {
            if ((of(comparison.loaded).data & only(buffer)) != 0) {
                std::ranges::copy_if(comparison.telling_values, std::inserter(values, values.end()),
                                     [](double value) { return !std::isnan(value); });
            }
        }
        return {values.begin(), values.end()};
    }

private:
    template <class Visit>
    void for_each_instruction(Visit visit) const {
        for (const isa::BlockId block : flow_.order) {
            for (const isa::Instruction& instruction : program_.blocks[block].instructions) {
                visit(block, instruction);
            }
        }
    }

    void add(Sources& known, const Sources& more) {
        const Sources before = known;
        known |= more;
        has_changed_ = has_changed_ || known != before;
    }

    Sources of(const isa::Value& value) const {
        return value.is_register() ? registers_[value.id()] : Sources{};
    }

    Sources of_operands(const isa::Instruction& instruction) const {
        Sources sources;
        isa::for_each_use(instruction, [&](const isa::Value& operand) { sources |= of(operand); });
        return sources;
    }

    Sources of_condition(isa::BlockId block) const {
        return of_operands(program_.blocks[block].instructions.back());
    }

    std::vector<isa::ArrayId> targets(const isa::Value& pointer) const {
        return checks::targets_of(space_, origins_, pointer);
    }

    Sources in_memory(const isa::Value& pointer) const {
        Sources sources;
        for (const isa::ArrayId array : targets(pointer)) {
            sources |= arrays_[array];
        }
        return sources;
    }

    void follow(const isa::Instruction& instruction) {
        Sources sources = of_operands(instruction);
        const bool writes = isa::starts_copy(instruction.opcode) ||
                            (isa::is_access(instruction) && instruction.opcode != isa::Opcode::load);
        if (isa::starts_copy(instruction.opcode)) {
            sources |= in_memory(instruction.operands[1]);
        } else if (isa::is_access(instruction) && instruction.opcode != isa::Opcode::store) {
            sources |= in_memory(instruction.operands[0]);
        }
        if (writes) {
            for (const isa::ArrayId array : targets(instruction.operands[0])) {
                add(arrays_[array], sources);
            }
        }
        for (const isa::Value& result : instruction.results) {
            add(registers_[result.id()], isa::starts_copy(instruction.opcode) ? Sources{} : sources);
        }
        follow_bound(instruction);
    }

    /// Notes the predicates that hold an index to a made-up bound, as `i < counts[group]` does.
    void follow_bound(const isa::Instruction& instruction) {
        if (instruction.results.empty() || instruction.results[0].type != isa::Type::predicate) {
            return;
        }
        Sources& bound = bounds_[instruction.results[0].id()];
        for (const isa::Value& operand : instruction.operands) {
            if (!operand.is_register()) {
                continue;
            }
            add(bound, bounds_[operand.id()]);
            if (isa::has_trait(instruction.opcode, isa::Trait::tests_order) && of(operand).data == 0) {
                add(bound, {.control = of_operands(instruction).data});
            }
        }
    }

    /// For each block, the made-up bounds of the branches around it. What follows a loop is not within its
    /// test.
    std::vector<Sources> bounds_around_blocks() const {
        std::vector<Sources> around(program_.blocks.size());
        for (const isa::BlockId block : dominators_.preorder()) {
            const isa::BlockId parent = dominators_.parent(block);
            const std::vector<isa::Value>& tested = program_.blocks[parent].instructions.back().operands;
            const std::optional<std::uint32_t> loop = flow_.innermost_loop[parent];
            around[block] = around[parent];
            if (flow_.predecessors[block].size() == 1 && !tested.empty() && tested[0].is_register() &&
                (!loop || flow_.contains(flow_.loops[*loop], block))) {
                around[block] |= bounds_[tested[0].id()];
            }
        }
        return around;
    }

    void follow_loop_exits() {
        for (const isa::BlockId block : flow_.order) {
            for (auto loop = flow_.innermost_loop[block]; loop; loop = flow_.loops[*loop].parent) {
                const auto leaves = [&](isa::BlockId next) {
                    return !flow_.contains(flow_.loops[*loop], next);
                };
                if (std::ranges::any_of(program_.blocks[block].successors, leaves)) {
                    add(loops_[*loop], of_condition(block));
                }
            }
        }
    }

    /// A register with several assignments depends on the branches and loops that lie around only some of
    /// them.
    void follow_choices() {
        for (isa::RegisterId id = 0; id < registers_.size(); ++id) {
            const std::vector<isa::BlockId>& blocks = defining_blocks_[id];
            if (blocks.size() < 2) {
                continue;
            }
            isa::BlockId above_all = blocks.front();
            for (const isa::BlockId block : blocks) {
                while (!dominators_.dominates(above_all, block)) {
                    above_all = dominators_.parent(above_all);
                }
            }
            std::unordered_set<isa::BlockId> seen{above_all};
            for (const isa::BlockId block : blocks) {
                add(registers_[id], {.control = loops_around_some(block, blocks).any()});
                for (isa::BlockId arm = block; seen.insert(arm).second; arm = dominators_.parent(arm)) {
                    if (flow_.predecessors[arm].size() == 1) {
                        add(registers_[id], {.control = of_condition(dominators_.parent(arm)).any()});
                    }
                }
            }
        }
    }

    /// `all` are in the order of the control flow, in which a loop's blocks lie together.
    Sources loops_around_some(isa::BlockId block, const std::vector<isa::BlockId>& all) const {
        Sources sources;
        for (auto loop = flow_.innermost_loop[block]; loop; loop = flow_.loops[*loop].parent) {
            if (!flow_.contains(flow_.loops[*loop], all.front()) ||
                !flow_.contains(flow_.loops[*loop], all.back())) {
                sources |= loops_[*loop];
            }
        }
        return sources;
    }

    Sources steering_sources(const isa::Instruction& instruction) const {
        Sources sources = instruction.guard ? of(*instruction.guard) : Sources{};
        const isa::Unit unit = isa::info(instruction.opcode).unit;
        if (isa::has_trait(instruction.opcode, isa::Trait::divides)) {
            sources |= of(instruction.operands[1]);
        } else if (isa::is_access(instruction)) {
            sources |= of(instruction.operands[0]);
        } else if (isa::family_of(instruction.opcode) == isa::Family::lane_function) {
            // The second operand is only the value that the lanes exchange.
            for (std::size_t position = 0; position < instruction.operands.size(); ++position) {
                sources |= position == 1 ? Sources{} : of(instruction.operands[position]);
            }
        } else if (unit == isa::Unit::control || unit == isa::Unit::copy || unit == isa::Unit::mbarrier ||
                   isa::family_of(instruction.opcode) == isa::Family::named_barrier) {
            sources |= of_operands(instruction);
        }
        return sources;
    }

    Sources fault_sources(isa::BlockId block, const isa::Instruction& instruction) const {
        Sources sources;
        if (instruction.opcode == isa::Opcode::trap) {
            for (const isa::BlockId before : flow_.predecessors[block]) {
                sources |= of_condition(before);
            }
        } else if (isa::is_terminator(instruction.opcode)) {
            sources = flow_.innermost_loop[block] ? loops_[*flow_.innermost_loop[block]] : sources;
        } else {
            sources = steering_sources(instruction);
        }
        return sources;
    }

    const isa::Program& program_;
    const launch::AddressSpace& space_;
    const isa::analysis::ControlFlow flow_;
    const isa::analysis::Dominators dominators_;
    const isa::analysis::PointerOrigins origins_;
    std::vector<Sources> registers_;
    /// By register; see follow_bound.
    std::vector<Sources> bounds_;
    /// The sources of each array's contents, and of each loop's exits.
    std::vector<Sources> arrays_;
    std::vector<Sources> loops_;
    std::vector<std::vector<isa::BlockId>> defining_blocks_;
    bool has_changed_ = false;
};

bool is_read_only_by_atomics(const checks::CheckedLaunch& launch, const Influence& influence,
                             isa::ArrayId array) {
    for (std::size_t index = 0; index < launch.instructions.size(); ++index) {
        const isa::Opcode opcode = launch.instructions[index]->opcode;
        if (opcode != isa::Opcode::atomic && opcode != isa::Opcode::store &&
            std::ranges::count(influence.targets[index], array) > 0) {
            return false;
        }
    }
    return true;
}

} // namespace

Influence::Influence(const checks::CheckedLaunch& launch, std::span<const inputs::LeftOut> buffers)
    : of_instruction(launch.instructions.size()), of_writes(launch.space.arrays().size()),
      targets(launch.instructions.size()) {
    const Spread spread(launch, buffers);
    spread.conclude(*this);
    const std::vector<Comparison> comparisons = find_comparisons(launch);
    for (std::size_t buffer = 0; buffer < buffers.size(); ++buffer) {
        const bool steers = (steering & only(buffer)) != 0;
        tested_values.push_back(steers ? spread.tested_values(comparisons, buffer) : std::vector<double>());
        if (steers &&
            is_read_only_by_atomics(launch, *this, launch.space.position_of(buffers[buffer].address))) {
            counters |= only(buffer);
        }
    }
}

} // namespace stagesim::sim::left_out
